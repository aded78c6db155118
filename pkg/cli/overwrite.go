package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
)

// checkOverwriting refuses any output that would destroy a database, something that is read, or another output.
func (c *conversion) checkOverwriting(w *work) error {
	outputs := slices.Clone(w.targets)
	for _, o := range w.outputs {
		if o.file != "" {
			outputs = append(outputs, o.file)
		}
	}
	names := append([]string{c.rejects}, outputs...)
	written := newFileSet(names...)
	if info := regularFile(c.streams.Out); info != nil && c.writesStdout() {
		if name, found := written.find(input{}.behind(info)); found {
			return fmt.Errorf("%s and standard output are the same file", c.flagOf(name))
		}
		written.add("standard output", info)
	}
	for _, read := range [][]input{w.inputs, c.mappingFiles(w)} {
		for _, in := range read {
			if name, found := written.find(in); found {
				return fmt.Errorf("%s is both an input and an output", name)
			}
		}
	}
	if at := slices.IndexFunc(names, isDatabaseFile); at >= 0 {
		return fmt.Errorf("%s is a database, which this would destroy%s", names[at], loadingHint(names[at]))
	}
	return c.checkRejectsApart(outputs)
}

// flagOf returns the flag that names a file which is written.
func (c *conversion) flagOf(name string) string {
	if name == c.rejects {
		return "--rejects"
	}
	return "-o " + name
}

// mappingFiles returns the mappings, and the files that they have read.
func (c *conversion) mappingFiles(w *work) []input {
	names := slices.Clone(c.files)
	for _, m := range w.mappings {
		names = append(names, m.Files...)
	}
	var files listing
	for _, name := range names {
		files.addPath(name, "")
	}
	return files.inputs
}

func (c *conversion) checkRejectsApart(outputs []string) error {
	isRejects := func(name string) bool { return isSamePath(c.rejects, name) }
	switch {
	case c.rejects == "" || !slices.ContainsFunc(outputs, isRejects):
		return nil
	case c.outDir != "":
		return errors.New("--rejects names a file that --out-dir writes")
	}
	return errors.New("--rejects and -o name the same file")
}

// isSamePath reports whether two names lead to one file, which need not be there yet.
func isSamePath(a, b string) bool {
	a, b = fileio.Resolve(a), fileio.Resolve(b)
	if filepath.Base(a) != filepath.Base(b) || fileio.IsDirect(a) {
		return false
	}
	dirA, errA := os.Stat(filepath.Dir(a))
	dirB, errB := os.Stat(filepath.Dir(b))
	return errA == nil && errB == nil && os.SameFile(dirA, dirB)
}

const sqliteSignature = "SQLite format 3\x00"

// isDatabaseFile reports whether a file holds a database of SQLite, DuckDB or Access, or the latest changes to one.
func isDatabaseFile(name string) bool {
	for _, companion := range []string{"-wal", "-shm", "-journal", ".wal"} {
		if main, ok := strings.CutSuffix(name, companion); ok && isDatabaseFile(main) {
			return true
		}
	}
	head := headOf(name)
	isDuckDB := strings.HasPrefix(head[min(8, len(head)):], "DUCK") && strings.Contains(head, "\x00")
	isAccess := strings.HasPrefix(head, "\x00\x01\x00\x00Standard ")
	return head == sqliteSignature || isDuckDB || isAccess
}

func loadingHint(name string) string {
	if headOf(name) != sqliteSignature {
		return ""
	}
	return "; to load a table, write -o sqlite:" + name + " -O table=NAME"
}

// headOf returns the first bytes of a regular file, or "".
func headOf(name string) string {
	if fileio.IsDirect(name) {
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, int64(len(sqliteSignature)))) // what cannot be read is none
	return string(head)
}
