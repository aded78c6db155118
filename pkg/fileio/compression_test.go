package fileio_test

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/evmap/evmap/pkg/fileio"
)

const table = "a,b\n1,2\n"

// packedTables returns the table as bzip2 and xz write it, the latter in two blocks.
func packedTables() map[string]string {
	files := map[string]string{
		"bzip2": "425a6839314159265359bf87407f00000359000010000430003000200030c00869b28823278bb9229c28485fc3a03f80",
		"xz": "fd377a585a000004e6d6b44602c0090521010c0047740cb1010004612c620a3100000000b3fd0ffa3c03e2e102c00703" +
			"21010c0097e046040100022c320a000033c7d4b05a8bac8e00021d051b030000b23e4b00b1c467fb020000000004595a",
		"xz with SHA-256": "fd377a585a00000ae1fb0ca102c0090521010c0047740cb1010004612c620a310000000008d13e8479" +
			"6370f80c6f3bd52710c8ac1e4ca194226ed70f422e22a3120f76e702c0070321010c0097e046040100022c320a0000ab10271a" +
			"e5af95f6b297e5872b6e36e3357d2d33b63be8a57bbb83ca7bb9bcfb0002350533030000383e328eb6e9df1c02000000000a595a",
	}
	for name, digits := range files {
		data, _ := hex.DecodeString(digits)
		files[name] = string(data)
	}
	return files
}

func TestJoinedFilesAreReadWhole(t *testing.T) {
	for name, file := range packedTables() {
		got, err := decode(iotest.OneByteReader(strings.NewReader(file+file)), nil)
		if err != nil || got != table+table {
			t.Errorf("%s gives %q, %v", name, got, err)
		}
	}
}

func TestDamageNeverGivesOtherText(t *testing.T) {
	const longestMark = 10
	for name, file := range packedTables() {
		for at := longestMark; at < len(file); at++ {
			if got, err := decode(strings.NewReader(file[:at]), nil); err == nil {
				t.Errorf("%s, cut off at %d, gives %q", name, at, got)
			}
			damaged := []byte(file)
			damaged[at] ^= 1
			if got, err := decode(strings.NewReader(string(damaged)), nil); err == nil && got != table {
				t.Errorf("%s, damaged at %d, gives %q", name, at, got)
			}
		}
	}
}

func TestAHugeDictionaryIsRefused(t *testing.T) {
	const header, dictionary, sum, fourGiB = 12, 18, 20, 40
	file := []byte(packedTables()["xz"])
	file[dictionary] = fourGiB
	binary.LittleEndian.PutUint32(file[sum:], crc32.ChecksumIEEE(file[header:sum]))
	if _, err := decode(strings.NewReader(string(file)), nil); !strings.Contains(fmt.Sprint(err), "more than 128MiB") {
		t.Errorf("got %v", err)
	}
}

func TestCompressedOutputDoesNotDependOnCoresOrWrites(t *testing.T) {
	var text strings.Builder
	for i := range 200_000 {
		fmt.Fprintf(&text, "%d,%x\n", i, i*i)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, name := range []string{"a.gz", "a.zst"} {
		runtime.GOMAXPROCS(1)
		want := compressed(t, name, text.String(), text.Len())
		runtime.GOMAXPROCS(5)
		if compressed(t, name, text.String(), 7777) != want {
			t.Errorf("the bytes of %s differ", name)
		}
		if got, err := decode(strings.NewReader(want), nil); err != nil || got != text.String() {
			t.Errorf("%s is read back as %d bytes, %v", name, len(got), err)
		}
	}
}

// compressed returns a file to which text has been written in parts of a size.
func compressed(t *testing.T, name, text string, size int) string {
	t.Helper()
	name = filepath.Join(t.TempDir(), name)
	out, err := fileio.Create(name)
	if err != nil {
		t.Fatal(err)
	}
	for part := range slices.Chunk([]byte(text), size) {
		if _, err := out.Write(part); err != nil {
			t.Fatal(err)
		}
	}
	if err := out.Commit(); err != nil {
		t.Fatal(err)
	}
	file, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

// FuzzDecompress holds that the result does not depend on how the input arrives.
func FuzzDecompress(f *testing.F) {
	for _, file := range packedTables() {
		f.Add(file)
	}
	read := func(r io.Reader) string {
		content, err := fileio.Decompress(r)
		if err != nil {
			return "failed"
		}
		defer content.Close()
		text, err := io.ReadAll(io.LimitReader(content, 1<<20))
		if err != nil {
			return "failed"
		}
		return string(text)
	}
	f.Fuzz(func(t *testing.T, file string) {
		whole, dribbled := read(strings.NewReader(file)), read(iotest.OneByteReader(strings.NewReader(file)))
		if whole != dribbled {
			t.Errorf("%q gives %q or %q", file, whole, dribbled)
		}
	})
}
