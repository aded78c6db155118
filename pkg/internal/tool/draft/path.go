package draft

import (
	"cmp"
	"slices"

	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// path leads to a value from the event. It is kept as steps, so that nothing has to be found in its text.
type path []step

// step is a member, or else what stands in brackets after a list.
type step struct {
	member   *field
	brackets string
}

func (p path) to(member *field) path { return append(slices.Clip(p), step{member: member}) }

func (p path) into(brackets string) path { return append(slices.Clip(p), step{brackets: brackets}) }

// below returns the text of the path after that of another, where "" is the event.
func (p path) below(text string) string {
	for _, s := range p {
		if s.member != nil {
			text = s.member.below(text)
		} else {
			text = orEvent(text) + "[" + s.brackets + "]"
		}
	}
	return text
}

// cutRoute returns the rest of a path that begins with a route.
func (p path) cutRoute(r route) (rest path, ok bool) {
	if len(p) < len(r) || !slices.EqualFunc(p[:len(r)], r, func(s step, f *field) bool { return s.member == f }) {
		return nil, false
	}
	return p[len(r):], true
}

// isWithin reports whether the path leads to the end of a route, or to a member of what is there.
func (p path) isWithin(r route) bool {
	rest, ok := p.cutRoute(r)
	return ok && (len(rest) == 0 || rest[0].member != nil)
}

// needsXPath reports whether the path is written as a call of xpath.
func (p path) needsXPath() bool {
	return slices.ContainsFunc(p, func(s step) bool { return s.member != nil && s.member.needsXPath() })
}

// needsXPath reports whether only xpath tells the field from a sibling. It would give only the first of a list.
func (f *field) needsXPath() bool { return f.shadowed && !f.hasItems() }

// below returns the path of a member under its holder's path, where "" is the event.
func (f *field) below(holder string) string {
	switch {
	case f.needsXPath() && holder == "":
		return "xpath(" + syntax.Literal(f.key) + ")"
	case f.needsXPath():
		return "xpath(" + holder + ", " + syntax.Literal(f.key) + ")"
	}
	name := syntax.Key(f.name)
	if f.shadowed {
		name += "[xpath('name()') == " + syntax.Literal(f.key) + "]"
	}
	if holder == "" {
		return name
	}
	return holder + "." + name
}

// orEvent returns a path that can be written, or be followed by brackets.
func orEvent(text string) string { return cmp.Or(text, "$") }
