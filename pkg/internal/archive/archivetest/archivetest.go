// Package archivetest makes archives for tests.
package archivetest

import (
	"archive/tar"
	"archive/zip"
	"io"
	"strings"
	"testing"
)

// Zip returns a zip file of names that are each followed by a content.
func Zip(t testing.TB, pairs ...string) string {
	t.Helper()
	var out strings.Builder
	w := zip.NewWriter(&out)
	for i := 0; i < len(pairs); i += 2 {
		file, err := w.Create(pairs[i])
		check(t, err)
		_, err = io.WriteString(file, pairs[i+1])
		check(t, err)
	}
	check(t, w.Close())
	return out.String()
}

// Tar is [Zip] for a tar file, in which a name that begins with link is a link.
func Tar(t testing.TB, pairs ...string) string {
	t.Helper()
	var out strings.Builder
	w := tar.NewWriter(&out)
	for i := 0; i < len(pairs); i += 2 {
		header := &tar.Header{Name: pairs[i], Size: int64(len(pairs[i+1]))}
		if strings.HasPrefix(header.Name, "link") {
			header.Typeflag = tar.TypeSymlink
		}
		check(t, w.WriteHeader(header))
		_, err := io.WriteString(w, pairs[i+1])
		check(t, err)
	}
	check(t, w.Close())
	return out.String()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
