// Package yaml reads and writes YAML documents.
//
// The library parses. This package finds by their lines the pieces that it can
// be given one at a time, and turns its nodes into values.
package yaml

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
)

// Format returns the format's row of the table.
func Format() format.Format {
	return format.Format{
		Name:       "yaml",
		Extensions: []string{".yaml", ".yml"},
		Extension:  ".yaml",

		Detect:    detect,
		NewReader: newReader,

		NewWriter: newWriter,
		Appending: format.AppendsAsItIs,
	}
}

// detect leaves a first line such as "name: value" to the key-value format.
func detect(head format.Head) format.Evidence {
	marker, rest, _ := strings.Cut(head.Line, " ")
	rest = strings.TrimSpace(rest)
	switch marker {
	case "%YAML":
		return format.Stated
	case "---":
		return format.Stated.If(rest == "" || strings.Contains("#!&{[", rest[:1]))
	case "-":
		key, _, _ := strings.Cut(rest, " ")
		return format.Likely.If(strings.HasSuffix(key, ":") || strings.HasPrefix(key, "{"))
	}
	return format.NoEvidence
}
