package plan

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"sync"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/flow/gather"
)

// The data of a group is, for each event, its origins and then its fields, each after
// its length. There are several origins if the event is itself the result of a group.

// Member is what a group keeps of an event, apart from where that came from.
type Member struct {
	Key     string
	Fields  string
	Context string // what is read of its surroundings, if it turns out to be the first
}

// Origins writes and reads the origins of the events in the groups of one run. Any goroutine may use it.
type Origins struct {
	// KeepsSources says that the text of a rejected event is wanted.
	KeepsSources bool

	mu      sync.Mutex
	tables  []table
	indexes map[table]int
}

// table is what many origins share, so that each has only its index.
type table struct{ file, sheet, header string }

func (o *Origins) indexOf(t table) int {
	o.mu.Lock()
	defer o.mu.Unlock()
	index, known := o.indexes[t]
	if known {
		return index
	}
	if o.indexes == nil {
		o.indexes = map[table]int{}
	}
	o.indexes[t] = len(o.tables)
	o.tables = append(o.tables, t)
	return len(o.tables) - 1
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

func (o *Origins) read(d *value.Decoder) Origin {
	o.mu.Lock()
	t := o.tables[d.Number()]
	o.mu.Unlock()
	origin := Origin{File: t.file, Sheet: t.sheet, Header: t.header, Line: int64(d.Number())}
	if o.KeepsSources {
		origin.Source = d.Sized()
	}
	return origin
}

// membersOf yields the origins and the fields of each event of a group.
func membersOf(group *gather.Group) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for rest := group.Data; rest != ""; {
			var origins, fields string
			origins, rest = value.CutSized(rest)
			fields, rest = value.CutSized(rest)
			if !yield(origins, fields) {
				return
			}
		}
	}
}

// Recorder makes the records that a group takes, in one goroutine.
type Recorder struct {
	all     *Origins
	latest  table
	index   int // one more than that of latest
	origins []byte
}

// NewRecorder returns a recorder for the groups of a run.
func NewRecorder(origins *Origins) Recorder {
	return Recorder{all: origins, origins: newScratch()}
}

// newScratch returns a buffer that is written for every event, and so must share no cache line with another worker's.
func newScratch() []byte { return make([]byte, 0, 256) }

// Append appends the record of an event that came from one place.
func (r *Recorder) Append(dst []byte, member *Member, from *Origin) []byte {
	if t := (table{from.File, from.Sheet, from.Header}); r.index == 0 || t != r.latest {
		r.latest = t
		r.index = r.all.indexOf(t) + 1
	}
	r.origins = binary.AppendUvarint(r.origins[:0], uint64(r.index-1))
	r.origins = binary.AppendUvarint(r.origins, uint64(from.Line))
	if r.all.KeepsSources {
		r.origins = value.AppendSized(r.origins, from.Source)
	}
	return r.appendRecord(dst, member)
}

// AppendResult appends the record of an event that a group has given.
func (r *Recorder) AppendResult(dst []byte, member *Member, of *gather.Group) []byte {
	r.origins = r.origins[:0]
	for origins := range membersOf(of) {
		r.origins = append(r.origins, origins...)
	}
	return r.appendRecord(dst, member)
}

func (r *Recorder) appendRecord(dst []byte, member *Member) []byte {
	const perEvent = 16 // so that the limit also bounds how many there are
	record := gather.Group{Key: member.Key, Head: member.Context, Count: 1, Size: perEvent + len(member.Fields)}
	dst = record.AppendFront(dst, sizedLength(len(r.origins))+sizedLength(len(member.Fields)))
	dst = value.AppendSized(dst, value.View(r.origins))
	return value.AppendSized(dst, member.Fields)
}

// sizedLength returns how many bytes [value.AppendSized] appends for a text of that length.
func sizedLength(length int) int { return (bits.Len(uint(length)|1)+6)/7 + length }
