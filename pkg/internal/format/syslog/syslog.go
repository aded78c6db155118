// Package syslog reads the messages of RFC 5424 and RFC 3164, as daemons store them and as devices send them.
package syslog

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
		Name:        "syslog",
		ReadOptions: []format.Option{linewise.StartOption()},
		Detect:      linewise.DetectLog(detect),
		Log:         true,
		NewReader:   newReader,
		OnlyText:    true,
	}
}

// The columns.
const (
	facility = iota
	severity
	time
	host
	app
	pid
	msgid
	data
	message
	columnCount
)

func newReader(demand format.Demand, options format.Options) (format.Reader, error) {
	framing, err := linewise.ByStart(demand, options)
	if err != nil {
		return nil, err
	}
	columns := linewise.NewColumns(demand,
		"facility", "severity", "time", "host", "app", "pid", "msgid", "data", "message")
	newParser := func(arena *value.Arena) linewise.Parser {
		return &parser{arena: arena, columns: columns, wantsData: columns.Wants(data)}
	}
	return linewise.Reader{Framing: framing.OrByCount(), NewParser: newParser}, nil
}

type parser struct {
	arena     *value.Arena
	columns   *linewise.Columns
	wantsData bool
	row       [columnCount]value.Value
}

func (p *parser) Parse(line string, event *format.Event) error {
	var e entry
	err := e.parse(line)
	if errors.Is(err, errNoHeader) && isJournalRemark(line) {
		return linewise.Remark("skipped a remark of journalctl's")
	}
	if err != nil {
		return err
	}
	row := &p.row
	row[facility] = linewise.Part(e.facility)
	row[severity] = linewise.Part(e.severity)
	row[time] = linewise.Part(e.time)
	row[host] = linewise.Part(e.host)
	row[app] = linewise.Part(e.app)
	row[pid] = linewise.Part(e.pid)
	row[msgid] = linewise.Part(e.msgid)
	row[data] = value.NewNull()
	row[message] = linewise.Part(e.message)
	if p.wantsData && e.hasData() {
		err = linewise.Build(p.arena, func() error {
			row[data] = e.buildData(p.arena)
			return nil
		})
	}
	if err == nil {
		p.columns.Fill(p.arena, row[:], event)
	}
	return err
}

// isJournalRemark reports whether line is one such as "-- Boot 1f3c --".
func isJournalRemark(line string) bool {
	remark, begins := strings.CutPrefix(line, "-- ")
	if !begins || !strings.HasSuffix(remark, " --") || strings.Contains(remark, "\n") {
		return false
	}
	switch word, _, _ := strings.Cut(remark, " "); word {
	case "Logs", "Journal", "Boot", "Reboot", "No":
		return true
	}
	return false
}
