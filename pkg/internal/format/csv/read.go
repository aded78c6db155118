package csv

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/grid"
)

type reader struct {
	format.Demand
	given        syntax
	statedEnd    terminator // anyLineEnd unless the options name one
	decimalComma bool
	headerRule   grid.HeaderRule
	columns      []string
	skip         int
	comment      string
	footer       int
	keepsEmpty   bool
	null         string
	hasNull      bool
	ragged       bool
	ignoreExtra  bool
	trim         bool
	infer        value.Flags
	guarded      bool
}

func newReader(demand format.Demand, options format.Options, delimiter string) (*reader, error) {
	options = options.WithDefaults(declareReadOptions())
	r := &reader{
		Demand:       demand,
		statedEnd:    givenTerminator(options),
		decimalComma: options.Text("decimal") == ",",
		headerRule:   grid.RuleOf(options),
		columns:      options.Names("columns"),
		skip:         options.Count("skip"),
		comment:      options.Text("comment"),
		footer:       options.Count("footer"),
		keepsEmpty:   options.Choice("empty-rows") == "keep",
		null:         options.Text("null"),
		hasNull:      options.Has("null"),
		ragged:       options.Switch("ragged"),
		ignoreExtra:  options.Choice("extra") == "ignore",
		trim:         options.Switch("trim"),
		infer:        options.Infer(),
		guarded:      options.Choice("formulas") == "guard",
	}
	switch {
	case strings.ContainsAny(r.comment, "\r\n"):
		return nil, options.Errorf("comment", "comment is the start of one line")
	case r.footer > 0 && options.Has("separator"):
		return nil, options.Errorf("footer", "footer cannot be used with separator")
	case options.Has("crlf") && options.Choice("escape") != "backslash":
		return nil, options.Errorf("crlf", "crlf is for escape=backslash; without it, every line end ends a row")
	}
	var err error
	r.given, err = syntaxOf(options, delimiter)
	return r, err
}

// Cut ends the text at the last line end that has an even number of quotes before it.
func (r *reader) Cut(text string, _ format.State) int {
	const furthest = 32 << 10 // any further, and a stray quote is the likelier cause
	last := format.AfterLastLine(text)
	if r.given.quote == "" || r.given.backslash {
		return last
	}
	quotes := strings.Count(text[:last], r.given.quote)
	for end := last; end > 0 && last-end < furthest; {
		if quotes%2 == 0 {
			return end
		}
		start := format.AfterLastLine(strings.TrimRight(text[:end], "\r\n"))
		quotes -= strings.Count(text[start:end], r.given.quote)
		end = start
	}
	return last
}

func (r *reader) NewScanner(arena *value.Arena) format.Scanner { return r.newScanner(arena) }

func (r *reader) newScanner(arena *value.Arena) *scanner {
	return &scanner{reader: r, arena: arena, splitter: splitter{longest: r.MaxEventSize}}
}

// mostColumns is how wide a header may be, which bounds the memory that a row takes.
func (r *reader) mostColumns() int {
	const bytesEach = 64
	return max(1<<20, r.MaxEventSize/bytesEach)
}
