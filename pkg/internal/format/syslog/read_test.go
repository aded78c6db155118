package syslog_test

import (
	"testing"

	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/linewise/logtest"
	"github.com/evmap/evmap/pkg/internal/format/syslog"
)

// These are a time as old senders write it, and what an event has of it and of the priority 14.
const (
	old  = "Mar  5 01:02:03"
	at   = `"time":"` + old + `",`
	user = `{"facility":"user","severity":"info",`
)

func TestModern(t *testing.T) {
	const head, fields = "<14>1 - h a - - ", user + `"host":"h","app":"a",`
	logtest.Check(t, syslog.Format(), map[string]string{
		"<191>1 2025-01-02T10:00:00.5+01:00 h a 7 ID - \ufeffup ": `{"facility":"local7","severity":"debug",` +
			`"time":"2025-01-02T10:00:00.5+01:00","host":"h","app":"a","pid":"7","msgid":"ID","message":"up "}`,
		"<0>1 - - - - - -":       `{"facility":"kern","severity":"emerg"}`,
		"\ufeff1 - h - - - - up": `{"host":"h","message":"up"}`,
		"<192>1 - - - - - -":     "the priority is not",

		head + `[a b="\"\\\]" c="C:\d]"][e] [up]`: fields + `"data":{"a":{"b":"\"\\]","c":"C:\\d]"},"e":{}},` +
			`"message":"[up]"}`,
		head + `[a b="1" c="" b="-"][a b="3"]`: fields + `"data":{"a":[{"b":["1","-"],"c":""},{"b":"3"}]}}`,
		head + `[a b="1"c="2" ]`:               fields + `"data":{"a":{"b":"1","c":"2"}}}`,
		head + `[a b="1`:                       `the structured data "a" has neither`,
		head + `[a b="1" c=2]`:                 `the structured data "a" has neither`,
		head + `[act:"in"; n:"1"]`:             fields + `"message":"[act:\"in\"; n:\"1\"]"}`,
		head + "no dash for the data":          fields + `"message":"no dash for the data"}`,

		"<14>1 2025-01-02T10:00:00Z h all is well here": user +
			`"time":"2025-01-02T10:00:00Z","host":"h","message":"all is well here"}`,
	})
}

func TestTraditional(t *testing.T) {
	const head, fields = old + " h ", "{" + at + `"host":"h",`
	logtest.Check(t, syslog.Format(), map[string]string{
		"<14>" + head + "su: a: b":    user + at + `"host":"h","app":"su","message":"a: b"}`,
		head + "su(pam)[7]:  up":      fields + `"app":"su(pam)","pid":"7","message":" up"}`,
		head + "app[web.1]:up":        fields + `"app":"app","pid":"web.1","message":"up"}`,
		head + "kernel:":              fields + `"app":"kernel"}`,
		head + "Google Chrome[7]: up": fields + `"app":"Google Chrome","pid":"7","message":"up"}`,
		head + "h sshd[7]: up":        fields + `"app":"sshd","pid":"7","message":"up"}`,
		head + "h is up":              fields + `"message":"h is up"}`,
		head + "launchd[1] (a[2]): b": fields + `"app":"launchd","pid":"1","message":"(a[2]): b"}`,
		head + "message repeated: 2":  fields + `"message":"message repeated: 2"}`,
		head + "http://a/b":           fields + `"message":"http://a/b"}`,
		head + "list[i] is empty":     fields + `"message":"list[i] is empty"}`,
		old + " CRON: up":             "{" + at + `"app":"CRON","message":"up"}`,
		old + " --- repeated ---":     "{" + at + `"message":"--- repeated ---"}`,
		old + " fe80::1 su: up":       "{" + at + `"host":"fe80::1","app":"su","message":"up"}`,
		"<14>su[7]: up":               user + `"app":"su","pid":"7","message":"up"}`,

		head + "user.info su: up":   user + at + `"host":"h","app":"su","message":"up"}`,
		old + " user.info su[7]: a": user + at + `"app":"su","pid":"7","message":"a"}`,

		"Sat " + old + " CDT 2011 h su: up": `{"time":"Sat ` + old + ` CDT 2011","host":"h","app":"su","message":"up"}`,

		"all is well":                     "the line begins with neither",
		"\tat a.B.c(B.java:4)":            "the line begins with neither",
		"2025-01-02T10:00:00Z INFO a: up": "the line begins with neither",
		"2025-01-02 10:00:00,123 h a: up": "the line begins with neither",
		"-- Boot 1f3c --":                 "skipped a remark",
	})
}

