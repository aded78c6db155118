package syslog

import (
	"errors"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format/linewise"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

var (
	errNoHeader = errors.New("the line begins with neither a <priority> nor a time and a host; " +
		"if it continues the one above, say with -I start=REGEX how a message begins")
	errPriority = errors.New("the priority is not from 0 to 191")
)

// entry is the parts of a message, as they are written. Whatever is not known to be another part stays in message.
type entry struct {
	hasPriority        bool
	facility, severity string
	time, host         string
	app, pid, msgid    string
	elements           string // of structured data, known to be valid
	message            string

	// Cisco's devices have these before the time.
	counters     [2]string
	isClockUnset bool
}

func (e *entry) parse(line string) error {
	text, err := e.parsePriority(strings.TrimPrefix(line, linewise.ByteOrderMark))
	if err != nil {
		return err
	}
	if rest, hasVersion := strings.CutPrefix(text, "1 "); hasVersion {
		fits, err := e.parseModern(rest)
		if fits {
			return err
		}
		if timeLength(rest) > 0 { // some devices have the version, and then go on in the old way
			text = rest
		}
	}
	return e.parseTraditional(text)
}

func (e *entry) parsePriority(line string) (rest string, err error) {
	if bytescan.At(line, 0) != '<' {
		return line, nil
	}
	end := 1 + linewise.CountDigits(line[1:])
	if end == 1 || bytescan.At(line, end) != '>' {
		return line, nil
	}
	priority := 0
	for i := 1; i < end; i++ {
		priority = 10*priority + int(line[i]-'0')
		if priority >= len(facilities)*len(severities) {
			return "", errPriority
		}
	}
	e.hasPriority = true
	e.facility = facilities[priority/len(severities)]
	e.severity = severities[priority%len(severities)]
	return line[end+1:], nil
}

// The names by their numbers.
var (
	facilities = [...]string{
		"kern", "user", "mail", "daemon", "auth", "syslog", "lpr", "news",
		"uucp", "cron", "authpriv", "ftp", "ntp", "audit", "alert", "clock",
		"local0", "local1", "local2", "local3", "local4", "local5", "local6", "local7",
	}
	severities = [...]string{"emerg", "alert", "crit", "err", "warning", "notice", "info", "debug"}
)

// parseModern reads what follows the version of RFC 5424, if that fits:
//
//	time host app pid msgid [id name="value"] message
func (e *entry) parseModern(text string) (fits bool, err error) {
	var words [5]string
	for i := range words {
		words[i], text = cutWord(text)
		if words[i] == "" {
			return false, nil
		}
	}
	stamp, id := words[0], words[4]
	if stamp != "-" && isoLength(stamp) != len(stamp) {
		return false, nil
	}
	switch first, rest := cutWord(text); {
	case first == "-":
		text = rest
	case beginsWithElement(text):
		length, err := elementsLength(text)
		if err != nil {
			return true, err
		}
		e.elements = text[:length]
		text = strings.TrimPrefix(text[length:], " ")
	case id != "-": // without a dash or data in their place, the words may be those of a sentence
		return false, nil
	}
	e.time, e.host, e.app, e.pid, e.msgid = stamp, words[1], words[2], words[3], id
	e.message = strings.TrimPrefix(text, linewise.ByteOrderMark)
	return true, nil
}

// cutWord returns the text before the first blank or line break, and that after it.
func cutWord(text string) (word, rest string) {
	for i := range len(text) {
		if c := text[i]; c == ' ' || c == '\n' {
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}
