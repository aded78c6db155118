// Package clf reads access logs in the common and the combined format.
package clf

import (
	"errors"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
)

// Format returns the format's row of the table.
func Format() format.Format {
	return format.Format{
		Name:      "clf",
		Detect:    linewise.DetectLog(detect),
		Log:       true,
		NewReader: newReader,
		OnlyText:  true,
	}
}

// detect leaves a line to syslog, or to a pattern, if more than a host's name stands before the client's.
func detect(head format.Head) format.Evidence {
	var e entry
	if err := e.parse(head.Line); err != nil && !errors.Is(err, errOpenQuote) {
		return format.NoEvidence
	}
	return format.Likely.If(!strings.ContainsAny(e.prefix, " <=;|\t"))
}

// The columns. Those from prefix on are only there if the line has such a part.
const (
	ip = iota
	user
	time
	method
	url
	protocol
	status
	bytes
	referrer
	agent
	prefix
	ident
	request
	extra
	columnCount
)

func newReader(demand format.Demand, options format.Options) (format.Reader, error) {
	columns := linewise.NewColumns(demand,
		"ip", "user", "time", "method", "url", "protocol", "status", "bytes", "referrer", "agent",
		"prefix", "ident", "request", "extra")
	// Apache writes all of these, and nginx only bytes.
	escapes := linewise.Escapes{Mark: '\\', Codes: `"\bfnrtv`, Meanings: "\"\\\b\f\n\r\t\v", Hex: `\x`, Essential: `"`}
	newParser := func(arena *value.Arena) linewise.Parser {
		return &parser{arena: arena, columns: columns, escapes: escapes}
	}
	return linewise.Reader{Framing: linewise.ByLine(demand, options), NewParser: newParser}, nil
}

type parser struct {
	arena   *value.Arena
	columns *linewise.Columns
	escapes linewise.Escapes
	row     [columnCount]value.Value
}

func (p *parser) Parse(line string, event *format.Event) error {
	var e entry
	if err := e.parse(line); err != nil {
		return err
	}
	row := &p.row
	row[ip] = linewise.Part(e.ip)
	row[user] = linewise.Part(e.user)
	row[time] = linewise.Part(e.time)
	row[method] = linewise.Part(e.method)
	row[url] = linewise.Part(e.url)
	row[protocol] = linewise.Part(e.protocol)
	row[status] = linewise.Part(e.status)
	row[bytes] = linewise.Part(e.bytes)
	row[referrer] = linewise.Part(e.referrer)
	row[agent] = linewise.Part(e.agent)
	row[prefix] = optional(e.prefix)
	row[ident] = optional(e.ident)
	row[request] = optional(e.request)
	row[extra] = optional(e.extra)
	if strings.IndexByte(line, '\\') >= 0 {
		p.unescape()
	}
	p.columns.Fill(p.arena, row[:], event)
	return nil
}

// unescape leaves the extra parts as they are written, since they keep their quotes.
func (p *parser) unescape() {
	for _, column := range [...]int{user, url, referrer, agent, ident, request} {
		if v := &p.row[column]; !v.IsNull() {
			*v = value.NewString(p.escapes.Undo(p.arena, v.Raw()))
		}
	}
}

func optional(text string) value.Value {
	if text == "" || text == "-" {
		return value.Value{}
	}
	return value.NewString(text)
}
