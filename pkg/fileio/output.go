package fileio

import (
	"cmp"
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
	name       string
	file       *os.File
	compressor io.WriteCloser
	target     string // to rename the file to; empty if it is written in place
	replaces   bool
	finished   bool // the file is closed

	// Of a file that is appended to:
	live       bool
	hadContent bool // and is compressed
	written    bool
	inLine     bool // its text does not end a line
}

// Create begins a file beside name, which takes its place on Commit, with its mode
// and its owner. A device or a pipe is written directly, and a read-only file is refused.
func Create(name string) (*Output, error) {
	old, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return openBeside(name, Resolve(name), newFileMode)
	case err != nil:
		return nil, err
	case IsDirect(name):
		return openInPlace(name, os.O_WRONLY|os.O_APPEND)
	case old.Mode()&writeBits == 0 || !mayWrite(name):
		return nil, errors.New("the file is read-only")
	}
	const private = 0o600 // until it has its owner
	out, err := openBeside(name, Resolve(name), private)
	if err != nil {
		return nil, err
	}
	out.replaces = true
	if err := inheritRights(out.file, old); err != nil {
		return nil, errors.Join(err, out.Discard())
	}
	return out, nil
}

const (
	newFileMode = 0o666
	writeBits   = 0o222
)

// inheritRights gives a file the owner and the mode of another. If it has to
// stay in another group, that gets no more than anyone had.
func inheritRights(file *os.File, old fs.FileInfo) error {
	mode := old.Mode().Perm()
	if !inheritOwner(file, old) {
		const groupBits, otherBits = 0o070, 0o007
		mode = mode&^groupBits | (mode&otherBits)<<3
	}
	return file.Chmod(mode)
}

// Resolve returns the name, without links, of a file that need not be there yet.
func Resolve(name string) string {
	const mostLinks = 255
	for range mostLinks {
		dir, base := filepath.Split(name) // which leaves a .. after a link as it is
		if base == "" {
			break
		}
		dir, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
		if err != nil {
			break
		}
		name = filepath.Join(dir, base)
		link, err := os.Readlink(name)
		if err != nil {
			break
		}
		name = link
		if !filepath.IsAbs(link) {
			name = dir + string(filepath.Separator) + link
		}
	}
	return name
}

// openBeside opens a temporary file in the folder of target.
func openBeside(name, target string, mode fs.FileMode) (*Output, error) {
	temporary := filepath.Join(filepath.Dir(target), ".evmap-"+rand.Text()[:12]+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	return &Output{name: name, file: file, target: target, compressor: newParallelCompressor(name, file)}, nil
}

// isDescriptor reports whether name stands for a file that is open already, which must not be replaced.
func isDescriptor(name string) bool {
	if name == "/dev/stdout" || name == "/dev/stderr" {
		return true
	}
	return strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/self/fd/")
}

// IsDirect reports whether name is a device or a pipe, which is written in place.
func IsDirect(name string) bool {
	info, err := os.Stat(name)
	return err == nil && (!info.Mode().IsRegular() || isDescriptor(name))
}

// openInPlace opens a file, with the compression that its name asks for.
func openInPlace(name string, flags int) (*Output, error) {
	file, err := os.OpenFile(name, flags, newFileMode)
	if err != nil {
		return nil, err
	}
	compressor, err := newCompressor(name, file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Output{name: name, file: file, compressor: compressor}, nil
}

// HoldsBack reports whether nothing shows under the file's name before Commit.
func (o *Output) HoldsBack() bool { return o.target != "" }

func (o *Output) Write(p []byte) (int, error) {
	if o.compressor == nil {
		return o.file.Write(p)
	}
	n, err := o.compressor.Write(p)
	if live, ok := o.compressor.(flusher); ok && o.live && err == nil {
		o.written = true
		o.noteEnd(p)
		err = live.Flush()
	}
	return n, err
}

// Finish closes the file, and leaves it to Commit or Discard to say whether it takes its place.
func (o *Output) Finish() error {
	if o.finished {
		return nil
	}
	o.finished = true
	err := o.endCompression()
	o.compressor = nil // many finished files may wait to be published
	if err == nil && o.replaces {
		err = o.file.Sync() // or a crash could leave neither the old file nor the new
	}
	return errors.Join(err, o.file.Close())
}

// Commit finishes the file and puts it in its place.
func (o *Output) Commit() error {
	err := o.Finish()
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
	o.replaces = false // so that it is not synced
	_ = o.Finish()     // which ends the compressor's goroutines; what the file holds is not wanted
	return os.Remove(o.file.Name())
}
