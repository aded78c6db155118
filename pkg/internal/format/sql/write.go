package sql

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// A statement ends at whichever comes first. Both are far below what servers accept by default.
const (
	statementRows  = 1000
	statementBytes = 1 << 20
)

type writer struct {
	*Target
	options format.Options
}

func newWriter(layout format.Layout, options format.Options) (format.Writer, error) {
	if !options.Has("dialect") {
		return nil, errors.New("say which database the SQL is for, with -O dialect=sqlite, mysql or postgres")
	}
	if encoding := options.Encoding(); encoding != "utf-8" && encoding != "utf8" {
		const reason = "SQL text is always UTF-8, which the database converts to the table's encoding"
		return nil, options.Errorf("encoding", reason)
	}
	target, err := NewTarget(Dialect(options.Choice("dialect")), layout, options)
	if err != nil {
		return nil, err
	}
	if target.Create {
		target.UseTypes(layout)
	}
	return &writer{target, options}, nil
}

func (w *writer) NewEncoder(arena *value.Arena) format.Encoder { return w.Target.NewEncoder(arena) }

func (w *writer) Open(out format.Target) format.Sink {
	s := &sink{writer: w, out: out, schema: w.NewSchema(), newline: w.options.Newline()}
	s.holding = w.Create && s.schema.NeedsRows()
	return s
}

// style is how the cells of a column are written.
type style uint8

const (
	byKind     style = iota
	asText           // or SQLite would read 1.50 as a number before it stored it as text
	asDatetime       // MySQL takes no zone
)

type sink struct {
	*writer
	out     io.Writer
	newline string
	schema  *Schema
	holding bool // rows wait in the spool until their types are known
	spool   format.Spool

	decoder     Decoder
	arena       value.Arena
	data        []byte // of the last binary cell
	text        []byte
	begun       bool
	insert      string
	styles      []style
	keyPlaces   []int // among the cells of a row
	rows, bytes int   // of the open statement
}

func (s *sink) HoldsBack() string {
	if !s.holding {
		return ""
	}
	return "with create=true, SQL waits for the end of the input to know its types; " +
		"give each field one in a mapping to get rows as they come"
}

func (s *sink) Write(block []byte) error {
	if s.holding {
		return cmp.Or(s.schema.Add(value.View(block)), s.spool.Add(block))
	}
	return s.writeRows(value.View(block))
}

func (s *sink) writeRows(block string) error {
	s.begin()
	for row := range s.decoder.Rows(block) {
		if row.Renamed {
			s.endStatement()
			s.rename(row.Names)
		} else if s.rows == statementRows || s.bytes >= statementBytes {
			s.endStatement()
		}
		if len(s.Key) > 0 {
			s.appendChange(row)
		} else {
			s.appendRow(row.Cells)
		}
	}
	return s.flush()
}

func (s *sink) flush() error {
	_, err := s.out.Write(s.text)
	s.text = s.text[:0]
	return err
}

func (s *sink) appendStatements(statements ...string) {
	for _, statement := range statements {
		s.text = append(s.text, statement+";"+s.newline...)
	}
}

func (s *sink) begin() {
	if s.begun {
		return
	}
	s.begun = true
	s.text = append(s.text, s.options.Envelope("", "").Head...)
	var create []string
	if s.Create && !s.schema.Empty() {
		create = []string{"CREATE TABLE IF NOT EXISTS " + s.schema.Definition()}
	}
	if s.Create && s.schema.isWideForMySQL() {
		create = slices.Insert(create, 0, WideMySQL)
	}
	switch s.Dialect {
	case SQLite:
		s.appendStatements("BEGIN")
		s.appendStatements(create...)
	case MySQL: // in which CREATE would end the transaction
		s.appendStatements("SET NAMES utf8mb4", "SET time_zone = '+00:00'", StrictMySQL)
		s.appendStatements(create...)
		s.appendStatements("START TRANSACTION")
	case Postgres: // whose session a pooler may give to another client after the transaction
		s.appendStatements("BEGIN", "SET LOCAL client_encoding = 'UTF8'", "SET LOCAL TimeZone = 'UTC'")
		s.appendStatements(create...)
	}
	if len(s.Key) > 0 && !s.mayLackTable() {
		s.appendStatements(s.keyCheck())
	}
	if s.Replace {
		s.appendStatements(s.Emptying())
	}
}

// mayLackTable reports whether the table was to be made, and no event has given it columns.
func (s *sink) mayLackTable() bool { return s.Create && s.schema.Empty() }

func (s *sink) rename(names []string) {
	s.insert = s.Dialect.Insert(s.Table, names)
	s.keyPlaces = s.Key.placesIn(names)
	s.styles = s.styles[:0]
	for _, name := range names {
		s.styles = append(s.styles, s.styleOf(name))
	}
}

func (s *sink) styleOf(name string) style {
	c := s.schema.byName[s.Dialect.fold(name)]
	if c == nil {
		return byKind
	}
	definition := c.definition()
	isDatetime := c.declared == value.TimeType || s.Create && definition == MySQL.instantType()
	switch {
	case s.Create && definition == s.Dialect.textType():
		return asText
	case s.Dialect == MySQL && isDatetime:
		return asDatetime
	}
	return byKind
}

func (s *sink) appendRow(cells []value.Value) {
	dst := s.text
	if s.rows == 0 {
		dst = append(dst, s.insert+" VALUES"...)
	} else {
		dst = append(dst, ',')
	}
	dst = append(dst, s.newline...)
	dst = append(dst, '(')
	dst = s.appendCells(dst, cells)
	dst = append(dst, ')')
	s.rows++
	s.bytes += len(dst) - len(s.text)
	s.text = dst
}

func (s *sink) appendCells(dst []byte, cells []value.Value) []byte {
	for i, cell := range cells {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = s.appendCell(dst, cell, s.styles[i])
	}
	return dst
}

func (s *sink) appendCell(dst []byte, cell value.Value, how style) []byte {
	text := cell.Raw()
	switch {
	case cell.IsNull():
		return append(dst, "NULL"...)
	case how != asText && cell.Has(value.Binary):
		s.data = s.arena.AppendBytes(s.data[:0], cell)
		return s.Dialect.AppendBytes(dst, s.data)
	case how == asDatetime:
		text = strings.Replace(strings.TrimSuffix(text, "Z"), "T", " ", 1)
	case how == byKind && cell.Kind() == value.Bool:
		return append(dst, text...)
	case how == byKind && cell.Kind() == value.Number:
		return s.Dialect.appendNumber(dst, text)
	}
	return s.Dialect.AppendString(dst, text)
}

func (s *sink) endStatement() {
	if s.rows > 0 {
		s.appendStatements("")
	}
	s.rows = 0
	s.bytes = 0
}

func (s *sink) Close(complete bool) error {
	return errors.Join(s.finish(complete), s.spool.Close())
}

func (s *sink) finish(complete bool) error {
	if !complete && !s.begun {
		return nil
	}
	if err := s.spool.Replay(s.writeRows); err != nil {
		return err
	}
	s.begin()
	s.endStatement()
	if complete {
		s.appendStatements("COMMIT")
	} else {
		s.appendStatements("ROLLBACK")
	}
	s.text = append(s.text, s.options.Envelope("", "").Tail...)
	return s.flush()
}
