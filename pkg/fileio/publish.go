package fileio

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Publish commits files together or not at all. Once all are in their places it
// calls confirm, and takes them back if that fails too. After an error they are to be discarded.
func Publish(files []*Output, confirm func() error) error {
	var p publication
	err := p.place(files)
	if err == nil {
		err = confirm()
	}
	if err == nil {
		return p.keep()
	}
	if undoing := p.undo(); undoing != nil {
		return fmt.Errorf("%w; and the files could not all be taken back: %w", err, undoing)
	}
	return err
}

// publication is the files that have been put in their places so far.
type publication []placement

type placement struct {
	target string
	backup string // of the file that was there, if any
}

func (p *publication) place(files []*Output) error {
	before := make([]fs.FileInfo, len(files))
	for i, file := range files {
		if err := file.Finish(); err != nil {
			return Blame(file.name, err)
		}
		before[i], _ = os.Lstat(file.target) // nil if there is none
	}
	for i, file := range files {
		if !file.HoldsBack() {
			continue
		}
		if err := p.placeOne(file, before[i]); err != nil {
			return Blame(file.name, err)
		}
	}
	return nil
}

// errSameFile comes of a link, or of a file system that ignores case.
var errSameFile = errors.New("another output has a name that leads to the same file")

// placeOne puts a file in the place of before, which is what was there when the first was placed.
func (p *publication) placeOne(file *Output, before fs.FileInfo) error {
	placed := placement{target: file.target}
	if now, err := os.Lstat(file.target); err == nil {
		if before == nil || !os.SameFile(before, now) {
			return errSameFile
		}
		placed.backup = file.file.Name() + "~"
		if err := backUp(now, placed); err != nil {
			return err
		}
	}
	err := os.Rename(file.file.Name(), file.target)
	if err == nil || placed.backup != "" {
		*p = append(*p, placed)
	}
	return err
}

// backUp keeps a file under a second name. Where there are hard links, its own never goes missing.
func backUp(old fs.FileInfo, placed placement) error {
	if !old.Mode().IsRegular() {
		return errors.New("it is no longer a file")
	}
	if os.Link(placed.target, placed.backup) == nil {
		return nil
	}
	return os.Rename(placed.target, placed.backup)
}

func (p *publication) keep() error {
	var err error
	for _, placed := range *p {
		if placed.backup != "" {
			err = errors.Join(err, os.Remove(placed.backup))
		}
	}
	return err
}

func (p *publication) undo() error {
	var err error
	for _, placed := range slices.Backward(*p) {
		err = errors.Join(err, placed.undo())
	}
	return err
}

func (p placement) undo() error {
	if p.backup == "" {
		return os.Remove(p.target)
	}
	if err := os.Rename(p.backup, p.target); err != nil {
		return err
	}
	_ = os.Remove(p.backup) // renaming leaves it if the file had not been replaced yet
	return nil
}

// Error is a failure to write a file.
type Error struct {
	Name string
	Err  error
}

func (e *Error) Error() string { return e.Name + ": " + Cause(e.Err).Error() }
func (e *Error) Unwrap() error { return e.Err }

// Blame names the file in an error that does not have one yet.
func Blame(name string, err error) error {
	if _, named := errors.AsType[*Error](err); err == nil || named {
		return err
	}
	return &Error{name, err}
}

// Folders makes folders, and can take them away again.
type Folders struct{ made []string }

// Make makes a folder, and those above it that are missing.
func (f *Folders) Make(name string) error {
	if _, err := os.Stat(name); !errors.Is(err, fs.ErrNotExist) || name == filepath.Dir(name) {
		return err
	}
	if err := f.Make(filepath.Dir(name)); err != nil {
		return err
	}
	err := os.Mkdir(name, 0o777)
	if errors.Is(err, fs.ErrExist) { // another process has been quicker
		return nil
	}
	if err == nil {
		f.made = append(f.made, name)
	}
	return err
}

// RemoveEmpty removes the folders that were made, as far as nothing is in them.
func (f *Folders) RemoveEmpty() {
	for _, name := range slices.Backward(f.made) {
		_ = os.Remove(name)
	}
	f.made = nil
}
