package plan

import (
	"github.com/evmap/evmap/pkg/internal/flow/gather"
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
	tooLarge string       // the reason why such a group is rejected
	emitted  int64        // groups
	released int64        // events
	group    gather.Group // that is being emitted
}

func newGroupStep(how *mapping.Group, resources Resources) Ordered {
	step := groupStep{Resources: resources, how: how}
	step.tooLarge = "its group is larger than " + message.Size(resources.MaxEventSize) + "; raise --max-event-size"
	limits := gather.Limits{Size: resources.MaxEventSize, Count: how.Size}
	if !how.Adjacent && len(how.By) > 0 {
		return &keyStep{groupStep: step, Store: gather.NewStore(limits, resources.Memory, resources.Jobs)}
	}
	s := &seriesStep{groupStep: step}
	s.Series = gather.Series{Limits: limits, Emit: s.take}
	return s
}

func (s *groupStep) Released() int64 { return s.released }
func (s *groupStep) IsBatch() bool   { return s.how.Size > 0 && !s.WaitsForAll() }
func (s *groupStep) WaitsForAll() bool {
	return !s.how.Adjacent && (len(s.how.By) > 0 || s.how.Size == 0)
}

// emit passes on s.group, or rejects its events if it is too large.
func (s *groupStep) emit(out Emitter) {
	s.released += s.group.Count
	if s.group.Size > s.MaxEventSize {
		out.Reject(&s.group, s.tooLarge)
		return
	}
	s.emitted++
	out.EmitGroup(&s.group, s.emitted-1)
}

// seriesStep groups events that follow one another, and so holds one group at a time.
type seriesStep struct {
	groupStep
	gather.Series
	out Emitter // of the call that is running
}

func (s *seriesStep) Push(event *Event, out Emitter) error {
	s.out = out
	s.Add(event.Records)
	return nil
}

func (s *seriesStep) take(group gather.Group) {
	s.group = group
	s.emit(s.out)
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

func (s *keyStep) Push(event *Event, _ Emitter) error { return s.Add(event.Records) }

func (s *keyStep) Flush(out Emitter) (more bool, err error) {
	const worthAJob = 384 << 10
	for size := 0; size < worthAJob; size += len(s.group.Data) {
		if found, err := s.Next(&s.group); !found {
			return false, err
		}
		s.emit(out)
	}
	return true, nil
}
