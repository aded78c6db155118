package fileio

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Output is a file that is being written, compressed if its name ends in .gz or .zst.
type Output struct {
	file       *os.File
	compressor compressor
	target     string // to rename the file to; empty if it is written in place
	replaces   bool
	live       bool
}

type compressor interface {
	io.WriteCloser
	Flush() error
}

// Create begins a file beside name, which takes its place on Commit. A device
// or a pipe is written directly.
func Create(name string) (*Output, error) {
	target, mode := name, fs.FileMode(0o666)
	old, err := os.Stat(name)
	switch {
	case err == nil && IsDirect(name):
		return open(name, name, os.O_WRONLY|os.O_APPEND, mode)
	case err == nil:
		if target, err = filepath.EvalSymlinks(name); err != nil {
			return nil, err
		}
		mode = old.Mode().Perm()
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	default:
		if link, err := os.Readlink(name); err == nil && filepath.IsAbs(link) { // to a file that is still to be made
			target = link
		} else if err == nil {
			target = filepath.Join(filepath.Dir(name), link)
		}
	}
	temporary := filepath.Join(filepath.Dir(target), ".evmap-"+rand.Text()[:12]+".tmp")
	out, err := open(name, temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	if out.target, out.replaces = target, old != nil; out.replaces {
		if err := out.file.Chmod(mode); err != nil { // the umask has narrowed it
			return nil, errors.Join(err, out.Discard())
		}
	}
	return out, nil
}

// isDescriptor reports whether name stands for a file that is open already, which must not be replaced.
func isDescriptor(name string) bool {
	return name == "/dev/stdout" || name == "/dev/stderr" || strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/self/fd/")
}

// Append opens name so that each write reaches its end at once.
func Append(name string) (*Output, error) {
	out, err := open(name, name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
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

func open(name, path string, flags int, mode fs.FileMode) (*Output, error) {
	file, err := os.OpenFile(path, flags, mode)
	if err != nil {
		return nil, err
	}
	out := &Output{file: file}
	switch _, compression := SplitCompression(name); compression {
	case ".gz":
		out.compressor = gzip.NewWriter(file)
	case ".zst":
		out.compressor, err = zstd.NewWriter(file, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return out, nil
}

// SplitCompression splits .gz or .zst off a file's name.
func SplitCompression(name string) (rest, extension string) {
	if extension = strings.ToLower(filepath.Ext(name)); extension == ".gz" || extension == ".zst" {
		return name[:len(name)-len(extension)], extension
	}
	return name, ""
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
	if err = errors.Join(err, o.file.Close()); o.target == "" {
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
