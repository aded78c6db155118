package ui

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
)

const byteOrderMark = "\ufeff"

var errChangedOnDisk = errors.New("the file has changed on disk since it was opened")

// diskFile is the mapping's file, as it was when it was last read or written.
type diskFile struct {
	dir, name string // the name is empty until there is one
	exists    bool
	content   string // its bytes
	text      string // the same, decoded
}

func (f *diskFile) path() string { return filepath.Join(f.dir, f.name) }

// reread returns the file as it is now.
func (f *diskFile) reread() (*diskFile, error) {
	now := &diskFile{dir: f.dir, name: f.name}
	if f.name == "" {
		return now, nil
	}
	content, err := os.ReadFile(f.path())
	if errors.Is(err, fs.ErrNotExist) {
		return now, nil
	}
	if err == nil {
		now.exists = true
		now.content = string(content)
		now.text, err = fileio.ReadAllText(strings.NewReader(now.content))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.path(), fileio.Cause(err))
	}
	return now, nil
}

// isPlain reports whether the file is UTF-8, and so can be written back as it was.
func (f *diskFile) isPlain() bool { return strings.TrimPrefix(f.content, byteOrderMark) == f.text }

// hasChanged reports whether saving would overwrite something that the session has not seen.
func (f *diskFile) hasChanged() bool {
	now, err := f.reread()
	return err != nil || now.exists && now.content != f.content
}

// save replaces the file, at once or not at all.
func (f *diskFile) save(text string) error {
	content := text
	if strings.HasPrefix(f.content, byteOrderMark) {
		content = byteOrderMark + text
	}
	out, err := fileio.Create(f.path())
	if err != nil {
		return fileio.Blame(f.path(), err)
	}
	_, err = out.Write([]byte(content))
	if err == nil && f.hasChanged() {
		err = errChangedOnDisk
	}
	if err != nil {
		return errors.Join(err, out.Discard())
	}
	if err := out.Commit(); err != nil {
		return fileio.Blame(f.path(), err)
	}
	f.exists = true
	f.content = content
	f.text = text
	return nil
}

// saveAs writes a new file in the same folder, and returns that.
func (f *diskFile) saveAs(name, text string) (*diskFile, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	if !slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(name)) {
		name += ".yaml"
	}
	saved := &diskFile{dir: f.dir, name: name, exists: true, content: text, text: text}
	out, err := os.OpenFile(saved.path(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666) // which follows no link
	if err != nil {
		return nil, explainCreating(name, err)
	}
	_, err = out.WriteString(text)
	if err := errors.Join(err, out.Close()); err != nil {
		return nil, errors.Join(err, os.Remove(saved.path()))
	}
	return saved, nil
}

// checkName refuses all but the name of something that can be seen in the mapping's own folder.
func checkName(name string) error {
	if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) || strings.IndexAny(name, ".-") == 0 {
		return errors.New("give a plain name, without a folder and without a dot or a dash ahead of it")
	}
	return nil
}

func explainCreating(name string, err error) error {
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s is there already; choose another name", name)
	}
	return err
}
