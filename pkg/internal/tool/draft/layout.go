package draft

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/csv"
	"github.com/evmap/evmap/pkg/internal/format/xml"
	"github.com/evmap/evmap/pkg/mapping"
)

// layout is a place in an example where its events could be, with the output section that puts them there.
type layout struct {
	events   route
	settings mapping.Settings
	envelope bool // data of the example is copied into before or after
}

func (l *layout) set(key, text string) {
	l.settings = append(l.settings, mapping.Setting{Key: key, Value: text})
}

// setLines sets before or after.
func (l *layout) setLines(key, text string) {
	if text = strings.Trim(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), " \t"), "\n"); strings.Contains(text, "\n") || strings.Contains(text, `"`) {
		text += "\n"
	}
	if text != "" {
		l.set(key, text)
	}
}

// setIndent takes the indent from the first line of text that has one.
func (l *layout) setIndent(text string) {
	const widest, forTab = 16, 2
	for line := range strings.Lines(text) {
		if content := strings.TrimLeft(line, " \t"); content != line && strings.TrimSpace(content) != "" {
			width := min(len(line)-len(content), widest)
			if line[0] == '\t' {
				width = forTab
			}
			l.set("indent", strconv.Itoa(width))
			return
		}
	}
}

func (e *Example) newLayout(events route) layout {
	l := layout{events: events}
	l.set("format", e.format)
	if line, _, _ := strings.Cut(e.sample.Text(), "\n"); strings.HasSuffix(line, "\r") {
		l.set("crlf", "true")
	}
	return l
}

// places returns where in its one document the example could have its events.
func (e *Example) places(wanted func(*field) bool) []route {
	const most = 6
	if len(e.events) != 1 {
		return nil
	}
	found := slices.DeleteFunc(e.root.routes(func(_, m *field) bool { return wanted(m) }), func(r route) bool {
		return slices.ContainsFunc(r[:len(r)-1], func(f *field) bool { return f.items != nil })
	})
	slices.SortStableFunc(found, func(a, b route) int { return b.last().longest - a.last().longest })
	return found[:min(len(found), most)]
}

func (e *Example) describeJSON() {
	e.typed = true
	text := strings.TrimSpace(e.sample.Text())
	describe := func(events route, list string) layout {
		l := e.newLayout(events)
		first := gjson.Parse(list)
		if first.IsArray() && gjson.Valid(list) {
			l.set("array", "true")
			first = first.Get("0")
		}
		if line, _, _ := strings.Cut(first.Raw, "\n"); !gjson.Valid(line) || len(first.Raw) < len(list) && strings.Contains(list, "\n") && strings.Contains(line, `": `) {
			l.setIndent(text)
		}
		if e.root.omitsNull() {
			l.set("omit-null", "true")
		}
		return l
	}
	e.layouts = []layout{describe(nil, text)}
	for _, r := range e.places((*field).isRecords) {
		var names []string
		for _, f := range r {
			names = append(names, gjson.Escape(f.key))
		}
		if list := gjson.Get(text, strings.Join(names, ".")); list.Index > 0 && text[0] == '{' {
			l := describe(r, list.Raw)
			l.envelope = e.root.size() > r.last().size()
			l.setLines("before", text[:list.Index])
			l.setLines("after", text[list.Index+len(list.Raw):])
			e.layouts = append(e.layouts, l)
		}
	}
}

// omitsNull reports whether some objects lack a key that others have, and none has null.
func (f *field) omitsNull() bool {
	gaps := f.routes(func(holder, m *field) bool { return m.count() < holder.tally[value.Object] })
	nulls := f.routes(func(_, m *field) bool { return m.tally[value.Null] > 0 })
	return gaps != nil && nulls == nil
}

