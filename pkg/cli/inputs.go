package cli

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/archive"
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
	inFolder bool
}

// listing is the inputs of a command line, with a warning for what it might be expected to have too.
type listing struct {
	inputs   []input
	warnings []string
	// takesMappings says that a mapping in a folder is an input too.
	takesMappings bool
}

// listInputs returns the inputs that args name. A folder stands for its files,
// sorted, without hidden ones and other clutter. A database stands for
// the table or query that the input options name.
func listInputs(args []string, stdin io.Reader, options format.Options) (listing, error) {
	if len(args) == 0 {
		args = []string{"-"}
	}
	l := listing{takesMappings: options.Has("format")}
	for _, arg := range args {
		before := len(l.inputs)
		switch {
		case arg == "-":
			l.inputs = append(l.inputs, input{Input: engine.Reader("stdin", stdin)}.behind(regularFile(stdin)))
		case database.IsURL(arg):
			in, err := databaseInput(arg, options)
			if err != nil {
				return listing{}, err
			}
			l.inputs = append(l.inputs, in)
		default:
			l.addPath(arg, "")
		}
		if len(l.inputs) == before {
			l.warnings = append(l.warnings, arg+" has no file to read")
		}
	}
	return l, nil
}

// addPath adds a file, or the files of a folder. One that cannot be read fails in its turn.
func (l *listing) addPath(name, relative string) {
	_, inside, info, err := archive.Locate(name)
	if err == nil && info.IsDir() {
		var entries []fs.DirEntry
		entries, err = os.ReadDir(name)
		if err == nil {
			l.addEntries(name, relative, entries)
			return
		}
	}
	if err != nil {
		l.addFailure(name, relative, err)
		return
	}
	file := engine.FileOf(name, info)
	if inside != "" {
		file = engine.File(name)
	}
	in := placed(file, relative)
	if info.Mode().IsRegular() {
		in.traits = traitsOf(info)
	}
	l.inputs = append(l.inputs, in)
}

func (l *listing) addFailure(name, relative string, err error) {
	failing := engine.Input{Name: name, Open: func() (io.ReadCloser, error) { return nil, err }}
	l.inputs = append(l.inputs, placed(failing, relative))
}

// placed returns a file as an input. relative is its name below the folder that was given, if any.
func placed(file engine.Input, relative string) input {
	return input{Input: file, relative: cmp.Or(relative, filepath.Base(file.Name)), inFolder: relative != ""}
}

func (l *listing) addEntries(dir, relative string, entries []fs.DirEntry) {
	l.inputs = slices.Grow(l.inputs, len(entries))
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		below := filepath.Join(relative, entry.Name())
		refusal := archive.CheckTableLog(filepath.ToSlash(below))
		switch {
		case refusal != nil:
			l.addFailure(name, below, refusal)
		case archive.IsClutter(entry.Name()):
		case !entry.IsDir() && !entry.Type().IsRegular() && fileio.IsDirect(name):
			// A link to a folder could lead in a circle, and a socket or a pipe would never end.
			const warning = " is passed over: a link to a folder, a pipe or a device is only read if it is named"
			l.warnings = append(l.warnings, name+warning)
		case !l.takesMappings && isMappingFile(name):
			l.warnings = append(l.warnings, name+" is passed over, since it is a mapping; --from yaml reads it as data")
		default:
			l.addPath(name, below)
		}
	}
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
