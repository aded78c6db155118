package plan

import (
	"encoding/binary"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/flow/gather"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
)

// The data of a group is, for each event, its origins and then its fields, each after
// its length. There are several origins if the event is itself the result of a group.

// Member is the event in an evaluator's frame, on its way into a group.
type Member struct{ grouper *grouper }

// Origins writes and reads the origins of the events in the groups of one run. Any goroutine may use it.
type Origins struct {
	// KeepsSources says that the text of a rejected event is wanted.
	KeepsSources bool

	mu      sync.Mutex
	tables  atomic.Pointer[[]table] // is only ever added to
	indexes map[table]int
}

// table is what many origins share, so that each has only its index.
type table struct{ file, sheet, header string }

// isOf reports whether t is sure to be that of an origin, without a look at their texts.
func (t *table) isOf(o *Origin) bool {
	return value.SameText(t.file, o.File) && value.SameText(t.sheet, o.Sheet) && value.SameText(t.header, o.Header)
}

func (o *Origins) indexOf(t table) int {
	o.mu.Lock()
	defer o.mu.Unlock()
	index, known := o.indexes[t]
	if known {
		return index
	}
	if o.indexes == nil {
		o.indexes = map[table]int{}
		o.tables.Store(new([]table))
	}
	index = len(o.indexes)
	o.indexes[t] = index
	o.tables.Store(new(append(*o.tables.Load(), t)))
	return index
}

// Of yields where the events of a group came from.
func (o *Origins) Of(group *gather.Group) iter.Seq[Origin] {
	return func(yield func(Origin) bool) {
		for origins := range membersOf(group) {
			for d := (value.Decoder{Rest: origins}); d.Rest != ""; {
				if !yield(o.read(&d)) {
					return
				}
			}
		}
	}
}

// EventOf makes event the one that stands for a group, and has the origin of its first.
func (o *Origins) EventOf(event *Event, group *gather.Group, index int64) {
	start, end := value.SizedAt(group.Data, 0)
	event.Origin = o.read(&value.Decoder{Rest: group.Data[start:end]})
	event.Group = *group
	event.Index = index
	event.Draws = expr.Draws{Event: index}
}

func (o *Origins) read(d *value.Decoder) Origin {
	t := &(*o.tables.Load())[d.Number()]
	origin := Origin{File: t.file, Sheet: t.sheet, Header: t.header, Line: int64(d.Number())}
	if o.KeepsSources {
		origin.Source = d.Sized()
	}
	return origin
}

// membersOf yields the origins and the fields of each event of a group.
func membersOf(group *gather.Group) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for d := (value.Decoder{Rest: group.Data}); d.Rest != ""; {
			origins := d.Sized()
			if !yield(origins, d.Sized()) {
				return
			}
		}
	}
}

// Recorder makes the records that a group takes, in one goroutine.
type Recorder struct {
	all    *Origins
	latest table
	index  int // one more than that of latest
}

// NewRecorder returns a recorder for the groups of a run.
func NewRecorder(origins *Origins) Recorder { return Recorder{all: origins} }

// Append appends the record of an event that came from one place.
func (r *Recorder) Append(dst []byte, member Member, from *Origin) []byte {
	if r.index == 0 || !r.latest.isOf(from) {
		r.latest = table{from.File, from.Sheet, from.Header}
		r.index = r.all.indexOf(r.latest) + 1
	}
	dst, record := gather.BeginRecord(dst, member.grouper.key)
	dst, origins := value.BeginSized(dst)
	dst = binary.AppendUvarint(dst, uint64(r.index-1))
	dst = binary.AppendUvarint(dst, uint64(from.Line))
	if r.all.KeepsSources {
		dst = value.AppendSized(dst, from.Source)
	}
	return member.grouper.endRecord(value.EndSized(dst, origins), record)
}

// AppendResult appends the record of an event that a group has given.
func (r *Recorder) AppendResult(dst []byte, member Member, of *gather.Group) []byte {
	dst, record := gather.BeginRecord(dst, member.grouper.key)
	dst, start := value.BeginSized(dst)
	for origins := range membersOf(of) {
		dst = append(dst, origins...)
	}
	return member.grouper.endRecord(value.EndSized(dst, start), record)
}
