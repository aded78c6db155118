package wso2

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// fromRegistry reads every template that the registry path can stand for. An
// event then only chooses among them, and so can never name another file.
func (l *loader) fromRegistry(step *mapping.Step, registry element, source *stream) {
	text, pos := registry.content()
	name := registryPath(text)
	dir := cmp.Or(l.Registry, l.Dir)
	if !fs.ValidPath(name) {
		l.faults.Addf(pos, "%s is not a path inside the registry", message.Quote(strings.TrimSpace(text)))
		return
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		l.faults.Addf(pos, "the registry %s: %v", dir, fileio.Cause(err))
		return
	}
	defer root.Close() //nolint:errcheck // it was only read
	load := func(name string) (template mapping.Template) {
		file := &mapping.Source{Name: filepath.Join(dir, name)}
		l.m.Files = append(l.m.Files, file.Name)
		opened, err := root.Open(name)
		if err == nil {
			defer opened.Close()
			file.Text, err = fileio.ReadAllText(opened)
		}
		if err != nil {
			l.faults.Addf(pos, "%s: %v; --registry names the folder of templates", file.Name, fileio.Cause(err))
		}
		return l.template(file.Text, file.At(0), source)
	}
	key := l.placeholders(name, pos.Within(text, strings.Index(text, name)), source)
	if len(key.Parts) == 1 && key.Parts[0].Expr == nil {
		step.Template = new(load(name))
		return
	}
	step.Choice = &mapping.Choice{Key: key}
	matches, _ := fs.Glob(root.FS(), globFor(key)) // the pattern is well-formed
	for _, match := range matches {
		if info, err := root.Stat(match); err == nil && info.Mode().IsRegular() {
			step.Choice.Cases = append(step.Choice.Cases, mapping.Case{Name: match, Template: load(match)})
		}
	}
	if len(step.Choice.Cases) == 0 {
		l.m.Warnings.Addf(pos, "no file in %s fits this path; --registry names the folder of templates", dir)
	}
}

// registryPath returns a path without the partition of the registry that it begins with.
func registryPath(text string) string {
	path := strings.TrimPrefix(strings.TrimSpace(text), "conf:")
	path = strings.TrimPrefix(path, "gov:")
	return strings.TrimLeft(path, "/")
}

// globFor returns the pattern of the file names that a path with placeholders can stand for.
func globFor(path mapping.Template) string {
	var pattern strings.Builder
	escaper := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
	for _, part := range path.Parts {
		if part.Expr != nil {
			pattern.WriteByte('*')
		}
		pattern.WriteString(escaper.Replace(part.Literal))
	}
	return pattern.String()
}
