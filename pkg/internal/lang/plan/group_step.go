package plan

import (
	"encoding/binary"
	"iter"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/flow/gather"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// A record of a group is an event's origins and then its fields, each after its
// length. There are several origins if the event is itself the result of a group.

// recordsOf yields the origins and the fields of each event of a group.
func recordsOf(group *gather.Group) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for records := range group.Records() {
			for d := (value.Decoder{Rest: records}); d.Rest != ""; {
				origins := d.Sized()
				if !yield(origins, d.Sized()) {
					return
				}
			}
		}
	}
}

// OriginsOf yields where the events of a group came from.
func OriginsOf(group *gather.Group) iter.Seq[Origin] {
	return func(yield func(Origin) bool) {
		for origins := range recordsOf(group) {
			for d := (value.Decoder{Rest: origins}); d.Rest != ""; {
				if !yield(Origin{File: d.Sized(), Sheet: d.Sized(), Line: int64(d.Number()), Source: d.Sized()}) {
					return
				}
			}
		}
	}
}

// groupStep is what the kinds of group share.
type groupStep struct {
	Resources
	how     *mapping.Group
	origins []byte
	data    []byte
	emitted int64
}

func newGroupStep(how *mapping.Group, resources Resources) Ordered {
	step := groupStep{Resources: resources, how: how}
	if how.Adjacent || len(how.By) == 0 {
		return &runStep{groupStep: step}
	}
	limits := gather.Limits{Memory: resources.Memory, Size: resources.MaxEventSize}
	return &keyStep{groupStep: step, store: gather.NewStore(limits), counts: map[string]int64{}}
}

// record returns an event as a group keeps it. That is good until the next call.
func (s *groupStep) record(event *Event) gather.Record {
	s.origins = s.origins[:0]
	if event.Group == nil {
		s.addOrigin(event.Origin)
	} else {
		for origin := range OriginsOf(event.Group) {
			s.addOrigin(origin)
		}
	}
	s.data = value.AppendSized(s.data[:0], value.View(s.origins))
	s.data = value.AppendSized(s.data, event.Fields)
	const perEvent = 16 // so that the limit also bounds how many there are
	size := perEvent + len(event.Fields)
	return gather.Record{Key: event.Key, Head: event.Context, Data: value.View(s.data), Size: size}
}

func (s *groupStep) addOrigin(origin Origin) {
	if !s.KeepsSources {
		origin.Source = ""
	}
	s.origins = value.AppendSized(s.origins, origin.File)
	s.origins = value.AppendSized(s.origins, origin.Sheet)
	s.origins = binary.AppendUvarint(s.origins, uint64(origin.Line))
	s.origins = value.AppendSized(s.origins, origin.Source)
}

// emit passes a group on, or rejects its events if it is too large.
func (s *groupStep) emit(group *gather.Group, out Emitter) {
	if group == nil {
		return
	}
	if group.Size > s.MaxEventSize {
		reason := "its group is larger than " + message.Size(s.MaxEventSize) + "; raise --max-event-size"
		for origin := range OriginsOf(group) {
			out.Reject(origin, reason)
		}
		return
	}
	event := Event{Group: group, Index: s.emitted, Draws: expr.Draws{Event: s.emitted}}
	for event.Origin = range OriginsOf(group) {
		break
	}
	s.emitted++
	out.Emit(event)
}

// runStep groups events that follow one another, and so holds one group at a time.
type runStep struct {
	groupStep
	memory gather.Memory
	open   *gather.Group
	count  int64
}

func (s *runStep) Push(event Event, out Emitter) error {
	if s.open != nil && s.open.Key != event.Key {
		s.end(out)
	}
	record := s.record(&event)
	if s.open == nil {
		s.open = s.memory.NewGroup(record)
	}
	s.emit(s.memory.Add(s.open, record, s.MaxEventSize), out)
	s.count++
	if s.count == s.how.Size {
		s.end(out)
	}
	return nil
}

func (s *runStep) end(out Emitter) {
	s.emit(s.open, out)
	s.open = nil
	s.count = 0
}

func (s *runStep) Flush(out Emitter) (bool, error) {
	s.end(out)
	return false, nil
}

// keyStep groups events wherever they stand, and so emits nothing before the last.
type keyStep struct {
	groupStep
	store  *gather.Store
	counts map[string]int64 // of the events of each key, if batches are cut from them
	key    []byte
}

func (s *keyStep) Push(event Event, out Emitter) error {
	if s.how.Size > 0 {
		count := s.counts[event.Key]
		s.counts[strings.Clone(event.Key)] = count + 1
		s.key = binary.AppendUvarint(append(s.key[:0], event.Key...), uint64(count/s.how.Size))
		event.Key = value.View(s.key)
	}
	tooLarge, err := s.store.Add(s.record(&event))
	s.emit(tooLarge, out)
	return err
}

func (s *keyStep) Flush(out Emitter) (more bool, err error) {
	const worthAJob = 256 << 10
	for size := 0; size < worthAJob; {
		group, err := s.store.Next()
		if group == nil || err != nil {
			return false, err
		}
		s.emit(group, out)
		size += group.Size
	}
	return true, nil
}

func (s *keyStep) Close() error { return s.store.Close() }
