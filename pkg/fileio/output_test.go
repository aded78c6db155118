package fileio_test

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/evmap/evmap/pkg/fileio"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// begin opens a file and writes to it.
func begin(t *testing.T, open func(string) (*fileio.Output, error), name, text string) *fileio.Output {
	t.Helper()
	out, err := open(name)
	must(t, err)
	_, err = io.WriteString(out, text)
	must(t, err)
	return out
}

func wantText(t *testing.T, name, want string) {
	t.Helper()
	if got, err := fileio.ReadText(name); got != want || err != nil {
		t.Errorf("%s has %q (%v), want %q", filepath.Base(name), got, err, want)
	}
}

func TestAFileIsReplacedOnlyByCommit(t *testing.T) {
	for _, base := range []string{"out", "out.gz", "out.ZST"} {
		dir := t.TempDir()
		name := filepath.Join(dir, base)
		must(t, begin(t, fileio.Create, name, "first").Commit())

		discarded := begin(t, fileio.Create, name, "second")
		wantText(t, name, "first")
		must(t, discarded.Discard())
		wantText(t, name, "first")

		must(t, begin(t, fileio.Create, name, "third").Commit())
		wantText(t, name, "third")
		if files, _ := os.ReadDir(dir); len(files) != 1 {
			t.Errorf("the folder has %v", files)
		}
		if raw, _ := os.ReadFile(name); (string(raw) == "third") != (base == "out") {
			t.Errorf("%s has the bytes %q", base, raw)
		}
	}
}

func TestReplacingKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it has neither in this form")
	}
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link"), filepath.Join(dir, "target")
	must(t, os.Symlink("target", link))
	must(t, begin(t, fileio.Create, link, "made").Commit())
	wantText(t, target, "made")

	const shared = 0o662 // which the usual umask would narrow
	must(t, os.Chmod(target, shared))
	must(t, begin(t, fileio.Create, link, "replaced").Commit())
	wantText(t, target, "replaced")
	info, err := os.Stat(target)
	must(t, err)
	if info.Mode().Perm() != shared {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestWhatIsAppendedStays(t *testing.T) {
	for _, base := range []string{"out", "out.gz", "out.zst"} {
		name := filepath.Join(t.TempDir(), base)
		must(t, begin(t, fileio.Append, name, "a").Commit())
		must(t, begin(t, fileio.Append, name, "b").Discard())
		wantText(t, name, "ab")
	}
}

func TestADeviceIsWrittenInPlace(t *testing.T) {
	out := begin(t, fileio.Create, os.DevNull, "text")
	if out.HoldsBack() {
		t.Fatal("the device would be replaced")
	}
	must(t, out.Commit())
}

func TestEndsLine(t *testing.T) {
	name := filepath.Join(t.TempDir(), "out")
	for text, want := range map[string]bool{"": true, "a\n": true, "a\r": true, "a": false} {
		must(t, os.WriteFile(name, []byte(text), 0o666))
		if fileio.EndsLine(name) != want {
			t.Errorf("for %q it is not %t", text, want)
		}
	}
}
