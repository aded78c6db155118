package gather_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/flow/gather"
)

// outcome is the groups as text, and the records of those that are too large, in any order.
type outcome struct{ Groups, GivenUp []string }

func (o *outcome) add(key, head, records string, tooLarge bool) {
	if tooLarge {
		o.GivenUp = append(o.GivenUp, strings.Fields(records)...)
		slices.Sort(o.GivenUp)
	} else {
		o.Groups = append(o.Groups, key+" after "+head+": "+records)
	}
}

func inPlainMemory(records []gather.Record, limit int) outcome {
	var firsts []gather.Record
	data := map[string]string{}
	for _, r := range records {
		if data[r.Key] == "" {
			firsts = append(firsts, r)
		}
		data[r.Key] += r.Data
	}
	var o outcome
	for _, r := range firsts {
		o.add(r.Key, r.Head, data[r.Key], len(data[r.Key]) > limit)
	}
	return o
}

func inAStore(t *rapid.T, records []gather.Record, limits gather.Limits) outcome {
	var o outcome
	take := func(g *gather.Group, err error) bool {
		if err != nil {
			t.Fatal(err)
		}
		if g != nil {
			o.add(g.Key, g.Head, strings.Join(slices.Collect(g.Records()), ""), g.Size > limits.Size)
		}
		return g != nil
	}
	store := gather.NewStore(limits)
	for _, r := range records {
		take(store.Add(r))
	}
	for more := true; more; {
		more = take(store.Next())
	}
	take(nil, store.Close())
	return o
}

func TestAStoreGathersLikeAMapInAnyMemory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var records []gather.Record
		keys := rapid.IntRange(0, rapid.SampledFrom([]int{2, 20, 500}).Draw(t, "keys"))
		for i, key := range rapid.SliceOfN(keys, 0, 300).Draw(t, "records") {
			data := fmt.Sprint(i, " ")
			records = append(records, gather.Record{Key: fmt.Sprint(key), Head: data, Data: data, Size: len(data)})
		}
		limits := gather.Limits{
			Memory: rapid.SampledFrom([]int{0, 66_000, 70_000, 1 << 30}).Draw(t, "memory"),
			Size:   rapid.SampledFrom([]int{10, 100, 1 << 20}).Draw(t, "size"),
		}
		if diff := cmp.Diff(inPlainMemory(records, limits.Size), inAStore(t, records, limits)); diff != "" {
			t.Fatal(diff)
		}
	})
}
