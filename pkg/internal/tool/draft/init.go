package draft

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/mapping"
)

// Draft is the text of a mapping.
type Draft struct {
	Text string
	// Doubts is the number of its TODO comments.
	Doubts int
}

// Copy drafts the mapping that copies every field.
func (s *Survey) Copy(ctx context.Context, output mapping.Settings) (Draft, error) {
	if s.root.count() == 0 {
		return Draft{}, s.noEvents()
	}
	lists := s.lists()
	chosen, event := s.chooseEvents(lists), s.root
	if chosen != nil {
		event = chosen.last().element()
	}
	events := s
	if s.beyond != nil && chosen != nil { // now that the events are known, they can be streamed
		events = &Survey{sample: s.beyond, options: s.options}
		events.options.Each = &mapping.Expr{Text: s.eachPath(chosen)}
		if err := events.read(ctx); err != nil {
			return Draft{}, err
		}
		event = events.root
	}
	body := events.copyOf(event, "", event.count(), 0)
	if body.key = "map"; chosen != nil && body.members != nil {
		body.members = append(body.members, s.outerFields(chosen)...)
	}
	d := s.newDocument(chosen, body, output)
	d.describeLists(s, chosen, lists)
	d.head = []string{"Drafted from " + events.origin(event.count()) + "."}
	if events.sample.Partial {
		d.head = append(d.head, todo+"the rest was not read. A field that only comes later is left out, and no text is converted, since a later value might not fit.")
	}
	return events.tryOut(ctx, d)
}

func (s *Survey) noEvents() error {
	return &engine.InputError{File: s.sample.Name(), Message: "there is no event to draft from"}
}

// copyOf returns the entry that copies a field, which there were chances to have.
func (s *Survey) copyOf(f *field, path string, chances, depth int) *entry {
	e := &entry{key: f.name}
	if f.count() < chances && f.key != value.TextKey {
		e.note("in %d of %d", f.count(), chances)
	}
	// To spell out what is sometimes absent would turn it into nulls or an empty
	// list. XML has no other way to keep the attributes of an element.
	sure := (f.count() == chances || s.format == "xml") && depth < mostLevels
	switch {
	case f.values != nil:
		e.text = placeholder(orEvent(path))
		e.note("copied whole: its keys are data")
	case sure && f.isSpeltOut():
		e.members = s.copyMembers(f, path, depth)
	case sure && f.isAll(value.List) && f.items != nil && f.items.isSpeltOut():
		e.members = append([]*entry{eachEntry(orEvent(path))}, s.copyMembers(f.items, "", depth)...)
		if pair := f.items.members; f.items.isPair() {
			e.note("as one object: pivot(%s, %s, %s)", s.whole(f, path), syntax.Literal(pair[0].name), syntax.Literal(pair[1].name))
		}
	default:
		e.text = placeholder(s.whole(f, path) + s.conversion(f, e))
		if types := slices.DeleteFunc(f.types(), func(t string) bool { return t == "null" }); len(types) > 1 {
			e.note("%s", strings.Join(types, " or "))
		} else if f.members != nil || f.isRecords() {
			e.note("copied whole")
		}
		if s.isTable() && f.count() < chances {
			e.text = placeholder("coalesce(" + path + ", null)" + s.conversion(f, new(entry)))
		}
	}
	return e
}

// isSpeltOut reports whether a map can list the field's members.
func (f *field) isSpeltOut() bool {
	return f.isAll(value.Object) && len(f.members) > 0 && f.byKey[native.EachKey] == nil
}

func (s *Survey) copyMembers(f *field, path string, depth int) []*entry {
	var entries []*entry
	for _, m := range f.members {
		entries = append(entries, s.copyOf(m, m.below(path), f.count(), depth+1))
	}
	return entries
}

// whole returns the expression for all of a field.
func (s *Survey) whole(f *field, path string) string {
	switch {
	case s.format == "xml" && f.items != nil:
		return path + "[*]"
	case s.format == "xml" && path == "" && f.scalars() > 0:
		return value.TextKey
	}
	return orEvent(path)
}

// conversion returns the function that gives a field's text its type, if that changes no value.
func (s *Survey) conversion(f *field, e *entry) string {
	fits := f.fits()
	switch {
	case !s.isAllText():
		return ""
	case f.tally[commaText] > 0 && f.tally[commaText]+f.tally[intText]+f.tally[emptyText] == f.tally[value.String]:
		e.note(`a number, given decimal: "," under input`)
		return ""
	case fits == "":
		return ""
	case s.sample.Partial:
		e.note("%s so far", fits)
		return ""
	case f.tally[emptyText] > 0:
		e.note("null where empty")
	}
	return " | " + fits
}

