package yamledit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// drawn is a value that the test has written out, with the lines that it and its key take.
type drawn struct {
	key         string
	value       Value
	members     []*drawn
	isFlow      bool
	first, last int
}

// writer draws a document in any mix of styles.
type writer struct {
	*rapid.T
	out strings.Builder
}

func (w *writer) line() int                { return strings.Count(w.out.String(), "\n") }
func (w *writer) put(text string)          { w.out.WriteString(text) }
func (w *writer) pick(of ...string) string { return rapid.SampledFrom(of).Draw(w.T, "text") }
func (w *writer) upTo(n int) int           { return rapid.IntRange(0, n).Draw(w.T, "number") }

func (w *writer) endLine() { w.put(w.pick("\n", "\n", " # note: {a}\n", "\n\n", "\n# remark\n")) }

func (w *writer) scalar(d *drawn, indent string, inFlow bool) {
	type spelt struct {
		text  string
		value Value
	}
	choices := []spelt{
		{"word", String("word")},
		{"två ord", String("två ord")},
		{"12.50", Bare("12.50")},
		{"~", Null()},
		{`"{{ a }} \" # b"`, String(`{{ a }} " # b`)},
		{`'it''s, ]'`, String("it's, ]")},
		{"\"one\n" + indent + "  two\"", String("one two")},
		{"one\n" + indent + "  two", String("one two")},
		{"{}", Object()},
		{"[]", List()},
	}
	if !inFlow {
		choices = append(choices,
			spelt{"", Null()},
			spelt{"|\n" + indent + "  a: b\n\n" + indent + "  # c", String("a: b\n\n# c\n")},
			spelt{">- # c\n" + indent + "  a\n" + indent + "  b", String("a b")})
	}
	chosen := rapid.SampledFrom(choices).Draw(w.T, "scalar")
	w.put(chosen.text)
	d.value = chosen.value
	d.last = w.line()
	switch {
	case inFlow:
	case strings.IndexAny(chosen.text, "|>") == 0:
		w.put("\n")
	default:
		w.endLine()
	}
}

// member begins the next member of a collection, up to its colon.
func (w *writer) member(holder *drawn) *drawn {
	m := &drawn{key: strconv.Itoa(len(holder.members)), first: w.line()}
	holder.members = append(holder.members, m)
	if holder.value.Kind == ObjectKind {
		m.key = w.pick("k", "é", "a b") + m.key
		w.put(fmt.Sprintf(w.pick("%s:", `"%s":`, "'%s' :"), m.key))
	}
	return m
}

func (d *drawn) adopt(m *drawn) {
	member := Member{Value: m.value}
	if d.value.Kind == ObjectKind {
		member.Key = m.key
	}
	d.value.Members = append(d.value.Members, member)
	d.last = m.last
}

func (w *writer) flow(d *drawn, kind Kind, indent string, depth int) {
	d.value.Kind = kind
	d.isFlow = true
	brackets := map[Kind]string{ObjectKind: "{}", ListKind: "[]"}[kind]
	gap := w.pick("", " ", "\n"+indent+"  ", " # c\n"+indent+"  ")
	w.put(brackets[:1])
	for i := range 1 + w.upTo(2) {
		w.put(strings.Repeat(",", min(i, 1)) + gap)
		m := w.member(d)
		if kind == ObjectKind {
			w.put(" ")
		}
		if depth > 0 && w.upTo(2) == 0 {
			w.flow(m, w.kind(), indent+"  ", depth-1)
		} else {
			w.scalar(m, indent+"  ", true)
		}
		d.adopt(m)
	}
	w.put(w.pick("", "", ",") + gap + brackets[1:])
	d.last = w.line()
}

func (w *writer) kind() Kind {
	return rapid.SampledFrom([]Kind{ObjectKind, ObjectKind, ListKind}).Draw(w.T, "kind")
}

// block writes a collection whose first line has been indented.
func (w *writer) block(d *drawn, kind Kind, indent string, depth int) {
	d.value.Kind = kind
	for i := range 1 + w.upTo(2) {
		w.put(strings.Repeat(indent, min(i, 1)))
		m := w.member(d)
		if kind == ListKind {
			w.put("-")
		}
		switch style := w.upTo(3); {
		case depth == 0 || style < 2:
			w.put(" ")
			w.scalar(m, indent, false)
		case style == 2:
			w.put(" ")
			w.flow(m, w.kind(), indent, depth-1)
			w.endLine()
		case kind == ListKind:
			w.put(" ")
			w.block(m, w.kind(), indent+"  ", depth-1)
		default:
			inner := indent + w.pick("  ", "    ")
			w.endLine()
			w.put(inner)
			w.block(m, w.kind(), inner, depth-1)
		}
		d.adopt(m)
	}
}

func drawDocument(t *rapid.T) (string, *drawn) {
	w := &writer{T: t}
	root := new(drawn)
	w.put(w.pick("", "# head\n\n", "---\n"))
	if w.upTo(3) == 0 {
		w.flow(root, ObjectKind, "", 2)
		w.put("\n")
	} else {
		w.block(root, ObjectKind, "", 3)
	}
	return strings.ReplaceAll(w.out.String(), "\n", w.pick("\n", "\r\n")), root
}

