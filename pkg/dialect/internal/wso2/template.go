package wso2

import (
	"cmp"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/format/xml"
	"github.com/evmap/evmap/pkg/mapping"
)

// defaultHint ends the message about a custom mapping that says nothing.
const defaultHint = `; for the default format, write customMapping="disable"`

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
		const fault = "a custom mapping needs a template in <inline> or <registry>" + defaultHint
		l.faults.Addf(cmp.Or(inline.pos, l.mapping.pos), fault)
	}
	return step
}

func (l *loader) template(text string, pos mapping.Pos, source *stream) mapping.Template {
	if l.messageType != "text" {
		indent := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
		pos = pos.Within(text, indent)
		text = strings.TrimSpace(text)
	}
	l.checkTemplate(text, pos)
	if l.messageType == "json" {
		text = translate.StrictJSON(text)
	}
	return l.placeholders(text, pos, source)
}

func (l *loader) placeholders(text string, pos mapping.Pos, source *stream) mapping.Template {
	return translate.Template(text, pos, func(name string, at mapping.Pos) string {
		if l.messageType == "xml" {
			name = translate.WithoutEntities(name)
		}
		found, kind := resolve(name, at, source)
		return kind.Convert(found)
	})
}

// xmlTemplate returns the elements in <inline> as markup that stands on its own.
func xmlTemplate(inline element) string {
	var out strings.Builder
	text := inline.pos.Source.Text
	done := inline.children[0].pos.Offset // all text before it is in out, or is no part of the template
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
		out.WriteString(name)
		if outermost {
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
