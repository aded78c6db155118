package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/archive/archivetest"
)

// waysToRead returns data as a file, in memory and as a stream, each called "in".
func waysToRead(t *testing.T, data string) []engine.Input {
	t.Helper()
	file := engine.File(saved(t, "in", data))
	file.Name = "in"
	return []engine.Input{file, text(data), dribble(data, 100)}
}

func saved(t *testing.T, name, data string) string {
	t.Helper()
	name = filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(name, []byte(data), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

type archiveCase struct{ name, data, want, messages string }

func archiveCases(t *testing.T) []archiveCase {
	t.Helper()
	const one, two = "n\n1\n", `{"n":2}`
	zip := func(pairs ...string) string { return archivetest.Zip(t, pairs...) }
	tar := func(pairs ...string) string { return archivetest.Tar(t, pairs...) }
	gzip := func(text string) string { return string(gzipped(t, text)) }
	files := []string{"b.json.gz", gzip(two), "./d/.e", "x", "__MACOSX/a", "x", "../a.csv", one}
	const beforeFlags = "PK\x01\x02\x14\x00\x14\x00"
	encrypted := strings.Replace(zip("a", one, "b", two), beforeFlags+"\x08", beforeFlags+"\x09", 1)
	return []archiveCase{
		{"zip", zip(files...), "in/a.csv=1 in/b.json.gz=2", ""},
		{"tar", gzip(tar(files...)), "in/b.json.gz=2 in/a.csv=1", ""},
		{"joined", tar("a", one) + tar("b", two), "in/a=1 in/b=2", ""},
		{"nested", tar("z", zip("t", tar("a", one)), "b", two), "in/z/t/a=1 in/b=2", ""},
		{"too deep", tar("a", zip("b", tar("c", zip("d", tar("e", one))))), "", "in/a/b/c/d: archives lie"},
		{"a bad file", tar("a.xml", "<a></b>"+strings.Repeat(" ", 2000), "b", two), "in/b=2", "failed: in/a.xml:1"},
		{"a link", tar("link", "", "b", two), "in/b=2", "warning: in/link is passed over"},
		{"Spark's markers", zip("_SUCCESS", two, "_committed_12", two, "_a", one), "in/_a=1", ""},
		{"a table's log", tar("t/_delta_log/0.json", two), "", "in/t/_delta_log/0.json: it belongs to the log"},
		{"no file", zip(), "", "warning: in is passed over: it has no file to read"},
		{"a document", zip("META-INF/manifest.xml", "<a/>"), "", "failed: in: "},
		{"encrypted", encrypted, "in/b=2", "failed: in/a: the file is encrypted"},
		{"a cut-off zip", zip("a", one)[:60], "", "failed: in: the zip file is cut off"},
		{"cut in a file", tar("a", one, "b", two)[:1538], "in/a=1", "failed: in/b: the archive is cut off"},
		{"cut after a file", tar("a", one, "b", two)[:1024], "in/a=1", "failed: in: the archive is cut off"},
		{"cut in a long header", tar("a", one, "é", two)[:2048], "in/a=1", "failed: in: the archive is cut off"},
	}
}

func TestArchivesAreReadLikeFolders(t *testing.T) {
	for _, c := range archiveCases(t) {
		t.Run(c.name, func(t *testing.T) {
			for _, options := range []engine.Options{{Jobs: 1}, {Jobs: 3}, {Jobs: 3, BlockSize: 64}} {
				program := compile(t, options, "template: '{{ $file }}={{ n }}'")
				for way, input := range waysToRead(t, c.data) {
					o := run(t, program, input)
					messages := strings.Join(o.Messages, "\n")
					isOnly := len(o.Messages) == min(len(c.messages), 1)
					if o.oneLine() != c.want || !isOnly || !strings.Contains(messages, c.messages) {
						t.Errorf("way %d, blocks of %d: %q with %q", way, options.BlockSize, o.oneLine(), messages)
					}
				}
			}
		})
	}
}

func TestAPathLeadsIntoAnArchive(t *testing.T) {
	inner := archivetest.Tar(t, "c", "n\n3\n", "d", "n\n4\n")
	zip := archivetest.Zip(t, "README", "\x00", "a", "n\n1\n", "ab/b", "n\n2\n", "t", inner, "u", inner[:512])
	t.Chdir(filepath.Dir(saved(t, "in", zip)))
	program := compile(t, engine.Options{}, "template: '{{ $file }}={{ n }}'")
	for name, want := range map[string]string{
		"in/a":   "in/a=1",
		"in/ab/": "in/ab/b=2",
		"in/t":   "in/t/c=3 in/t/d=4",
		"in/t/d": "in/t/d=4",
		"in/u/d": "failed: in/u: the archive is cut off",
		"in/b":   "failed: in/b: file does not exist",
		"in/a/b": "failed: in/a/b: file does not exist",
	} {
		o := run(t, program, engine.File(name))
		if got := o.oneLine() + strings.Join(o.Messages, "\n"); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestAnArchiveIsToldThoughItsStartComesInPieces(t *testing.T) {
	program := compile(t, engine.Options{}, "")
	for size, data := range map[int]string{1: archivetest.Zip(t, "a", "1"), 50: archivetest.Tar(t, "a", "1")} {
		for file := range program.Unpack(t.Context(), dribble(data, size)) {
			if file.Name != "in/a" {
				t.Errorf("in pieces of %d: got %s", size, file.Name)
			}
		}
	}
}

func TestCompressedFilesKeepTheirOrder(t *testing.T) {
	var plain, compressed []engine.Input
	var pairs []string
	for i := range 12 {
		var lines strings.Builder
		for n := range i * i * 5 {
			fmt.Fprintf(&lines, `{"file":%d,"n":%d}`+"\n", i, n*n)
		}
		packed := string(gzipped(t, lines.String()))
		plain = append(plain, engine.File(saved(t, "a", lines.String())))
		compressed = append(compressed, engine.File(saved(t, "a.gz", packed)))
		pairs = append(pairs, fmt.Sprintf("%02d.gz", i), packed)
	}
	for _, mapping := range []string{"", "unique: n", "limit: 300"} {
		program := compile(t, engine.Options{Jobs: 4, BlockSize: 1024}, mapping)
		want := run(t, program, plain...).Output
		for _, inputs := range [][]engine.Input{compressed, {text(archivetest.Zip(t, pairs...))}} {
			if diff := cmp.Diff(want, run(t, program, inputs...).Output); diff != "" {
				t.Errorf("with %q:\n%s", mapping, diff)
			}
		}
	}
}

func TestATarOnAnOpenPipeIsDeliveredAndCanBeLeft(t *testing.T) {
	const endLength = 1024
	data := archivetest.Tar(t, "a", `{"n":1}`)
	synctest.Test(t, func(t *testing.T) {
		r, w := io.Pipe()
		defer w.Close()
		go io.WriteString(w, data[:len(data)-endLength]) //nolint:errcheck // the test fails if it is not read
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		var out strings.Builder
		_, err := compile(t, engine.Options{Jobs: 1}, "").Convert(ctx, r, &out)
		if !errors.Is(err, context.DeadlineExceeded) || out.String() != `{"n":1}`+"\n" {
			t.Errorf("got %q, %v", out.String(), err)
		}
	})
}
