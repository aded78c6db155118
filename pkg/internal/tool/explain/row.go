package explain

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Row is one field of a step's result.
type Row struct {
	Field, From, Type string
	// Value is Missing if it is not known.
	Value value.Value
	// Failure is why the field rejects the first event.
	Failure string

	node   *mapping.Node // computes the field
	depth  int           // how many $each and $if node has around it
	counts bool          // the row is a $each, of whose items only the number is shown
}

// set takes the row's type and value from the first item of each list around it.
func (r *Row) set(a *value.Arena, shape *format.Shape, v value.Value) {
	for range r.depth {
		for !shape.Object {
			shape = shape.Items[0]
		}
		shape = shape.Fields[0]
		if items := a.Members(v); items != nil {
			v = a.Get(items[0].Value, probeKey)
		} else {
			v = value.Value{}
		}
	}
	r.Value, r.Type = v, typeOf(v)
	if shape.Type != value.AnyType {
		r.Type = shape.Type.String()
	}
}

// fail notes why the row rejects the event, without the names of the lists around it.
func (r *Row) fail(reason string) {
	r.Failure = reason
	if _, rest, found := strings.Cut(reason, probeKey+": "); found && r.depth > 0 {
		r.Failure = rest
	}
}

// Shown returns the row's value, or its failure, for people to read.
func (r *Row) Shown() string {
	var a value.Arena
	switch {
	case r.Failure != "":
		return "error: " + r.Failure
	case r.Value.Kind() == value.Missing:
		return ""
	case r.counts:
		return message.Counted(len(a.Members(r.Value)), "item")
	}
	return a.Describe(r.Value)
}

func typeOf(v value.Value) string {
	switch {
	case v.IsNull():
		return ""
	case v.Kind() == value.Number && !strings.ContainsAny(v.Raw(), ".eE"):
		return "int"
	}
	return v.Kind().String()
}
