package archive_test

import (
	"io"
	"io/fs"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/archive"
	"github.com/evmap/evmap/pkg/internal/archive/archivetest"
)

// FuzzNames holds that no archive has a file whose name leads out of a folder.
func FuzzNames(f *testing.F) {
	pairs := []string{"../a", "1", "/b/../../c", "2", `..\d`, "3"}
	f.Add(archivetest.Zip(f, pairs...))
	f.Add(archivetest.Tar(f, pairs...))
	f.Fuzz(func(t *testing.T, data string) {
		files := archive.NewTar(strings.NewReader(data))
		var err error
		if archive.BeginsZip(data) {
			whole := io.NewSectionReader(strings.NewReader(data), 0, int64(len(data)))
			files, err = archive.NewZip(whole, fileio.Decompress)
		}
		for err == nil {
			var file archive.File
			file, err = files.Next()
			if file.Name != "" && !fs.ValidPath(file.Name) {
				t.Errorf("a file is called %q", file.Name)
			}
			skim(file)
		}
	})
}

func skim(file archive.File) {
	if file.Open == nil {
		return
	}
	if content, err := file.Open(); err == nil {
		_, _ = io.CopyN(io.Discard, content, 1<<20)
		_ = content.Close()
	}
}