func TestTimes(t *testing.T) {
	for _, time := range []string{
		"Mar 05 01:02:03.123456", "Mar 5 2025 01:02:03", "2025 Mar  5 01:02:03 EDT", "Wed Mar  5 01:02:03 2025",
		"2025-01-02T10:00:00.123456+01:00", "2025-01-02T10:00:00+0100", "2025-01-02 10:00:00-08",
		"Thu 2025-01-02 10:00:00 CET", "2025-01-02 10:00:00 +0100",
	} {
		want := `{"time":"` + time + `","host":"h","app":"a","message":"up"}`
		logtest.Check(t, syslog.Format(), map[string]string{time + " h a: up": want})
	}
}

func TestDevices(t *testing.T) {
	const code = `"app":"%SYS-6-UP",`
	logtest.Check(t, syslog.Format(), map[string]string{
		"<14>12: 034: h: *" + old + ".120 NZDT: %SYS-6-UP: up": user + `"time":"` + old + `.120 NZDT","host":"h",` +
			code + `"data":{"meta":{"sequenceId":["12","034"]},"timeQuality":{"isSynced":"0"}},"message":"up"}`,
		"<14>12: %SYS-6-UP: up":             user + code + `"data":{"meta":{"sequenceId":"12"}},"message":"up"}`,
		"<14>: " + old + ": %SYS-6-UP: up":  user + at + code + `"message":"up"}`,
		"<14>" + old + " h : %SYS-6-UP: up": user + at + `"host":"h",` + code + `"message":"up"}`,
		"<14>" + old + " h: %SYS-6-UP: up":  user + at + `"host":"h",` + code + `"message":"up"}`,
		"<14>su: " + old + " is the time":   user + `"app":"su","message":"` + old + ` is the time"}`,

		"<14> " + old + " h 1,10:00:00,TRAFFIC": user + at + `"host":"h","message":"1,10:00:00,TRAFFIC"}`,
		"<14>date=2025-01-02 time=10:00:00":     user + `"message":"date=2025-01-02 time=10:00:00"}`,
		"<14>" + old + " h info tmm[7]: up":     user + at + `"host":"h","app":"tmm","pid":"7","message":"up"}`,
		"<14>" + old + " h err tmm[7]: up":      user + at + `"host":"h","message":"err tmm[7]: up"}`,
	})
}

func TestFramesAndStart(t *testing.T) {
	const up = user + `"message":"up"}`
	logtest.Check(t, syslog.Format(), map[string]string{
		"6 <14>up7 <14>up\n\n<14>up": up + " " + up + " " + up,
		"7 <14>a\nb":                 user + `"message":"a\nb"}`,
		"6 <14>up9 <14>up":           up + " the input ends in a frame, of which 3 bytes",
	})
	logtest.Check(t, syslog.Format(), map[string]string{
		"<14>a: b\r\n\tc\r\n<14>up": user + `"app":"a","message":"b\n\tc"} ` + up,
	}, `start=^\S`)
}

func TestScannerAllocatesNothing(t *testing.T) {
	const lines = old + " h su[7]: up\n<14>1 - h a - - [a b=\"\\\"\"] up\n6 <14>up<14>1: *" + old + ": %A: up\n"
	formattest.CheckScannerAllocations(t, syslog.Format(), []formattest.Stream{
		{Name: "fields", Demand: formattest.Demand("host", "data.a.b"), Body: lines},
		{Name: "whole", Demand: formattest.Demand(), Body: lines},
	})
}

func FuzzRead(f *testing.F) {
	f.Add("<14>1 2025-01-02T10:00:00Z h a 7 ID [a b=\"\\]\" b=\"\"][c] up")
	f.Add("<14>1: h: *2025 " + old + ".1 UTC: %A: up\n" + old + " h user.info a b[7]: up\n6 <14>up")
	f.Fuzz(func(t *testing.T, text string) {
		logtest.CheckPicks(t, syslog.Format(), text, "time", "host", "data.a.b", "message")
	})
}