func (e *Example) describeXML(ctx context.Context) error {
	if err := e.readDocuments(ctx); err != nil {
		return err
	}
	text := e.sample.Text()
	// The root is the event, unless something inside it explains as much.
	whole := e.newLayout(nil)
	start := regexp.MustCompile(`^(?s:\s|<\?.*?\?>|<!--.*?-->|<![^>]*>)*<([^\s/>]+)`).FindStringSubmatchIndex(text)
	if start == nil {
		return e.noEvents()
	}
	whole.setProlog(text[:start[2]-1])
	whole.set("wrap", "false")
	whole.set("item", text[start[2]:start[3]])
	whole.setIndent(text[start[2]:])

	if root, err := new(xml.Parser).Parse(new(value.Arena), text); err == nil {
		for _, r := range e.places(func(f *field) bool { return f.items != nil || f.members != nil }) {
			// What is not repeated is only an event if nothing stands beside it.
			if inner := r.last(); inner.items != nil || e.root.isOnlyWrapping(r) {
				e.layouts = append(e.layouts, e.xmlLayout(r, root.Node()))
			}
		}
	}
	e.layouts = append(e.layouts, whole)
	return nil
}

// isOnlyWrapping reports whether each element on a route is the only child of the one before, or a SOAP body.
func (f *field) isOnlyWrapping(r route) bool {
	for _, step := range r {
		if step.name != "Body" && slices.ContainsFunc(f.members, func(m *field) bool { return m != step && !isAttributeOrText(m.key) }) {
			return false
		}
		f = step
	}
	return r.last().name != "Body"
}

// setProlog sets what stands ahead of the root element.
func (l *layout) setProlog(text string) {
	l.setEncoding(text)
	if strings.TrimSpace(text) == `<?xml version="1.0" encoding="UTF-8"?>` {
		l.set("declaration", "true")
	} else {
		l.setLines("before", text)
	}
}

func (l *layout) setEncoding(prolog string) {
	if found := regexp.MustCompile(`^<\?xml[^>]*encoding=["']([^"']+)`).FindStringSubmatch(prolog); found != nil && !strings.EqualFold(found[1], "utf-8") {
		l.set("encoding", strings.ToLower(found[1]))
	}
}

func (e *Example) xmlLayout(events route, root *value.Node) layout {
	named := []*value.Node{root}
	for _, f := range events {
		children := named[0].Members
		named = nil
		for _, child := range children {
			if isElement(child) && child.Key == f.key {
				named = append(named, child.Value.Node())
			}
		}
	}
	l, text, first, last := e.newLayout(events), e.sample.Text(), named[0], named[len(named)-1]
	if len(events) == 1 && len(e.root.members) == 1 {
		start, _ := value.Offset(text, root.Source)
		l.setProlog(text[:start])
		l.set("root", root.Name)
	} else {
		start, _ := value.Offset(text, first.Source)
		end, _ := value.Offset(text, last.Source)
		l.envelope = true
		l.setEncoding(text)
		l.setLines("before", text[:start])
		l.setLines("after", text[end+len(last.Source):])
		l.set("wrap", "false")
	}
	l.set("item", first.Name)
	if !slices.ContainsFunc(first.Members, isElement) || strings.Contains(first.Source, "\n") {
		l.setIndent(root.Source)
	}
	return l
}

func isElement(child value.Member) bool { return child.Value.Kind() == value.Element }

