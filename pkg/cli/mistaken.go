package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/mapping"
)

const mappingHint = "%s looks like a mapping; write -m %[1]s, or name its format with --from"

// checkInputNames refuses a mapping that was given without its -m, beside the events that it is for.
func (c *conversion) checkInputNames(w *work, args []string) error {
	if len(c.files) > 0 || w.program.InputOptions().Has("format") {
		return nil
	}
	hasPipedInput := isPipe(c.streams.In) || regularFile(c.streams.In) != nil
	if len(args) == 1 && !hasPipedInput {
		return nil
	}
	at := slices.IndexFunc(args, isMappingFile)
	switch {
	case at < 0:
		return nil
	case len(args) > 1:
		return fmt.Errorf(mappingHint, args[at])
	}
	// A script's own standard input may be a pipe that is not meant for evmap.
	w.warnings = append(w.warnings, fmt.Sprintf(mappingHint, args[at]))
	return nil
}

func isPipe(stream any) bool {
	file, ok := stream.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&fs.ModeNamedPipe != 0
}

// isMappingFile reports whether a file is named as YAML, and is a valid mapping.
func isMappingFile(name string) bool {
	const largest = 1 << 20
	if extension := strings.ToLower(filepath.Ext(name)); extension != ".yaml" && extension != ".yml" {
		return false
	}
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return false
	}
	text, err := fileio.ReadText(name)
	if err != nil || !hasMappingKey(text) {
		return false
	}
	_, err = native.Parse(&mapping.Source{Name: name, Text: text}, filepath.Dir(name))
	return err == nil
}

// hasMappingKey reports whether a line of text begins with a key by which a mapping does something.
// That spares most data from being parsed twice.
func hasMappingKey(text string) bool {
	keys := slices.Concat(native.FileKeys(), native.StepKeys())
	for line := range strings.Lines(text) {
		name, _, _ := strings.Cut(line, ":")
		name = strings.Trim(name, `{"' `)
		if name != "id" && slices.ContainsFunc(keys, func(key native.Key) bool { return key.Name == name }) {
			return true
		}
	}
	return false
}
