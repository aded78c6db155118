package gather

import "github.com/evmap/evmap/pkg/internal/data/value"

// Series gathers records that follow one another, and so holds one group at a time.
type Series struct {
	Limits
	// Emit is given each group when it has ended, and the parts of one that is too large.
	Emit func(Group)

	open    Group  // its Data is the end of text, and its Count that of those records
	members int64  // of the open group, in all its parts
	text    []byte // is only ever added to
}

// Add takes records, as [BeginRecord] begins them.
func (s *Series) Add(records string) {
	var record Group
	for at := 0; at < len(records); {
		at = record.read(records, at)
		s.add(&record)
	}
}

func (s *Series) add(record *Group) {
	if s.members > 0 && s.open.Key != record.Key {
		s.End()
	}
	if s.members == 0 {
		s.open = Group{first: record.first}
		s.open.Key = s.extend("", record.Key)
		s.open.Head = s.extend("", record.Head)
	}
	s.open.Data = s.extend(s.open.Data, record.Data)
	s.open.Count += record.Count
	s.open.Size = min(s.open.Size+record.Size, s.Size+1)
	s.members++
	switch {
	case s.members == s.Count:
		s.End()
	case s.open.Size > s.Size:
		s.emitPart()
	}
}

// extend returns last, which has to be the end of the text, with more after it.
func (s *Series) extend(last, more string) string {
	if len(more) > cap(s.text)-len(s.text) {
		const chunk = 64 << 10
		s.text = append(make([]byte, 0, max(chunk, 2*len(last)+len(more))), last...)
	}
	start := len(s.text) - len(last)
	s.text = append(s.text, more...)
	return value.View(s.text[start:])
}

func (s *Series) emitPart() {
	part := s.open
	s.open.Data = ""
	s.open.Count = 0
	if part.Count > 0 {
		s.Emit(part)
	}
}

// End emits the open group, if there is one.
func (s *Series) End() {
	s.members = 0
	s.emitPart()
}

// Held returns the number of records that have not been emitted.
func (s *Series) Held() int64 { return s.open.Count }
