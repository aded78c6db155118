package cli

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/database"
	"github.com/evmap/evmap/pkg/internal/format"
)

// input is something to read, with what the command line knows of it.
type input struct {
	engine.Input
	traits   fileTraits       // zero unless it is a regular file
	info     fs.FileInfo      // of a file that Name is not the path of
	database *database.Source // nil for a file or a stream
	// relative is its name below the folder that was given, or else its last name. It is empty for standard input.
	relative string
}

// listInputs returns the inputs that args name. A folder stands for its files,
// sorted, without the hidden ones. A database stands for the
// table or query that the input options name.
func listInputs(args []string, stdin io.Reader, options format.Options) ([]input, error) {
	if len(args) == 0 {
		args = []string{"-"}
	}
	var inputs []input
	for _, arg := range args {
		switch {
		case arg == "-":
			inputs = append(inputs, input{Input: engine.Reader("stdin", stdin)}.behind(regularFile(stdin)))
		case database.IsURL(arg):
			in, err := databaseInput(arg, options)
			if err != nil {
				return nil, err
			}
			inputs = append(inputs, in)
		default:
			inputs = appendPath(inputs, arg, "")
		}
	}
	return inputs, nil
}

// appendPath appends a file, or the files of a folder. One that cannot be read fails in its turn.
func appendPath(inputs []input, name, relative string) []input {
	info, err := os.Stat(name)
	if err == nil && info.IsDir() {
		var entries []fs.DirEntry
		entries, err = os.ReadDir(name)
		if err == nil {
			return appendEntries(inputs, name, relative, entries)
		}
	}
	in := input{relative: relative}
	if relative == "" {
		in.relative = filepath.Base(name)
	}
	if err != nil {
		in.Input = engine.Input{Name: name, Open: func() (io.ReadCloser, error) { return nil, err }}
		return append(inputs, in)
	}
	in.Input = engine.FileOf(name, info)
	if info.Mode().IsRegular() {
		in.traits = traitsOf(info)
	}
	return append(inputs, in)
}

func appendEntries(inputs []input, dir, relative string, entries []fs.DirEntry) []input {
	inputs = slices.Grow(inputs, len(entries))
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		// A link to a folder could lead in a circle, and a socket or a pipe would never end.
		if !entry.IsDir() && !entry.Type().IsRegular() {
			if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
				continue
			}
		}
		inputs = appendPath(inputs, name, filepath.Join(relative, entry.Name()))
	}
	return inputs
}

// regularFile describes the file behind a stream, or returns nil if there is none.
func regularFile(stream any) fs.FileInfo {
	if file, ok := stream.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info
		}
	}
	return nil
}

// fileTraits narrow down which files can be the same, in little memory.
type fileTraits struct{ size, modified int64 }

func traitsOf(info fs.FileInfo) fileTraits { return fileTraits{info.Size(), info.ModTime().UnixNano()} }

// behind returns the input with the file that it reads, which may be nil.
func (in input) behind(info fs.FileInfo) input {
	in.info = info
	if info != nil {
		in.traits = traitsOf(info)
	}
	return in
}

// fileSet finds regular files whatever names they go by.
type fileSet map[fileTraits][]namedFile

type namedFile struct {
	name string
	info fs.FileInfo
}

// newFileSet returns the set of those files that exist.
func newFileSet(names ...string) fileSet {
	set := fileSet{}
	for _, name := range names {
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
			set.add(name, info)
		}
	}
	return set
}

func (s fileSet) add(name string, info fs.FileInfo) {
	s[traitsOf(info)] = append(s[traitsOf(info)], namedFile{name, info})
}

// find returns the name in the set of the file that an input reads.
func (s fileSet) find(in input) (string, bool) {
	candidates := s[in.traits]
	if len(candidates) > 0 && in.info == nil {
		in.info, _ = os.Stat(in.Name) // if it has gone, it is none of them
	}
	for _, file := range candidates {
		if os.SameFile(in.info, file.info) {
			return file.name, true
		}
	}
	return "", false
}

func engineInputs(inputs []input) []engine.Input {
	all := make([]engine.Input, len(inputs))
	for i, in := range inputs {
		all[i] = in.Input
	}
	return all
}
