package engine

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
)

// pipeline finds and evaluates the events of one input format in one goroutine,
// and knows where the current event came from.
type pipeline struct {
	arena     *value.Arena
	demand    format.Demand
	cursor    *format.Cursor
	evaluator *plan.Evaluator

	scanner format.Scanner       // for text
	headers format.HeaderScanner // the same, if it is one
	rows    *format.Rows         // for the batches of rowsOf
	rowsOf  *rowSource
	sheet   *format.Sheet // of those, if they have one

	at place
}

// place is what the current event is a part of: a batch, or else text.
type place struct {
	batch format.Batch
	lines lineCounter

	resumed bool   // the event has come from an ordered step
	header  string // with this header
}

func newPipeline(arena *value.Arena, of *reading, out plan.Output, check *expr.PathCheck) *pipeline {
	p := &pipeline{
		arena:     arena,
		demand:    of.demand,
		cursor:    format.NewCursor(arena, of.demand),
		evaluator: of.plan.NewEvaluator(arena, out, check),
	}
	if of.reader != nil {
		p.scanner = of.reader.NewScanner(arena)
		p.headers, _ = p.scanner.(format.HeaderScanner)
	}
	p.evaluator.Frame.Line = p.line
	return p
}

// begin puts the cursor at the start of a block.
func (p *pipeline) begin(b *block) {
	frame := p.evaluator.Frame
	frame.Block++
	frame.File = b.source.Name
	frame.Sheet = ""
	frame.Index = b.index
	p.at = place{batch: b.batch, lines: lineCounter{text: b.text, line: b.line}}
	if b.batch == nil {
		p.cursor.Scan(p.scanner, b.text, b.state, b.whole)
		if scanner, ok := p.scanner.(format.Foreseer); ok {
			scanner.Foresee(b.following)
		}
		return
	}
	p.useRows(b.source.rows, format.SheetOf(b.batch))
	if p.sheet != nil {
		frame.Sheet = p.sheet.Name
	}
	p.cursor.Read(p.rows, b.batch)
}

// useRows makes the Rows for the columns of a batch, unless the batch before had the same.
func (p *pipeline) useRows(of *rowSource, sheet *format.Sheet) {
	switch {
	case p.rowsOf == of && p.sheet == sheet:
	case sheet != nil:
		p.rows = format.NewSheetRows(p.arena, sheet, p.demand)
	default:
		p.rows = format.NewRows(p.arena, of.columns, p.demand)
	}
	p.rowsOf = of
	p.sheet = sheet
}

// reach returns how far the cursor has come, once it has found the end of b.
func (p *pipeline) reach(b *block) reach {
	r := reach{numbers: p.evaluator.Frame.Index - b.index, fatal: p.cursor.Failed()}
	if b.batch == nil && !r.fatal {
		r.rest, r.to = p.scanner.Rest()
	}
	return r
}

// number gives a rejected event its $index, as the evaluator does for the others.
func (p *pipeline) number(problem *format.Problem) {
	if problem.Severity == format.Rejected {
		p.evaluator.Frame.Index++
	}
}

// line returns where the event that is being evaluated begins.
func (p *pipeline) line() int64 {
	if p.at.batch != nil {
		return p.rows.Number()
	}
	offset, inside := value.Offset(p.at.lines.text, p.evaluator.Source)
	if !inside {
		offset = 0
	}
	return p.at.lines.at(offset)
}

// origin describes the event that is being evaluated. Its Source lasts as long as the block does.
func (p *pipeline) origin() plan.Origin {
	var origin plan.Origin
	p.locate(&origin)
	origin.Source = p.source()
	return origin
}

// locate fills in all of that but its Source.
func (p *pipeline) locate(origin *plan.Origin) {
	origin.File = p.evaluator.Frame.File
	origin.Sheet = p.evaluator.Frame.Sheet
	origin.Line = p.line()
	origin.Header = p.header()
}

// source returns the text of the event that is being evaluated, which a typed row has to be given.
func (p *pipeline) source() string {
	source := p.evaluator.Source
	switch {
	case p.at.batch == nil:
		return source
	case source == "":
		return p.rows.JSON()
	}
	return string(p.arena.AppendJSON(nil, value.FromJSON(source))) // a match of each, in a cell
}

// header returns the header of the table that the current event is a row of, or "".
func (p *pipeline) header() string {
	if p.headers != nil && !p.at.resumed {
		return p.headers.Header()
	}
	return p.at.header
}

// originOf describes the place of a problem that the cursor has found.
func (p *pipeline) originOf(problem *format.Problem) plan.Origin {
	origin := plan.Origin{File: p.evaluator.Frame.File, Source: problem.Source, Header: p.header()}
	origin.Unread = !problem.IsRead
	if p.at.batch != nil {
		origin.Sheet = p.evaluator.Frame.Sheet
		origin.Line = p.rows.Number()
	} else {
		origin.Line = p.at.lines.at(problem.Offset)
	}
	return origin
}

// resume evaluates an event that an ordered step has emitted.
func (p *pipeline) resume(step int, event *plan.Event) {
	outer := p.at
	p.at = place{lines: lineCounter{text: event.Source, line: event.Line}, resumed: true, header: event.Header}
	p.evaluator.Resume(step, event)
	p.at = outer
}

// lineCounter finds the lines of offsets in a text, quickly if they ascend.
type lineCounter struct {
	text   string
	offset int
	line   int64 // at offset

	isSearched bool // for carriage returns, without which it is quicker to count
	hasReturns bool
}

func (c *lineCounter) at(offset int) int64 {
	if offset > 0 && offset < len(c.text) && c.text[offset-1:offset+1] == "\r\n" {
		offset--
	}
	if offset >= c.offset {
		c.line += c.count(c.offset, offset)
	} else {
		c.line -= c.count(offset, c.offset)
	}
	c.offset = offset
	return c.line
}

func (c *lineCounter) count(from, to int) int64 {
	if !c.isSearched {
		c.isSearched = true
		c.hasReturns = strings.Contains(c.text, "\r")
	}
	if c.hasReturns {
		return int64(format.CountLines(c.text[from:to]))
	}
	return int64(strings.Count(c.text[from:to], "\n"))
}
