// Package cef reads ArcSight's Common Event Format, and QRadar's LEEF, which is much like it.
package cef

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
)

// Format returns the format's row of the table.
func Format() format.Format {
	return format.Format{
		Name:      "cef",
		Detect:    linewise.DetectLog(detect),
		Log:       true,
		NewReader: newReader,
		OnlyText:  true,
	}
}

// detect has more evidence than syslog has of the same line.
func detect(head format.Head) format.Evidence {
	var h header
	if message, isWhole := linewise.FirstFrame(head); message != "" {
		return format.Signature.If(isWhole && h.parse(message) == nil)
	}
	if h.parse(head.Line) != nil {
		return format.NoEvidence
	}
	isSyslog := strings.HasPrefix(h.prefix, "<") || format.IsLogLine(h.prefix)
	isInValue := strings.ContainsAny(h.prefix, "=\",;|\t")
	return format.Stated.If(isSyslog || !isInValue)
}

// The columns. Those from version to severity are the parts of a header, in its order.
const (
	prefix = iota
	version
	vendor
	product
	productVersion
	id
	name
	severity
	ext
	columnCount
)

func newReader(demand format.Demand, options format.Options) (format.Reader, error) {
	columns := linewise.NewColumns(demand,
		"prefix", "version", "vendor", "product", "productVersion", "id", "name", "severity", "ext")
	newParser := func(arena *value.Arena) linewise.Parser {
		return &parser{arena: arena, columns: columns, only: columns.Only(ext)}
	}
	return linewise.Reader{Framing: linewise.ByLine(demand, options).OrByCount(), NewParser: newParser}, nil
}

type parser struct {
	arena   *value.Arena
	columns *linewise.Columns
	only    *path.Node // if set, holds the keys of the extension to keep
	row     [columnCount]value.Value
}

func (p *parser) Parse(line string, event *format.Event) error {
	var h header
	if err := h.parse(line); err != nil {
		return err
	}
	escapes := linewise.Escapes{Mark: '\\', Codes: `|\=`, Meanings: `|\=`, Essential: "|"}
	p.row[prefix] = linewise.Part(h.prefix)
	for i, part := range h.parts {
		if h.hasEscapes {
			part = escapes.Undo(p.arena, part)
		}
		p.row[version+i] = linewise.Part(part)
	}
	if err := linewise.Build(p.arena, func() error { return p.parseExtension(&h) }); err != nil {
		return err
	}
	p.columns.Fill(p.arena, p.row[:], event)
	return nil
}
