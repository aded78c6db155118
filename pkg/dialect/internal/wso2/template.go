package wso2

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/format/xml"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// templateStep translates <inline>, or else <registry>.
func (l *loader) templateStep(source *stream) mapping.Step {
	step := mapping.Step{Pos: l.mapping.pos}
	switch inline, registry := l.mapping.child("inline"), l.mapping.child("registry"); {
	case len(inline.children) > 0 && l.messageType == "xml":
		step.Template = new(l.template(xmlTemplate(inline), inline.children[0].pos, source))
	case len(inline.children) > 0 || strings.TrimSpace(inline.text) != "":
		text, pos := inline.content()
		step.Template = new(l.template(text, pos, source))
	case registry.exists():
		l.fromRegistry(&step, registry, source)
	default:
		l.faults.Addf(cmp.Or(inline.pos, l.mapping.pos), `a custom mapping needs a template in <inline> or <registry>; for the default format, write customMapping="disable"`)
	}
	return step
}

func (l *loader) template(text string, pos mapping.Pos, source *stream) mapping.Template {
	if l.messageType != "text" {
		pos, text = pos.Within(text, len(text)-len(strings.TrimLeft(text, " \t\r\n"))), strings.TrimSpace(text)
	}
	if l.messageType == "json" {
		text = translate.StrictJSON(text)
	}
	return placeholders(text, pos, source)
}

func placeholders(text string, pos mapping.Pos, source *stream) mapping.Template {
	return translate.Template(text, pos, func(name string, at mapping.Pos) string { return read(attributeNamed(name, at), source) })
}

// xmlTemplate returns the elements in <inline> as markup that stands on its own.
func xmlTemplate(inline element) string {
	var out strings.Builder
	text, done := inline.pos.Source.Text, inline.children[0].pos.Offset
	var write func(e element, outermost, inNamespace bool)
	write = func(e element, outermost, inNamespace bool) {
		tag := e.startTag()
		out.WriteString(text[done:e.pos.Offset])
		done = e.pos.Offset + len(tag)
		if uri, declared := e.lookup("xmlns"); declared && uri == "" && !inNamespace {
			tag = withoutEmptyNamespace(tag) // it only kept the configuration's namespace out
		} else if declared {
			inNamespace = uri != ""
		}
		name := "<" + e.node.Name
		if out.WriteString(name); outermost {
			out.WriteString(xml.InheritedPrefixes(&e.node))
		}
		out.WriteString(tag[len(name):])
		for _, child := range e.children {
			write(child, false, inNamespace)
		}
	}
	for _, e := range inline.children {
		write(e, true, false)
	}
	last := inline.children[len(inline.children)-1]
	out.WriteString(text[done : last.pos.Offset+len(last.node.Source)])
	return unixLines(out.String())
}

func withoutEmptyNamespace(tag string) string {
	for _, attribute := range []string{`xmlns=""`, `xmlns=''`} {
		if before, after, found := strings.Cut(tag, attribute); found && strings.TrimSpace(before) != before {
			return strings.TrimSpace(before) + after
		}
	}
	return tag
}

// fromRegistry reads every template that the registry path can stand for. An
// event then only chooses among them, and so can never name another file.
func (l *loader) fromRegistry(step *mapping.Step, registry element, source *stream) {
	text, pos := registry.content()
	name := strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(text), "conf:"), "gov:"), "/")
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
	key := placeholders(name, pos.Within(text, strings.Index(text, name)), source)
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
