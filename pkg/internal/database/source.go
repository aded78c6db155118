package database

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Source is a table or a query to read.
type Source struct {
	Address
	// URL may have a password in it.
	URL string
	// Table is empty for a query.
	Table string
	query string
}

// NewSource checks a URL and the options table and query, without connecting.
func NewSource(url string, options format.Options) (*Source, error) {
	address, err := ParseURL(url)
	if err != nil {
		return nil, err
	}
	s := &Source{Address: address, URL: url, Table: options.Text("table"), query: options.Text("query")}
	switch {
	case s.Table != "" && s.query != "":
		return nil, options.Errorf("query", "a database is read by table or by query, not by both")
	case s.Table == "" && s.query == "":
		return nil, s.blame(errors.New("say what to read, with -I table=NAME or -I query=SELECT…"))
	}
	return s, nil
}

// Columns returns the source's columns. It does not read a table, which the account may not be allowed to.
func (s *Source) Columns(ctx context.Context) ([]Column, error) {
	conn, err := s.connect(ctx, reading)
	if err != nil {
		return nil, s.blame(err)
	}
	defer conn.close() //nolint:errcheck // it has only read
	if s.Table != "" {
		columns, err := s.tableColumns(ctx, conn)
		return columns, s.blame(err)
	}
	_, columns, err := s.begin(ctx, conn)
	return columns, s.blame(err)
}

// Open connects, and begins to read. ctx must last until the rows are closed.
func (s *Source) Open(ctx context.Context) (format.Batches, error) {
	ctx, interrupt := context.WithCancel(ctx)
	conn, err := s.connect(ctx, reading)
	if err != nil {
		interrupt()
		return nil, err
	}
	r := &rows{conn: conn, interrupt: interrupt}
	r.cursor, r.columns, err = s.begin(ctx, conn)
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// begin runs the query, and returns its columns under names that differ.
func (s *Source) begin(ctx context.Context, conn connection) (cursor, []Column, error) {
	declared, err := s.tableColumns(ctx, conn)
	if err != nil {
		return nil, nil, err
	}
	result, columns, err := conn.query(ctx, s.statement(declared))
	if err != nil {
		return nil, nil, err
	}
	names := make([]string, len(columns))
	for i := range columns {
		// A table says more of its columns than a result does.
		if known := findColumn(declared, columns[i].Name); known != nil {
			columns[i] = *known
		}
		names[i] = columns[i].Name
	}
	format.NumberRepeats(names)
	for i, name := range names {
		columns[i].Name = name
	}
	return result, columns, nil
}

// statement names each column of a table, since * leaves out those that MySQL calls invisible.
func (s *Source) statement(declared []Column) string {
	if s.Table == "" {
		return s.query
	}
	names := make([]string, len(declared))
	for i, column := range declared {
		names[i] = s.dialect.Quote(column.Name)
	}
	return "SELECT " + strings.Join(names, ", ") + " FROM " + s.dialect.QuoteTable(s.Table)
}

// tableColumns returns none for a query.
func (s *Source) tableColumns(ctx context.Context, conn connection) ([]Column, error) {
	if s.Table == "" {
		return nil, nil
	}
	columns, err := conn.columns(ctx, s.Table)
	if err == nil && len(columns) == 0 {
		return nil, fmt.Errorf("there is no table %s", message.Quote(s.Table))
	}
	return columns, err
}

var errNoRows = errors.New("a source is read-only, so query must be one statement that only returns rows")
