package expr

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/mapping"
)

var errConcealed = errors.New("fails on a value that is masked, so the reason is not shown")

// Concealer returns a function that replaces the frame's failure if that quotes a field which is yet to be masked.
// It needs the whole event.
func (c *Compiler) Concealer(names []mapping.Expr) func() {
	m := newMasker(c.Frame, names)
	return func() {
		failure, ok := errors.AsType[*FieldError](m.Err)
		if !ok {
			return
		}
		reason := strings.ToLower(failure.Err.Error())
		isQuoted := func(v value.Value) bool { return m.isQuotedIn(reason, v, false) }
		if isQuoted(m.Event) || slices.ContainsFunc(m.Ancestors, isQuoted) || isQuoted(m.Group) {
			failure.Err = errConcealed
		}
	}
}

// isQuotedIn reports whether a reason shows any masked part of v.
func (m *masker) isQuotedIn(reason string, v value.Value, isMasked bool) bool {
	v = m.Arena.AsData(v)
	if v.Kind() <= value.String {
		return isMasked && !v.IsNull() && showsStartOf(reason, m.Arena.Text(v))
	}
	return slices.ContainsFunc(m.Arena.Members(v), func(field value.Member) bool {
		hasName := field.Key != "" && m.matches(field.Key)
		isInObject := hasName && strings.Contains(reason, strings.ToLower(field.Key)+`":`)
		return isInObject || m.isQuotedIn(reason, field.Value, isMasked || hasName)
	})
}

// showsStartOf allows for a text that has been shortened, trimmed, escaped, or put in another case.
func showsStartOf(reason, text string) bool {
	const enough = 12
	runes := []rune(strings.ToLower(strings.TrimSpace(text)))
	start := string(runes[:min(len(runes), enough)])
	escaped := strconv.Quote(start)
	return start != "" && (strings.Contains(reason, start) || strings.Contains(reason, escaped[1:len(escaped)-1]))
}
