package format

import (
	"regexp"
	"strings"
	"sync"
)

// IsLogLine reports whether line begins with a time or a level, as lines of logs do and no header or pair does.
func IsLogLine(line string) bool {
	line = strings.TrimLeft(line, "[( ")
	return TimeLength(line) > 0 || beginsWithLevel(line)
}

// TimeLength returns the length of the date or time that text begins with, or 0.
func TimeLength(text string) int {
	const longest = 64
	text = text[:min(len(text), longest)]
	if text == "" || text[0] > 'Z' || !strings.ContainsAny(text, "0123456789") {
		return 0
	}
	return len(timePattern().FindString(text))
}

// timePattern is compiled when it is first needed, since most runs do not need it.
var timePattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		clock   = `\d\d?:\d\d(:\d\d?)?(,\d{3}\b|[.:]\d+)?(Z|[-+]\d\d:?\d\d)?`
		date    = `\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.](\d\d?|[A-Z][a-z]{2})[-/.]\d{2,4}`
		weekday = `((Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?`
		month   = `(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)`
		named   = weekday + `(\d{4} )?(` + month + ` +\d\d?|\d\d? ` + month + `)(,? \d{4})?`
		compact = `[IWEF]\d{4}|\d{6,8}|\d\d[-/.]\d\d`
		seconds = `\d{9,10}\.\d+ |\d+\.\d{6}\]` // since 1970, or since a machine was started
	)
	const dated = `(` + date + `|` + named + `|` + compact + `)[T :,_-] ?` + clock
	return regexp.MustCompile(`^(` + dated + `|` + date + `|` + clock + `|` + seconds + `)`)
})

func beginsWithLevel(line string) bool {
	end := strings.IndexAny(line, " :]")
	return end >= 0 && IsLevel(line[:end])
}

// IsLevel reports whether word is the level of a log's line, in capitals.
func IsLevel(word string) bool {
	switch word {
	case "TRACE", "DEBUG", "INFO", "NOTICE", "WARN", "WARNING", "ERROR", "SEVERE", "CRITICAL", "FATAL":
		return true
	}
	return false
}
