package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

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
	s := &Source{Address: address, URL: url}
	if options.Text("table", "") != "" && options.Text("query", "") != "" {
		return nil, options.Errorf("query", "a database is read by table or by query, not by both")
	}
	if s.Table, s.query = options.Text("table", ""), options.Text("query", ""); s.Table != "" {
		s.query = "SELECT * FROM " + s.dialect.QuoteTable(s.Table)
	} else if s.query == "" {
		return nil, s.blame(errors.New("say what to read, with -I table=NAME or -I query=SELECT…"))
	}
	return s, nil
}

// errDescribed ends a query whose rows are not wanted.
var errDescribed = errors.New("the columns are known")

// Columns returns the source's columns.
func (s *Source) Columns(ctx context.Context) ([]Column, error) {
	out := new(renderer)
	if err := s.read(ctx, out); !errors.Is(err, errDescribed) {
		return nil, s.blame(err)
	}
	return out.columns, nil
}

// Open returns the rows as JSON, one object a line. A failure comes as the error of a Read.
func (s *Source) Open(ctx context.Context) io.ReadCloser {
	ctx, cancel := context.WithCancel(ctx)
	r, w := io.Pipe()
	go func() {
		out := &renderer{w: w}
		err := s.read(ctx, out)
		w.CloseWithError(cmp.Or(err, out.flush()))
	}()
	return &rowReader{r, cancel}
}

type rowReader struct {
	*io.PipeReader
	cancel context.CancelFunc
}

func (r *rowReader) Close() error {
	r.cancel()
	return r.PipeReader.Close()
}

func (s *Source) read(ctx context.Context, out *renderer) error {
	conn, err := s.connect(ctx, reading)
	if err != nil {
		return err
	}
	defer conn.close() //nolint:errcheck // it has only read
	if s.Table != "" {
		if out.columns, err = conn.columns(ctx, s.Table); err != nil {
			return err
		} else if len(out.columns) == 0 {
			return fmt.Errorf("there is no table %s", message.Quote(s.Table))
		} else if out.w == nil {
			return errDescribed
		}
	}
	return conn.query(ctx, s.query, out)
}

var errNoRows = errors.New("a source is read-only, so query must be one statement that only returns rows")
