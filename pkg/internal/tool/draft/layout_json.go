package draft

import (
	"strings"

	"github.com/tidwall/gjson"
)

func (e *Example) describeJSON() {
	e.typed = true
	text := strings.TrimSpace(e.sample.Text())
	e.layouts = []layout{e.jsonLayout(nil, text, text)}
	for _, r := range e.places((*field).isRecords) {
		list := gjson.Get(text, gjsonPath(r))
		if list.Index <= 0 || text[0] != '{' {
			continue
		}
		l := e.jsonLayout(r, list.Raw, text)
		l.envelope = e.root.size() > r.last().size()
		l.setLines("before", text[:list.Index])
		l.setLines("after", text[list.Index+len(list.Raw):])
		e.layouts = append(e.layouts, l)
	}
}

func gjsonPath(r route) string {
	var names []string
	for _, f := range r {
		names = append(names, gjson.Escape(f.key))
	}
	return strings.Join(names, ".")
}

// jsonLayout returns the layout of the events in list, which is a part of text or all of it.
func (e *Example) jsonLayout(events route, list, text string) layout {
	l := e.newLayout(events)
	first := gjson.Parse(list)
	if first.IsArray() && gjson.Valid(list) {
		l.set("array", "true")
		first = first.Get("0")
	}
	line := firstLine(first.Raw)
	spansLines := !gjson.Valid(line)
	isLineOfList := len(first.Raw) < len(list) && strings.Contains(list, "\n")
	if spansLines || isLineOfList && strings.Contains(line, `": `) {
		l.setIndent(text)
	}
	if e.root.omitsNull() {
		l.set("omit-null", "true")
	}
	return l
}

// omitsNull reports whether some objects lack a key that others have, and none has null.
func (f *field) omitsNull() bool {
	gaps := f.routes(func(holder, m *field) bool { return m.count() < holder.objects })
	nulls := f.routes(func(_, m *field) bool { return m.nulls > 0 })
	return gaps != nil && nulls == nil
}