func drawValue(t *rapid.T, depth int) Value {
	text := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"{{ a }}", "true", "1e3", "a: b", "a, b", "x[0]"}))
	switch kind := rapid.IntRange(0, 1+2*min(depth, 1)).Draw(t, "kind"); Kind(kind) {
	case BareKind:
		return Bare(rapid.SampledFrom([]string{"null", "true", "-1.50"}).Draw(t, "bare"))
	case StringKind:
		return String(text.Draw(t, "string"))
	case ListKind:
		return List(drawValue(t, depth-1), drawValue(t, depth-1))
	}
	return Object(Member{"k" + text.Draw(t, "key"), drawValue(t, depth-1)}, Member{"z", drawValue(t, depth-1)})
}

// trial is an edit, with the members that it should leave in the holder and the lines that it may change.
type trial struct {
	edit        edit
	members     []Member
	first, last int
}

func drawTrial(t *rapid.T, holder *drawn, path Path) trial {
	at := rapid.IntRange(0, len(holder.members)-1).Draw(t, "member")
	m := holder.members[at]
	own := path.To(m.key)
	tr := trial{members: slices.Clone(holder.value.Members), first: m.first, last: m.last}
	previous := holder.members[max(at-1, 0)]
	v := drawValue(t, 2)
	isObject := holder.value.Kind == ObjectKind
	switch kind := rapid.SampledFrom([]string{"set", "add", "remove", "rename", "swap"}).Draw(t, "edit"); {
	case kind == "add" && isObject:
		tr.edit = func(d *Document) (Splice, error) { return d.SetBefore(path.To("new"), v, []string{m.key}) }
		tr.members = slices.Insert(tr.members, at, Member{"new", v})
		tr.last = m.first
	case kind == "add":
		tr.edit = func(d *Document) (Splice, error) { return d.Set(path.To("-"), v) }
		tr.members = append(tr.members, Member{Value: v})
		tr.first = holder.members[len(holder.members)-1].last
		tr.last = tr.first
	case kind == "remove":
		tr.edit = func(d *Document) (Splice, error) { return d.Remove(own) }
		tr.members = slices.Delete(tr.members, at, at+1)
		tr.widenForRemoval(holder, at)
	case kind == "rename" && isObject:
		tr.edit = func(d *Document) (Splice, error) { return d.Rename(own, "# "+v.Text) }
		tr.members[at].Key = "# " + v.Text
		tr.last = m.first
	case kind == "swap":
		tr.edit = func(d *Document) (Splice, error) { return d.Swap(own, previous.key) }
		slices.Reverse(tr.members[max(at-1, 0) : at+1])
		tr.first = previous.first
	default:
		tr.edit = func(d *Document) (Splice, error) { return d.Set(own, v) }
		tr.members[at].Value = v
	}
	return tr
}

// widenForRemoval adds the line of a comma that goes, of a key whose value becomes {}, or of what moves up to a dash.
func (tr *trial) widenForRemoval(holder *drawn, at int) {
	switch isLast := at == len(holder.members)-1; {
	case holder.isFlow && isLast && at > 0:
		tr.first = holder.members[at-1].last
	case !holder.isFlow && len(holder.members) == 1:
		tr.first = holder.first
	case !holder.isFlow && at == 0 && holder.first == tr.first:
		tr.last++
	}
}

// keepsOtherLines reports whether the lines outside first to last are all there, in their order.
func keepsOtherLines(before, after string, first, last int) bool {
	left := slices.Collect(strings.Lines(after))
	lines := slices.Collect(strings.Lines(before))
	for _, line := range slices.Delete(lines, first, min(last+1, len(lines))) {
		at := slices.Index(left, line)
		if at < 0 {
			return false
		}
		left = left[at+1:]
	}
	return true
}

func TestAnEditMeansWhatItAsksAndTouchesNothingElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, root := drawDocument(t)
		holder, path := root, Path{}
		for rapid.Bool().Draw(t, "deeper") {
			if m := rapid.SampledFrom(holder.members).Draw(t, "way"); m.members != nil {
				holder, path = m, path.To(m.key)
			}
		}
		tr := drawTrial(t, holder, path)
		splice, err := tr.edit(mustParse(t, text))
		if err != nil {
			t.Fatalf("%v, at %q in:\n%s", err, path, text)
		}
		after := splice.Apply(text)

		want := root.value.changed(path, func(v *Value) { v.Members = tr.members })
		got, _ := mustParse(t, after).Value(nil)
		if isEmptied := got.IsNull() && len(want.Members) == 0; !got.Equal(want) && !isEmptied {
			t.Errorf("the result means %v, want %v", got, want)
		}
		if !keepsOtherLines(text, after, tr.first, tr.last) {
			t.Errorf("more than lines %d to %d changed:\n%s\n----\n%s", tr.first, tr.last, text, after)
		}
		if strings.Contains(text, "\r") && strings.Count(after, "\n") != strings.Count(after, "\r\n") {
			t.Errorf("a line of %q lacks its CR", after)
		}
		if undone := splice.Undo().Apply(after); undone != text {
			t.Errorf("undo gives %q, want %q", undone, text)
		}
	})
}

func TestBetweenTurnsOneTextIntoTheOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.StringOf(rapid.RuneFrom([]rune("abéè€\n")))
		before, after := texts.Draw(t, "before"), texts.Draw(t, "after")
		splice := Between(before, after)
		if splice.Apply(before) != after || splice.Undo().Apply(after) != before {
			t.Errorf("%+v", splice)
		}
	})
}
