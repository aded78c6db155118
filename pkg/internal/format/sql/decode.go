package sql

import (
	"iter"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Row is one row of a block.
type Row struct {
	Action  Action
	Names   []string
	Renamed bool          // the row before had other names
	Cells   []value.Value // whose Raw is their text; only good until the next row
}

// Decoder reads the blocks of one output in order.
type Decoder struct {
	row   Row
	names string // the packet that row.Names are from
}

// Rows yields the rows of a block.
func (d *Decoder) Rows(block string) iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		row := &d.row
		for tag, body := range format.Packets(block) {
			if tag == namesPacket {
				d.readNames(body)
				continue
			}
			row.Action = Action(tag)
			row.Cells = row.Cells[:0]
			for tag, text := range format.Packets(body) {
				row.Cells = append(row.Cells, cellOf(tag, text))
			}
			if !yield(row) {
				return
			}
			row.Renamed = false
		}
	}
}

func cellOf(tag byte, text string) value.Value {
	switch tag {
	case bytesCell:
		return value.New(value.String, text, value.Binary)
	case datedCell:
		return value.New(value.String, text, value.Dated)
	}
	return value.New(value.Kind(tag), text, 0)
}

func (d *Decoder) readNames(packet string) {
	if packet == d.names {
		return
	}
	d.names = strings.Clone(packet)
	d.row.Names = nil
	d.row.Renamed = true
	for _, name := range format.Packets(d.names) {
		d.row.Names = append(d.row.Names, name)
	}
}
