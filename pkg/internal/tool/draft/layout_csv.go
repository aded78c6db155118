package draft

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/csv"
)

func (e *Example) describeCSV(ctx context.Context, input *Survey) {
	above, firstRow := e.cutTitles()
	l := e.newLayout(nil)
	l.setLines("before", above)
	padded, spaced := false, false
	if e.format.Name == csv.Format().Name { // TSV has no choice of delimiter
		delimiter := likeliest(firstRow, ",", ";", "\t", "|")
		if delimiter != "," {
			l.set("delimiter", strings.Replace(delimiter, "\t", "tab", 1))
		}
		padded = isPadded(firstRow, delimiter)
		spaced = strings.Contains(firstRow, " ")
	}
	e.layouts = []layout{l}
	if !e.isGiven("header") {
		e.tryWithoutHeader(ctx, input, padded, spaced)
	}
	e.takeBareHeader()
}

// takeBareHeader gives a table without rows the fields that its header names.
func (e *Example) takeBareHeader() {
	if e.header != nil && len(e.events) == 0 {
		e.root.objects = 1
		for _, name := range e.header {
			e.root.member(name, nil).nulls = 1
		}
	}
}

// cutTitles returns the lines above a table, and its first one.
func (e *Example) cutTitles() (above, firstRow string) {
	lines := slices.Collect(strings.Lines(e.sample.Text()))
	titles := e.titles
	if len(lines) > titles && csv.IsSepLine(strings.TrimRight(lines[titles], "\r\n")) {
		titles++
	}
	if len(lines) > titles {
		firstRow = lines[titles]
	}
	return strings.Join(lines[:titles], ""), firstRow
}

// likeliest returns the first of the marks that a line has most of outside double quotes.
func likeliest(line string, marks ...string) string {
	bare := regexp.MustCompile(`"[^"]*"`).ReplaceAllString(line, "")
	return slices.MaxFunc(marks, func(a, b string) int { return strings.Count(bare, a) - strings.Count(bare, b) })
}

// isPadded reports whether a blank follows each delimiter of a line.
func isPadded(line, delimiter string) bool {
	delimiters := strings.Count(line, delimiter)
	return delimiters > 0 && delimiters == strings.Count(line, delimiter+" ")
}

// tryWithoutHeader reads the first row as data. If it plainly is, that becomes
// the example. Otherwise it is a rival, as is a reading with spaces for delimiters.
func (e *Example) tryWithoutHeader(ctx context.Context, input *Survey, padded, spaced bool) {
	// With a header, a reader would have found the padding there.
	headless := e.variant(ctx, "header", "false", padded)
	if headless == nil {
		return
	}
	if e.headerIsData() || input.hasValuesNotNames(headless.firstRow(ctx)) {
		*e = *headless
	} else if e.header == nil {
		e.headless = append(e.headless, headless)
	}
	if !spaced || len(headless.root.members) != 1 {
		return
	}
	if bySpaces := headless.variant(ctx, "delimiter", "space", false); bySpaces != nil {
		e.headless = append(e.headless, bySpaces)
	}
}

// variant returns a CSV example as it is read and written under one more setting, or nil if it cannot be.
func (e *Example) variant(ctx context.Context, key, text string, trim bool) *Example {
	survey, err := e.with(ctx, key, text)
	if err == nil && trim {
		survey, err = survey.with(ctx, "trim", "true")
	}
	if err != nil || survey.Outcome.Problem() != nil {
		return nil
	}
	l := e.layouts[0]
	l.set(key, text)
	return &Example{Survey: survey, name: e.name, layouts: []layout{l}}
}

// hasValuesNotNames reports whether most of some texts are values of the survey, and fewer are names of its fields.
func (s *Survey) hasValuesNotNames(texts []string) bool {
	values := s.countValues(texts)
	return values > s.countNames(texts) && 2*values >= len(texts)
}

func (s *Survey) countNames(texts []string) int {
	isName := map[string]bool{}
	for _, r := range s.root.routes(func(_, _ *field) bool { return true }) {
		isName[fold(r.last().name)] = true
	}
	count := 0
	for _, text := range texts {
		if isName[fold(text)] {
			count++
		}
	}
	return count
}

// countValues counts the different texts that are a value of some event, or a word of one.
func (s *Survey) countValues(texts []string) int {
	found := map[string]bool{}
	w := walker{Arena: new(value.Arena)}
	for _, event := range s.events {
		w.Reset()
		w.eachWord(event, func(word string) {
			if word != "" && slices.Contains(texts, word) {
				found[word] = true
			}
		})
	}
	return len(found)
}
