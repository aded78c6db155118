package gather_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/flow/gather"
)

// describe returns a line for a group, or one for each record of a group that is too large.
func describe(g gather.Group, limits gather.Limits) []string {
	if g.Size > limits.Size {
		return strings.Fields(g.Data)
	}
	return []string{fmt.Sprintf("%s after %s: %d in %s", g.Key, g.Head, g.Count, g.Data)}
}

func inPlainMemory(records []gather.Group, limits gather.Limits, adjacent bool) (lines []string) {
	var groups []*gather.Group
	open := map[string]*gather.Group{}
	for _, r := range records {
		g := open[r.Key]
		if g == nil || g.Count == limits.Count || adjacent && g != groups[len(groups)-1] {
			g = &gather.Group{Key: r.Key, Head: r.Head}
			open[r.Key] = g
			groups = append(groups, g)
		}
		g.Data += r.Data
		g.Size += r.Size
		g.Count++
	}
	for _, g := range groups {
		lines = append(lines, describe(*g, limits)...)
	}
	return lines
}

func drawRecords(t *rapid.T) ([]gather.Group, gather.Limits) {
	var records []gather.Group
	keys := rapid.IntRange(0, rapid.SampledFrom([]int{2, 20, 500}).Draw(t, "keys"))
	padding := strings.Repeat(" ", rapid.SampledFrom([]int{1, 1, 1, 3000}).Draw(t, "padding"))
	for i, key := range rapid.SliceOfN(keys, 0, 300).Draw(t, "records") {
		head := fmt.Sprint(i)
		record := gather.Group{Key: fmt.Sprint(key), Head: head, Data: head + padding, Count: 1, Size: 3}
		records = append(records, record)
	}
	return records, gather.Limits{
		Size:  rapid.SampledFrom([]int{10, 100, 1 << 20}).Draw(t, "size"),
		Count: rapid.SampledFrom([]int64{0, 0, 1, 5}).Draw(t, "count"),
	}
}

func bytesOf(r gather.Group) string {
	record, start := gather.BeginRecord(nil, r.Key)
	return string(gather.EndRecord(append(record, r.Data...), start, r.Head, r.Size))
}

func must(t *rapid.T, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

// check describes the groups only after the last, since none may have changed by then.
func check(t *rapid.T, want []string, groups []gather.Group, limits gather.Limits) {
	var got []string
	for _, g := range groups {
		got = append(got, describe(g, limits)...)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
}

func TestAStoreGathersLikeAMapInAnyMemory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		records, limits := drawRecords(t)
		memory := rapid.SampledFrom([]int{0, 5000, 70_000, 1 << 30}).Draw(t, "memory")
		store := gather.NewStore(limits, memory, rapid.IntRange(1, 3).Draw(t, "workers"))
		for _, r := range records {
			must(t, store.Add(bytesOf(r)))
		}
		var groups []gather.Group
		for store.Held() > 0 {
			var g gather.Group
			found, err := store.Next(&g)
			if !found {
				t.Fatalf("%d records are lost: %v", store.Held(), err)
			}
			groups = append(groups, g)
		}
		must(t, store.Close())
		check(t, inPlainMemory(records, limits, false), groups, limits)
	})
}

func TestASeriesEndsAGroupWhenTheKeyChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		records, limits := drawRecords(t)
		var groups []gather.Group
		series := gather.Series{Limits: limits, Emit: func(g gather.Group) { groups = append(groups, g) }}
		for _, r := range records {
			series.Add(bytesOf(r))
		}
		series.End()
		check(t, inPlainMemory(records, limits, true), groups, limits)
	})
}

func TestAStoreWithoutItsFileGivesNoGroup(t *testing.T) {
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, filepath.Join(t.TempDir(), "missing"))
	}
	store := gather.NewStore(gather.Limits{Size: 100}, 0, 2)
	record := gather.Group{Key: "k", Data: "a", Count: 1}
	_ = store.Add(bytesOf(record)) // it may still be in a buffer
	if found, err := store.Next(&record); found || err == nil {
		t.Errorf("Next gives %v, %v", found, err)
	}
}
