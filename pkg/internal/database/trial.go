package database

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// trial is the rule for a type that evmap cannot prove exact: the server casts
// the value, and it has to come back the same.
//
// It is the part of a query after SELECT, with %[1]s for the value. The first
// result is what the column would give back, and any others are equal spellings of that.
type trial string

// castTo returns the plainest trial.
func castTo(typeName string) trial {
	return trial("CAST(%[1]s AS " + strings.ReplaceAll(typeName, "%", "%%") + ")")
}

// fit is the trial as a [syntax].
func (t trial) fit(f fitter, text string) (value.Value, error) {
	spellings, err := t.run(f, text)
	_, refused := errors.AsType[refusal](err)
	switch {
	case text == "" && (refused || err == nil && spellings[0] != ""):
		return value.NewNull(), nil // as CSV says null
	case err != nil:
		return value.Value{}, err
	case slices.ContainsFunc(spellings, func(stored string) bool { return hasSameWords(text, stored) }):
		return value.NewString(text), nil
	}
	return value.Value{}, errAltered(spellings[0])
}

func (t trial) run(f fitter, text string) ([]string, error) {
	if strings.Contains(text, "\x00") && f.dialect == sql.Postgres {
		return nil, sql.ErrNUL
	}
	literal := f.dialect.AppendString(nil, text)
	return f.examiner.ask("SELECT " + fmt.Sprintf(string(t), literal))
}

func errAltered(stored string) error {
	return fmt.Errorf("would be stored as %s", message.Quote(stored))
}

// wordPattern matches what is not punctuation in a point, a row, an array or the
// like, and blanks at the end of a part, which a varchar in it could drop.
var wordPattern = lazyPattern(`[^\s,;(){}\[\]<>=]+|\s+[,)}]`)

// hasSameWords reports whether two texts differ only in punctuation, in the
// spelling of numbers, or in order, as when a box sorts its corners.
func hasSameWords(given, stored string) bool {
	return given == stored || slices.Equal(sortedWords(given), sortedWords(stored))
}

func sortedWords(text string) []string {
	text = strings.ReplaceAll(text, `"`, "")
	text = strings.ReplaceAll(text, `'`, "")
	words := wordPattern().FindAllString(text, -1)
	for i, word := range words {
		if value.IsNumber(word) {
			words[i] = plainNumber(word)
		}
	}
	slices.Sort(words)
	return words
}

// plainNumber returns one spelling for all numbers that are equal.
func plainNumber(digits string) string {
	n, err := number.Parse(digits)
	if err != nil {
		return digits
	}
	return string(n.Append(nil, 0))
}

// refusal is a server's answer that a value is not of a type.
type refusal string

func (r refusal) Error() string { return "is refused by the column: " + string(r) }

// blamesValue reports whether an SQLSTATE is of bad data, a constraint, syntax, a name or a size.
func blamesValue(state string) bool {
	const notAllowed = "42501"
	return state != notAllowed && slices.Contains([]string{"0A", "22", "23", "3F", "42", "54"}, state[:2])
}

// trier is a connection that can run trials.
type trier interface {
	// try returns the one row of a query. The error is a [refusal] if the query is at fault, and not the session.
	try(ctx context.Context, query string) ([]string, error)
}

// examiner runs trials for all workers. It has a connection of its own, which is
// opened for the first trial, because that of the load is busy with rows.
type examiner struct {
	load *load

	mu      sync.Mutex
	conn    connection
	answers map[string][]string // to recent queries
	err     error               // that has ended the run
}

// ask returns the row of a query. Any error but a refusal also aborts the run, since the value is not to blame.
func (e *examiner) ask(query string) ([]string, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if row, known := e.answers[query]; known || e.err != nil {
		return row, e.err
	}
	row, err := e.try(query)
	if err == nil {
		e.remember(query, row)
	} else if _, refused := errors.AsType[refusal](err); !refused {
		e.err = e.load.explain(fmt.Errorf("the second connection, which tries values, failed: %w", err))
		e.load.abort(e.err)
	}
	return row, err
}

func (e *examiner) try(query string) ([]string, error) {
	if e.conn == nil {
		conn, err := e.load.connect(e.load.ctx, writing)
		if err != nil {
			return nil, err
		}
		e.conn = conn
	}
	return e.conn.(trier).try(e.load.ctx, query)
}

func (e *examiner) remember(query string, row []string) {
	const most, longest = 4096, 512
	if len(query) > longest {
		return
	}
	if e.answers == nil || len(e.answers) == most {
		e.answers = map[string][]string{}
	}
	e.answers[query] = row
}

func (e *examiner) close() error {
	if e.conn == nil {
		return nil
	}
	return e.conn.close()
}