// outerFields returns the scalars around the events, as lines that are ready to be switched on.
func (s *Survey) outerFields(events route) []*entry {
	const most = 12
	var entries []*entry
	for _, r := range s.root.routes(func(_, m *field) bool { return m.scalars() > 0 }) {
		inList := slices.ContainsFunc(r, func(f *field) bool { return f.items != nil || f == events.last() })
		if !inList && len(entries) < most {
			e := &entry{key: r.last().name, off: true}
			if events.last().element().byKey[r.last().key] != nil || slices.ContainsFunc(entries, func(other *entry) bool { return other.key == e.key }) {
				e.key = "root_" + strings.ReplaceAll(strings.Join(r.names(), "_"), "@", "")
			}
			e.text = placeholder(r.below("$root") + s.conversion(r.last(), e))
			entries = append(entries, e)
		}
	}
	if len(entries) > 0 {
		entries[0].above = []string{"Outside the events:"}
	}
	return entries
}

// document is a mapping file.
type document struct {
	head                      []string
	input, each, body, output *entry
}

func (s *Survey) newDocument(events route, body *entry, output mapping.Settings) *document {
	input := s.options.Input
	if _, given := input.Get("format"); !given && !s.sample.HasOwnFormat() {
		input = append(mapping.Settings{{Key: "format", Value: s.format}}, input...)
	}
	d := &document{input: section("input", input), each: new(entry), body: body, output: section("output", output)}
	for _, e := range d.input.members {
		if e.key == "skip" && s.titles > 0 {
			title, _, _ := strings.Cut(s.sample.Text(), "\n")
			e.note("a title: %s", message.Quote(strings.TrimSpace(title)))
		}
	}
	if _, given := input.Get("header"); !given && s.headerIsData() {
		e := &entry{key: "header", text: "false", off: true}
		d.input.members = append(d.input.members, e)
		e.doubt("the first row looks like data; if so, draft again with -I header=false")
	}
	if path := s.eachPath(events); path != "" {
		d.each.key, d.each.text = "each", scalar(path)
	}
	return d
}

// describeLists names the lists that were not chosen for the events.
func (d *document) describeLists(s *Survey, chosen route, lists []route) {
	const most = 6
	var lines []string
	for _, r := range lists {
		if !slices.Equal(r, chosen) && r.last().items != nil && len(lines) < most {
			line := "  " + s.eachPath(r)
			if !s.sample.Partial {
				line += " (" + message.Counted(r.last().items.count(), "item") + ")"
			}
			lines = append(lines, line)
		}
	}
	switch {
	case lines == nil:
	case chosen == nil:
		d.each.above = append([]string{"For an event from each item of a list, draft again with --each and its path:"}, lines...)
	default:
		d.each.above = append([]string{"For the items of another list, draft again with --each and its path:"}, lines...)
	}
}

// run converts the sample by a document, or only the events for which where is true.
func (s *Survey) run(ctx context.Context, d *document, where string, out io.Writer) (sample.Outcome, error) {
	// Messages give no line for a name with a dash, and the head has yet to grow.
	m, err := native.Parse(&mapping.Source{Name: "-draft", Text: d.draft().Text}, "")
	if err != nil {
		return sample.Outcome{}, err
	}
	if where != "" {
		m.Steps[0].Where = &mapping.Expr{Text: where}
	}
	program, err := engine.Compile([]*mapping.Mapping{m}, engine.Options{MaxEventSize: s.options.MaxEventSize})
	if err != nil {
		return sample.Outcome{}, err
	}
	return s.sample.Run(ctx, program, out)
}

// tryOut runs a document on the sample, and adds to its head what goes wrong.
func (s *Survey) tryOut(ctx context.Context, d *document) (Draft, error) {
	if s.beyond != nil && (d.each.key == "" || d.body.readsGrandparent()) {
		d.head = append(d.head, todo+"this holds the whole document in memory, so a large one needs --max-event-size.")
	}
	outcome, err := s.run(ctx, d, "", io.Discard)
	if problem := outcome.Problem(); problem != nil {
		lead := "the input cannot be read to its end"
		if outcome.Failure == nil {
			lead = fmt.Sprintf("this rejects %d of %s", outcome.Rejected, message.Counted(outcome.Rejected+outcome.Written, "event"))
		}
		d.head = append(d.head, todo+lead+": "+strings.TrimSuffix(problem.Error(), " (-draft)"))
	}
	return d.draft(), err
}
