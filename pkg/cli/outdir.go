package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/archive"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// outFolder names the files that --out-dir writes.
type outFolder struct {
	dir     string
	output  format.Format
	sources map[string]string // the input of each file that has been named
}

// targetsOf returns the file that each input is written to. That of an archive is "", since it has several.
func (f *outFolder) targetsOf(inputs []input) ([]string, error) {
	targets := make([]string, len(inputs))
	for i, in := range inputs {
		var err error
		switch {
		case in.relative == "":
			err = errors.New("--out-dir names each output after its input, so it needs files or folders to read")
		case !archive.IsNamed(fileio.TrimCompression(in.Name)):
			targets[i], err = f.claim(in.Name, in.relative)
		}
		if err != nil {
			return nil, err
		}
	}
	return targets, nil
}

// claim returns the target of an input, unless it is another's.
func (f *outFolder) claim(name, relative string) (string, error) {
	target := filepath.Join(f.dir, nameFor(relative, f.output))
	if other, taken := f.sources[target]; taken {
		return "", fmt.Errorf("%s and %s would both be written to %s", other, name, target)
	}
	f.sources[target] = name
	return target, nil
}

// targetOf returns the target of the input at an index, or of a file in it. An archive's are placed as a folder's are.
func (w *work) targetOf(index int, file engine.Input) (string, error) {
	in := w.inputs[index]
	relative, isInside := strings.CutPrefix(file.Name, in.Name+"/")
	switch {
	case !isInside && w.targets[index] != "":
		return w.targets[index], nil
	case !isInside:
		relative = in.relative
	case !filepath.IsLocal(relative):
		return "", fmt.Errorf("%s cannot be the name of a file in %s", message.Quote(relative), w.folder.dir)
	case in.inFolder:
		relative = filepath.Join(in.relative, relative)
	}
	target, err := w.folder.claim(file.Name, relative)
	if err != nil {
		return "", err
	}
	return target, w.allowRouted(target)
}

// nameFor returns an input's name with an extension that tells the output's format, which may be its own.
func nameFor(input string, output format.Format) string {
	name := fileio.TrimCompression(input)
	old := filepath.Ext(name)
	switch {
	case slices.Contains(output.Extensions, strings.ToLower(old)):
		return name
	case old == filepath.Base(name):
		return name + output.Extension
	}
	return strings.TrimSuffix(name, old) + output.Extension
}
