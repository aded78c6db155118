package fileio

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Output is a file that is being written, compressed if its name ends in .gz or .zst.
type Output struct {
	file       *os.File
	compressor compressor
	target     string // to rename the file to; empty if it is written in place
	replaces   bool
	live       bool
}

// Create begins a file beside name, which takes its place on Commit. A device
// or a pipe is written directly.
func Create(name string) (*Output, error) {
	old, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return openBeside(name, followDanglingLink(name), newFileMode)
	case err != nil:
		return nil, err
	case IsDirect(name):
		return open(name, name, os.O_WRONLY|os.O_APPEND, newFileMode)
	}
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return nil, err
	}
	mode := old.Mode().Perm()
	out, err := openBeside(name, target, mode)
	if err != nil {
		return nil, err
	}
	out.replaces = true
	if err := out.file.Chmod(mode); err != nil { // the umask has narrowed it
		return nil, errors.Join(err, out.Discard())
	}
	return out, nil
}

const newFileMode = 0o666

// followDanglingLink returns the file that is still to be made for name, which may be a link to it.
func followDanglingLink(name string) string {
	link, err := os.Readlink(name)
	switch {
	case err != nil:
		return name
	case filepath.IsAbs(link):
		return link
	}
	return filepath.Join(filepath.Dir(name), link)
}

// openBeside opens a temporary file in the folder of target.
func openBeside(name, target string, mode fs.FileMode) (*Output, error) {
	temporary := filepath.Join(filepath.Dir(target), ".evmap-"+rand.Text()[:12]+".tmp")
	out, err := open(name, temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	out.target = target
	return out, nil
}

// isDescriptor reports whether name stands for a file that is open already, which must not be replaced.
func isDescriptor(name string) bool {
	if name == "/dev/stdout" || name == "/dev/stderr" {
		return true
	}
	return strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/self/fd/")
}

// Append opens name so that each write reaches its end at once.
func Append(name string) (*Output, error) {
	out, err := open(name, name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, newFileMode)
	if err == nil {
		out.live = true
	}
	return out, err
}

// EndsLine reports false for a plain file whose last line has no end.
func EndsLine(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return true
	}
	defer file.Close()
	last := []byte{'\n'}
	if _, compression := SplitCompression(name); compression == "" {
		if size, err := file.Seek(0, io.SeekEnd); err == nil && size > 0 {
			_, _ = file.ReadAt(last, size-1) // if it fails, nothing is added
		}
	}
	return last[0] == '\n' || last[0] == '\r'
}

// IsDirect reports whether name is a device or a pipe, which is written in place.
func IsDirect(name string) bool {
	info, err := os.Stat(name)
	return err == nil && (!info.Mode().IsRegular() || isDescriptor(name))
}

// open opens the file at path, with the compression that name asks for.
func open(name, path string, flags int, mode fs.FileMode) (*Output, error) {
	file, err := os.OpenFile(path, flags, mode)
	if err != nil {
		return nil, err
	}
	compressor, err := newCompressor(name, file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Output{file: file, compressor: compressor}, nil
}

// HoldsBack reports whether nothing shows under the file's name before Commit.
func (o *Output) HoldsBack() bool { return o.target != "" }

func (o *Output) Write(p []byte) (int, error) {
	if o.compressor == nil {
		return o.file.Write(p)
	}
	n, err := o.compressor.Write(p)
	if err == nil && o.live {
		err = o.compressor.Flush()
	}
	return n, err
}

// Commit finishes the file and puts it in its place.
func (o *Output) Commit() error {
	var err error
	if o.compressor != nil {
		err = o.compressor.Close()
	}
	if err == nil && o.replaces {
		err = o.file.Sync() // or a crash could leave neither the old file nor the new
	}
	err = errors.Join(err, o.file.Close())
	if o.target == "" {
		return err
	}
	if err == nil {
		err = os.Rename(o.file.Name(), o.target)
	}
	if err != nil {
		return errors.Join(Cause(err), os.Remove(o.file.Name()))
	}
	return nil
}

// Discard leaves the target as it was. What was written in place stays, and is finished.
func (o *Output) Discard() error {
	if o.target == "" {
		return o.Commit()
	}
	return errors.Join(o.file.Close(), os.Remove(o.file.Name()))
}
