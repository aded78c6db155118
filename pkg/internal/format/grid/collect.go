package grid

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Where the mapping does not give the columns, rows wait until all are known.
// Each is a packet with the columns that its block has had so far, and a packet
// of names comes before it whenever those change.
const (
	NamesPacket = 'N' // holds one packet for each name
	RowPacket   = 'R'
	namePacket  = 'n'
)

// MaxColumnsOption returns the write option that bounds a collection.
func MaxColumnsOption() format.Option {
	return format.Option{
		Name: "max-columns", Type: format.Count, Default: "2000",
		Help: "The most columns to collect from events, where the mapping does not give them.",
	}
}

// CellEncoder is what a format adds to a [Collector].
type CellEncoder interface {
	// CheckNames returns an error if the header cannot hold one of the names.
	CheckNames(names []string) error
	// AppendRow appends the body of a row's packet.
	AppendRow(dst []byte, cells []value.Value) ([]byte, error)
	// NullSize returns how many bytes that takes for a cell that is null.
	NullSize() int
}

// Collector is the encoder that writes those packets. Its names are those of the
// last packet of names in the block, as long as the block still ends at end.
type Collector struct {
	encoder CellEncoder
	arena   *value.Arena
	shape   *format.Shape
	limit   int

	flattened []value.Member
	cells     []value.Value
	names     []string       // of the last row in the block
	index     map[string]int // of names
	end       int            // of that row

	guesses [256]int // by quickHash, the column that was last found, which mostly spares a look at the index
}

// NewCollector returns the collector for records of a shape, which may give up to limit columns.
func NewCollector(encoder CellEncoder, arena *value.Arena, shape *format.Shape, limit int) *Collector {
	return &Collector{encoder: encoder, arena: arena, shape: shape, limit: limit, index: map[string]int{}}
}

// Append makes a collector a [format.Encoder].
func (c *Collector) Append(dst []byte, record *format.Record) ([]byte, error) {
	event, _ := c.shape.Assemble(c.arena, record.Holes)
	fields, err := c.fieldsOf(event)
	if err != nil {
		return dst, err
	}
	fields = fields[:min(len(fields), c.limit+1)] // enough for the sink to refuse

	follows := len(dst) > 0 && len(dst) == c.end
	// Rows stay narrow while events have few of the columns each.
	restart := !follows || len(c.names) > 4*len(fields)+16
	if restart {
		c.names = c.names[:0]
		clear(c.index)
	}
	known := len(c.names)
	c.placeFields(fields)
	c.end = 0 // so that the names start anew if this row is rejected
	if restart || len(c.names) > known {
		if err := c.encoder.CheckNames(c.names[known:]); err != nil {
			return dst, err
		}
		dst = c.appendNames(dst)
	}
	start := len(dst)
	dst = format.BeginPacket(dst, RowPacket)
	dst, err = c.encoder.AppendRow(dst, c.cells)
	if err != nil {
		return dst, err
	}
	dst = format.EndPacket(dst, start)
	c.end = len(dst)
	padding := (len(c.cells) - len(fields)) * c.encoder.NullSize()
	record.Size = len(dst) - start - padding
	return dst, nil
}

func (c *Collector) fieldsOf(event value.Value) (_ []value.Member, err error) {
	if fields, isFlat := format.FlatFields(c.arena, event); isFlat {
		return fields, nil
	}
	c.flattened, err = format.Flatten(c.arena, c.flattened[:0], event)
	return c.flattened, err
}

// placeInOrder puts fields into cells as long as each has the name of its place, and returns how many.
func (c *Collector) placeInOrder(fields []value.Member) int {
	count := min(len(fields), len(c.names))
	names, cells := c.names[:count], c.cells[:count]
	for i := range fields[:count] {
		field := &fields[i]
		if !value.SameText(field.Key, names[i]) {
			if field.Key != names[i] {
				return i
			}
			if c.arena.Outline.HasKey(i, field.Key) {
				names[i] = field.Key // so that its bytes need not be compared again
			}
		}
		cells[i] = field.Value
	}
	return count
}

// placeFields puts each field into the cell of its column.
func (c *Collector) placeFields(fields []value.Member) {
	c.cells = c.cells[:len(c.names)]
	inOrder := c.placeInOrder(fields)
	clear(c.cells[inOrder:])
	for i := inOrder; i < len(fields); i++ {
		column := c.columnOf(fields[i].Key)
		c.cells[column] = fields[i].Value
	}
}

// columnOf returns the column of a name, which it adds if it is new.
func (c *Collector) columnOf(name string) int {
	guess := &c.guesses[quickHash(name)]
	if *guess < len(c.names) && c.names[*guess] == name {
		return *guess
	}
	column, ok := c.index[name]
	if !ok {
		name = strings.Clone(name)
		column = len(c.names)
		c.index[name] = column
		c.names = append(c.names, name)
		c.cells = append(c.cells, value.Value{})
	}
	*guess = column
	return column
}

// quickHash tells most names of one event apart by their length and ends.
func quickHash(name string) byte {
	if name == "" {
		return 0
	}
	return byte(len(name))*61 + name[0]*7 + name[len(name)-1]
}

// Name returns the name of a cell of the row that is being appended.
func (c *Collector) Name(cell int) string { return c.names[cell] }

func (c *Collector) appendNames(dst []byte) []byte {
	start := len(dst)
	dst = format.BeginPacket(dst, NamesPacket)
	for _, name := range c.names {
		nameStart := len(dst)
		dst = format.BeginPacket(dst, namePacket)
		dst = append(dst, name...)
		dst = format.EndPacket(dst, nameStart)
	}
	return format.EndPacket(dst, start)
}

// Columns are those of all the blocks that collectors have written, in the order of their first use.
type Columns struct {
	Names []string
	index map[string]int
	limit int
}

// NewColumns returns an empty set with room for limit columns.
func NewColumns(limit int) *Columns { return &Columns{index: map[string]int{}, limit: limit} }

// Add takes the names of a block.
func (c *Columns) Add(block string) error {
	for tag, names := range format.Packets(block) {
		if tag != NamesPacket {
			continue
		}
		for _, name := range format.Packets(names) {
			if _, known := c.index[name]; known {
				continue
			}
			if len(c.Names) == c.limit {
				return tooManyColumns(c.limit, name)
			}
			name = strings.Clone(name)
			c.index[name] = len(c.Names)
			c.Names = append(c.Names, name)
		}
	}
	return nil
}

func tooManyColumns(limit int, latest string) error {
	const advice = "if keys are data, pick fields with --select or use entries(), or else raise -O max-columns"
	return fmt.Errorf("the events have more than %d different fields, the latest %s; %s",
		limit, message.Quote(latest), advice)
}

// Check returns an error if there are no columns for the rows to have.
func (c *Columns) Check() error {
	if len(c.Names) == 0 {
		return errors.New("no event has a field, so there are no columns to write")
	}
	return nil
}

// Of appends the column of each name in a packet, and reports whether they are all the columns in order.
func (c *Columns) Of(columns []int, names string) ([]int, bool) {
	for _, name := range format.Packets(names) {
		columns = append(columns, c.index[name])
	}
	return columns, len(columns) == len(c.Names) && slices.IsSorted(columns)
}
