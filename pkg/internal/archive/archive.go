// Package archive reads zip and tar files as the folders that they stand for. It writes nothing to disk.
package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

// HeadLength is how much of a file tells whether it is an archive.
const HeadLength = 512

// Begins reports whether head is the start of a zip or a tar file.
func Begins(head string) bool { return BeginsZip(head) || beginsTar(head) }

// MayBegin reports whether a head that is too short to tell looks like the start of an archive: like
// the mark of a zip file, or like a name that is filled up with zeros.
func MayBegin(head string) bool {
	return head != "" && strings.HasPrefix("PK\x03\x04", head) || strings.Contains(head, "\x00\x00\x00\x00")
}

// IsNamed reports whether a file's last extension is that of an archive.
func IsNamed(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".zip", ".tar", ".tgz", ".tzst", ".txz", ".tbz", ".tbz2":
		return true
	}
	return false
}

// Reader gives the files of an archive, without the hidden ones.
type Reader interface {
	// Next returns io.EOF after the last file. The one before may no longer be read.
	Next() (File, error)
}

// File is a file in an archive.
type File struct {
	// Name has slashes between its parts, and cannot lead out of the folder that it is joined to.
	Name string
	// Size is what the archive claims.
	Size int64
	// Open is nil for a link, a pipe or a device.
	Open func() (io.ReadCloser, error)
}

// cleanName returns a name as a [File] has it.
func cleanName(name string) string {
	name = strings.ToValidUTF8(strings.ReplaceAll(name, `\`, "/"), "\ufffd")
	return path.Clean("/" + name)[1:]
}

// explain says what an error in reading means for the archive, unless the cause lies outside of it.
func explain(err error) error {
	_, isOfDisk := errors.AsType[*fs.PathError](err)
	switch {
	case err == nil, isOfDisk, errors.Is(err, io.EOF), errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errCutOff
	}
	return fmt.Errorf("the archive is damaged: %w", err)
}

var errCutOff = errors.New("the archive is cut off")
