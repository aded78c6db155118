package expr

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// A writer compiles the fixed keys of an output to constant bytes, but to it a $each is one value. If that is only
// going to be JSON, its items are written as text while they are evaluated, and never built.

// objectAsJSON is [Compiler.build] for such an item, or for an object in one.
func (f *Frame) objectAsJSON(keys []string, items []Expr, blame func(item int)) func([]byte) []byte {
	leads := make([]value.Lead, len(keys))
	for i, key := range keys {
		leads[i] = value.NewLead(`,"`+string(value.AppendJSONEscaped(nil, key))+`":`, items[i].Slot-1)
	}
	return func(dst []byte) []byte {
		start := len(dst)
		for i := 0; i < len(items); i++ {
			var count int
			dst, count = f.Arena.AppendUsual(dst, leads[i:], f.Slots)
			i += count
			if i == len(items) {
				break
			}
			failed := f.Err != nil
			dst = f.appendMember(leads[i].AppendTo(dst), len(dst), &items[i])
			if f.Err != nil && !failed {
				blame(i)
			}
		}
		return enclose(dst, start, '{', '}')
	}
}

// appendMember appends the value of e. If that is to be left out, it drops dst[lead:] instead.
func (f *Frame) appendMember(dst []byte, lead int, e *Expr) []byte {
	if e.appendJSON != nil {
		return e.appendJSON(dst)
	}
	v := e.Eval()
	if v.Kind() == value.Missing && e.optional {
		return dst[:lead]
	}
	return f.Arena.AppendJSON(dst, v)
}

// enclose puts brackets around dst[start:], where each member has a comma before it.
func enclose(dst []byte, start int, opener, closer byte) []byte {
	if len(dst) == start {
		return append(dst, opener, closer)
	}
	dst[start] = opener
	return append(dst, closer)
}