func (e *Example) describeCSV(ctx context.Context, input *Survey) {
	l := e.newLayout(nil)
	lines := slices.Collect(strings.Lines(e.sample.Text()))
	above := e.titles
	if len(lines) > above && csv.IsSepLine(strings.TrimRight(lines[above], "\r\n")) {
		above++
	}
	l.setLines("before", strings.Join(lines[:above], ""))
	first, delimiter := "", "\t"
	if len(lines) > above && e.format == "csv" {
		first = lines[above]
		if delimiter = likeliest(first, ",", ";", "\t", "|"); delimiter != "," {
			l.set("delimiter", strings.Replace(delimiter, "\t", "tab", 1))
		}
	}
	e.layouts = []layout{l}
	if _, given := e.options.Input.Get("header"); !given {
		// A reader finds the blanks after delimiters in the header.
		padded := strings.Contains(first, delimiter) && strings.Count(first, delimiter) == strings.Count(first, delimiter+" ")
		headless := e.variant(ctx, mapping.Setting{Key: "header", Value: "false"}, padded)
		if headless == nil {
			return
		}
		if e.headerIsData() || input.hasValuesNotNames(headless.firstRow(ctx)) {
			*e = *headless
		} else if e.header == nil {
			e.headless = append(e.headless, headless)
		}
		if len(headless.root.members) == 1 && strings.Contains(first, " ") {
			if spaced := headless.variant(ctx, mapping.Setting{Key: "delimiter", Value: "space"}, false); spaced != nil {
				e.headless = append(e.headless, spaced)
			}
		}
	}
	if e.header != nil && len(e.events) == 0 {
		e.root.tally[value.Object] = 1
		for _, name := range e.header {
			e.root.member(name, nil).tally[value.Null] = 1
		}
	}
}

// variant returns a CSV example as it is read and written under one more setting, or nil if it cannot be.
func (e *Example) variant(ctx context.Context, setting mapping.Setting, trim bool) *Example {
	survey, err := e.with(ctx, setting.Key, setting.Value)
	if err == nil && trim {
		survey, err = survey.with(ctx, "trim", "true")
	}
	if err != nil || survey.Outcome.Problem() != nil {
		return nil
	}
	return &Example{Survey: survey, name: e.name, layouts: []layout{{settings: append(slices.Clip(e.layouts[0].settings), setting)}}}
}

// hasValuesNotNames reports whether more of some texts are values of the survey than names of its fields.
func (s *Survey) hasValuesNotNames(texts []string) bool {
	names, values := map[string]bool{}, map[string]bool{}
	for _, r := range s.root.routes(func(_, _ *field) bool { return true }) {
		names[fold(r.last().name)] = true
	}
	var arena value.Arena
	for _, event := range s.events {
		arena.Reset()
		walker{Arena: &arena}.eachWord(event, func(word string) {
			if word != "" && slices.Contains(texts, word) {
				values[word] = true
			}
		})
	}
	return len(values) > len(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !names[fold(text)] })) && 2*len(values) >= len(texts)
}

// likeliest returns the first of the marks that a line has most of outside double quotes.
func likeliest(line string, marks ...string) string {
	bare := regexp.MustCompile(`"[^"]*"`).ReplaceAllString(line, "")
	return slices.MaxFunc(marks, func(a, b string) int { return strings.Count(bare, a) - strings.Count(bare, b) })
}

func (e *Example) describeKV(ctx context.Context) (err error) {
	l, text := e.newLayout(nil), e.sample.Text()
	line, _, _ := strings.Cut(text, "\n")
	assign := "="
	if at := strings.IndexAny(line, "=:"); at >= 0 {
		assign = line[at : at+1]
	}
	suffixed := regexp.MustCompile(`([\w.]+):\s*-?[\d.]+([fL])\b`).FindAllStringSubmatch(line, -1)
	if e.typed = assign == ":" && (suffixed != nil || regexp.MustCompile(`:\s*'`).MatchString(line)); e.typed {
		l.set("style", "typed")
		e.types = map[string]string{}
		for _, found := range suffixed {
			e.types[found[1]] = map[string]string{"f": "float", "L": "int"}[found[2]]
		}
		e.Survey, err = e.with(ctx, "infer", "true")
	} else if assign != "=" {
		l.set("assign", assign)
	}
	if len(e.root.members) > 1 {
		if found := regexp.MustCompile(`([,;|&\t] ?)` + regexp.QuoteMeta(e.root.members[1].key+assign)).FindStringSubmatch(line); found != nil {
			l.set("delimiter", found[1])
		}
	}
	e.layouts = []layout{l}
	return err
}
