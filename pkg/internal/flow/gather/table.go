package gather

import "github.com/evmap/evmap/pkg/internal/data/value"

// table is the groups that are in memory.
type table struct {
	Limits
	memory Memory
	byKey  map[string]*Group
	groups []*Group // in the order of their first records
	latest *Group   // which spares sorted input the lookup
}

// insert is Store.add without the spilling.
func (t *table) insert(r Record, number uint64) (tooLarge *Group) {
	g := t.latest
	if g == nil || g.Key != r.Key {
		g = t.byKey[r.Key]
	}
	if g == nil {
		g = t.memory.NewGroup(r)
		g.first = number
		if t.byKey == nil {
			t.byKey = map[string]*Group{}
		}
		t.byKey[g.Key] = g
		t.groups = append(t.groups, g)
	}
	t.latest = g
	return t.memory.Add(g, r, t.Size)
}

func (t *table) hasSeveral() bool { return len(t.groups) > 1 }

func (t *table) clear() { *t = table{Limits: t.Limits} }

// Memory holds groups, with few allocations. It reuses nothing, so a group lasts for as long as someone has it.
type Memory struct {
	used   int
	text   []byte
	pieces []piece
	groups []Group
}

// What a piece and a group take, the latter with its places in a table.
const (
	pieceSize = 24
	groupSize = 128
)

// NewGroup returns the empty group for a record.
func (m *Memory) NewGroup(r Record) *Group {
	g := allocate(&m.groups)
	g.Key = m.keep(r.Key)
	g.Head = m.keep(r.Head)
	m.used += groupSize
	return g
}

// Add copies a record into a group. If that is then past the limit, its records are moved to the result.
func (m *Memory) Add(g *Group, r Record, limit int) (tooLarge *Group) {
	g.Size = min(g.Size+r.Size, limit+1)
	if r.Data != "" {
		m.link(g, m.keep(r.Data))
	}
	if g.Size <= limit || g.start == nil {
		return nil
	}
	tooLarge = new(*g)
	g.start, g.end = nil, nil
	return tooLarge
}

func (m *Memory) link(g *Group, data string) {
	if g.end != nil { // the records of sorted input lie side by side, and make one piece
		start, inChunk := value.Offset(value.View(m.text), g.end.data)
		if inChunk && start+len(g.end.data)+len(data) == len(m.text) {
			g.end.data = value.View(m.text[start:])
			return
		}
	}
	p := allocate(&m.pieces)
	p.data = data
	m.used += pieceSize
	if g.end == nil {
		g.start = p
	} else {
		g.end.next = p
	}
	g.end = p
}

func (m *Memory) keep(text string) string {
	const chunk = 64 << 10
	if len(text) > cap(m.text)-len(m.text) {
		m.text = make([]byte, 0, max(chunk, len(text)))
		m.used += cap(m.text)
	}
	start := len(m.text)
	m.text = append(m.text, text...)
	return value.View(m.text[start:])
}

func allocate[T any](slab *[]T) *T {
	const count = 512
	if len(*slab) == 0 {
		*slab = make([]T, count)
	}
	one := &(*slab)[0]
	*slab = (*slab)[1:]
	return one
}
