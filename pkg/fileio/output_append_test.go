package fileio_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/fileio"
)

func TestASecondAppenderWaits(t *testing.T) {
	name := filepath.Join(t.TempDir(), "out.gz")
	first := begin(t, fileio.Append, name, "a\n")

	ctx, cancel := context.WithCancel(t.Context())
	if _, err := fileio.AppendContext(ctx, name, cancel); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}

	// The file is rotated meanwhile.
	afterFirst := func(name string) (*fileio.Output, error) {
		return fileio.AppendContext(t.Context(), name, func() {
			must(t, first.Commit())
			must(t, os.Rename(name, name+".1"))
		})
	}
	must(t, begin(t, afterFirst, name, "b\n").Commit())
	wantText(t, name+".1", "a\n")
	wantText(t, name, "b\n")
}

func TestACompressedFileThatIsCutAnywhereLosesNothingMore(t *testing.T) {
	for _, base := range []string{"out.gz", "out.zst"} {
		name := filepath.Join(t.TempDir(), base)
		must(t, begin(t, fileio.Append, name, "a\n").Commit())
		must(t, begin(t, fileio.Append, name, "b\n").Commit())
		whole, err := os.ReadFile(name)
		must(t, err)
		for size := range len(whole) + 1 {
			must(t, os.WriteFile(name, whole[:size], 0o666))
			appendOrRefuse(t, name, whole[:size])
		}
		wantText(t, name, "a\nb\nlast\n")
	}
}

// appendOrRefuse wants a file to be either left as it is, or readable to the end of what is added.
func appendOrRefuse(t *testing.T, name string, content []byte) {
	t.Helper()
	out, err := fileio.Append(name)
	if err != nil {
		if left, _ := os.ReadFile(name); string(left) != string(content) {
			t.Errorf("%q was refused, but is now %q", content, left)
		}
		return
	}
	_, err = out.Write([]byte("last\n"))
	must(t, errors.Join(err, out.Commit()))
	if text, err := fileio.ReadText(name); err != nil || !strings.HasSuffix(text, "last\n") {
		t.Errorf("after %q it has %q (%v)", content, text, err)
	}
}

func TestAppendingRefusesContentThatWouldHideIt(t *testing.T) {
	dir := t.TempDir()
	packed := filepath.Join(dir, "packed.gz")
	must(t, begin(t, fileio.Create, packed, "a\n").Commit())
	gzipped, err := os.ReadFile(packed)
	must(t, err)
	for base, content := range map[string]string{
		"plain.gz":  "a\n",
		"wide":      "\xff\xfea\x00",
		"plain":     string(gzipped),
		"other.zst": string(gzipped),
		"padded.gz": string(gzipped) + strings.Repeat("\x00", 512),
	} {
		name := filepath.Join(dir, base)
		must(t, os.WriteFile(name, []byte(content), 0o666))
		if _, err := fileio.Append(name); err == nil {
			t.Errorf("%s is appended to", base)
		}
	}
}

func TestAppendingKnowsHowTheTextEnds(t *testing.T) {
	for _, base := range []string{"out", "out.gz", "out.zst"} {
		name := filepath.Join(t.TempDir(), base)
		inLine := false
		for _, text := range []string{"a", "b\n", "c"} {
			out, err := fileio.Append(name)
			must(t, err)
			if out.InLine() != inLine {
				t.Errorf("%s: before %q, InLine is not %t", base, text, inLine)
			}
			_, err = out.Write([]byte(text))
			must(t, errors.Join(err, out.Commit()))
			inLine = !strings.HasSuffix(text, "\n")
		}
	}
}
