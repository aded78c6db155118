package syslog_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	library "github.com/leodido/go-syslog/v4"
	"github.com/leodido/go-syslog/v4/rfc3164"
	"github.com/leodido/go-syslog/v4/rfc5424"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/syslog"
)

// event has "" for null.
type event struct {
	Time, Host, App, Pid, Msgid, Message string
	Data                                 map[string]map[string]string
}

const (
	priority = `<([1-9]?\d|1[0-8]\d)>`
	clock    = `[01]\d:[0-5]\d:[0-5]\d`
)

func TestModernMessagesAgreeWithGoSyslog(tb *testing.T) {
	const stamp = `(-|20\d\d-0[1-9]-1\dT` + clock + `(\.\d{0,5}[1-9])?(Z|[-+]0[1-9]:30))`
	const text = `="([a-z =é\[]|\\["\\\]]){0,6}"`
	const data = `(-|\[a@1( b` + text + `)?( c\.d` + text + `)?\](\[e f` + text + `\])?)`
	lines := rapid.StringMatching(priority + `1 ` + stamp + `( -| [!-~]{1,6}){4} ` + data + `( [ -~é]{2,20})?`)
	rapid.Check(tb, func(t *rapid.T) {
		line := lines.Draw(t, "line")
		parsed, err := rfc5424.NewParser().Parse([]byte(line))
		if err != nil {
			t.Fatal(err)
		}
		message := parsed.(*rfc5424.SyslogMessage)
		want := eventOf(message.Base, time.RFC3339Nano)
		if message.StructuredData != nil {
			want.Data = *message.StructuredData
		}
		compare(tb, t, line, want)
	})
}

func TestTraditionalMessagesAgreeWithGoSyslog(tb *testing.T) {
	const stamp = `(Jan|Jun|Dec) ( [1-9]|1\d) ` + clock
	lines := rapid.StringMatching(priority + stamp + ` h[a-z0-9.-]{0,8} [a-z]{1,8}(\[\d{1,5}\])?: [!-~][ -~]{1,20}`)
	rapid.Check(tb, func(t *rapid.T) {
		line := lines.Draw(t, "line")
		parsed, err := rfc3164.NewParser().Parse([]byte(line))
		if err != nil {
			t.Fatal(err)
		}
		compare(tb, t, line, eventOf(parsed.(*rfc3164.SyslogMessage).Base, time.Stamp))
	})
}

func eventOf(message library.Base, layout string) event {
	text := func(part *string) string {
		if part == nil {
			return ""
		}
		return *part
	}
	e := event{
		Host:    text(message.Hostname),
		App:     text(message.Appname),
		Pid:     text(message.ProcID),
		Msgid:   text(message.MsgID),
		Message: text(message.Message),
	}
	if message.Timestamp != nil {
		e.Time = message.Timestamp.Format(layout)
	}
	return e
}

func compare(tb testing.TB, t *rapid.T, line string, want event) {
	events, problems := formattest.Read(tb, syslog.Format(), line)
	var got event
	if len(events) != 1 || json.Unmarshal([]byte(events[0]), &got) != nil {
		t.Fatalf("got %q, with problems %q", events, problems)
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("(-go-syslog +evmap):\n%s", diff)
	}
}
