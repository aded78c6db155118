package plan

import (
	"github.com/evmap/evmap/pkg/internal/flow/gather"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Holder is an ordered step that keeps events: a group.
type Holder interface {
	// Held returns how many events it has that it has not passed on.
	Held() int64
	// Released returns how many events it has passed on in groups, or rejected.
	Released() int64
	// IsBatch reports whether what it holds is as good a group as any, if no more comes.
	IsBatch() bool
	// WaitsForAll reports whether it emits nothing before the input has ended.
	WaitsForAll() bool
}

// groupStep is what the kinds of group share.
type groupStep struct {
	Resources
	how      *mapping.Group
	tooLarge string // the reason why such a group is rejected
	emitted  int64  // groups
	released int64  // events
	slab     []gather.Group
}

func newGroupStep(how *mapping.Group, resources Resources) Ordered {
	step := groupStep{Resources: resources, how: how}
	step.tooLarge = "its group is larger than " + message.Size(resources.MaxEventSize) + "; raise --max-event-size"
	limits := gather.Limits{Size: resources.MaxEventSize, Count: how.Size}
	if !how.Adjacent && len(how.By) > 0 {
		return &keyStep{groupStep: step, Store: gather.NewStore(limits, resources.Memory, resources.Jobs)}
	}
	s := &seriesStep{groupStep: step}
	s.Series = gather.Series{Limits: limits, Emit: func(g gather.Group) { s.emit(&g, s.out) }}
	return s
}

func (s *groupStep) Released() int64 { return s.released }
func (s *groupStep) IsBatch() bool   { return s.how.Size > 0 && !s.WaitsForAll() }
func (s *groupStep) WaitsForAll() bool {
	return !s.how.Adjacent && (len(s.how.By) > 0 || s.how.Size == 0)
}

// emit passes a group on, or rejects its events if it is too large.
func (s *groupStep) emit(g *gather.Group, out Emitter) {
	group := s.keep(g)
	s.released += group.Count
	if group.Size > s.MaxEventSize {
		out.Reject(group, s.tooLarge)
		return
	}
	event := Event{Group: group, Index: s.emitted, Draws: expr.Draws{Event: s.emitted}}
	for event.Origin = range s.Origins.Of(group) {
		break
	}
	s.emitted++
	out.Emit(event)
}

// keep returns a lasting copy of a group. Small ones share an allocation; large ones would keep each other alive.
func (s *groupStep) keep(g *gather.Group) *gather.Group {
	const small, perSlab = 4 << 10, 64
	if len(g.Data) > small {
		return new(*g)
	}
	if len(s.slab) == cap(s.slab) {
		s.slab = make([]gather.Group, 0, perSlab)
	}
	s.slab = append(s.slab, *g)
	return &s.slab[len(s.slab)-1]
}

// seriesStep groups events that follow one another, and so holds one group at a time.
type seriesStep struct {
	groupStep
	gather.Series
	out Emitter // of the call that is running
}

func (s *seriesStep) Push(event Event, out Emitter) error {
	s.out = out
	s.Add(event.Records)
	return nil
}

func (s *seriesStep) Flush(out Emitter) (bool, error) {
	s.out = out
	s.End()
	return false, nil
}

// keyStep groups events wherever they stand, and so emits nothing before the last.
type keyStep struct {
	groupStep
	*gather.Store
}

func (s *keyStep) Push(event Event, _ Emitter) error { return s.Add(event.Records) }

func (s *keyStep) Flush(out Emitter) (more bool, err error) {
	const worthAJob = 256 << 10
	var group gather.Group
	for size := 0; size < worthAJob; size += len(group.Data) {
		if found, err := s.Next(&group); !found {
			return false, err
		}
		s.emit(&group, out)
	}
	return true, nil
}
