package syslog

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/format/linewise"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// timeLength returns the length of the date and time that text begins with, with its zone, or 0. It is one of
// ISO 8601 or one such as "Mar  5 01:02:03", which may have a weekday, a fraction, and a year in any of four places.
func timeLength(text string) int {
	rest := skipName(text, "MonTueWedThuFriSatSun")
	if length := isoLength(rest); length > 0 {
		rest = rest[length:]
	} else if length := traditionalLength(rest); length > 0 {
		rest = rest[length:]
	} else {
		return 0
	}
	rest = skipZoneAndYear(rest)
	if !isWordEnd(rest) && rest[0] != ':' {
		return 0
	}
	return len(text) - len(rest)
}

func isISO(time string) bool { return isoLength(time) > 0 }

func isoLength(text string) int {
	const date = "9999-99-99"
	if !hasShape(text, date) || bytescan.At(text, len(date)) != 'T' && bytescan.At(text, len(date)) != ' ' {
		return 0
	}
	clock := clockLength(text[len(date)+1:])
	if clock == 0 {
		return 0
	}
	end := len(date) + 1 + clock
	return end + offsetLength(text[end:])
}

func traditionalLength(text string) int {
	afterYear := skipYear(text)
	rest := skipName(afterYear, "JanFebMarAprMayJunJulAugSepOctNovDec")
	if len(rest) == len(afterYear) {
		return 0
	}
	rest = skipBlanks(rest)
	day := linewise.CountDigits(rest)
	if day == 0 || day > 2 || bytescan.At(rest, day) != ' ' {
		return 0
	}
	rest = skipYear(skipBlanks(rest[day:]))
	clock := clockLength(rest)
	if clock == 0 {
		return 0
	}
	return len(text) - len(skipLateYear(rest[clock:]))
}

func clockLength(text string) int {
	const clock = "99:99:99"
	if !hasShape(text, clock) {
		return 0
	}
	if !hasShape(text[len(clock):], ".9") {
		return len(clock)
	}
	return len(clock) + 1 + linewise.CountDigits(text[len(clock)+1:])
}

func offsetLength(text string) int {
	switch first := bytescan.At(text, 0); {
	case first == 'Z':
		return 1
	case first != '+' && first != '-':
		return 0
	}
	for _, shape := range [...]string{"99:99", "9999", "99"} {
		if hasShape(text[1:], shape) {
			return 1 + len(shape)
		}
	}
	return 0
}

// skipZoneAndYear skips a zone, and the year that the command date puts after it.
func skipZoneAndYear(text string) string {
	rest := skipZone(text)
	if len(rest) == len(text) {
		return text
	}
	return skipLateYear(rest)
}

// skipZone skips a blank and a zone: an offset, a usual name, or any that one of Cisco's %CODES follows.
func skipZone(text string) string {
	after, hasBlank := strings.CutPrefix(text, " ")
	if !hasBlank {
		return text
	}
	end := 0
	for end < len(after) && 'A' <= after[end] && after[end] <= 'Z' {
		end++
	}
	name, rest := after[:end], after[end:]
	if name == "" {
		rest = after[offsetLength(after):]
	}
	switch {
	case len(rest) == len(after) || !isWordEnd(rest) && rest[0] != ':':
		return text
	case name == "" || isUsualZone(name) || len(name) <= len("AEST") && strings.HasPrefix(rest, ": %"):
		return rest
	}
	return text
}

func isUsualZone(name string) bool {
	switch name {
	case "UTC", "GMT", "BST", "CET", "CEST", "EET", "EEST", "MSK", "IST", "JST", "KST", "AEST", "AEDT",
		"EST", "EDT", "CST", "CDT", "MST", "MDT", "PST", "PDT":
		return true
	}
	return false
}

// skipName skips one of some names of three letters, and the blank after it.
func skipName(text, names string) string {
	const length = 3
	if bytescan.At(text, length) != ' ' {
		return text
	}
	for ; names != ""; names = names[length:] {
		if names[:length] == text[:length] {
			return text[length+1:]
		}
	}
	return text
}

func skipYear(text string) string {
	if !isYear(text) {
		return text
	}
	return skipBlanks(text[len("2006"):])
}

// skipLateYear skips a blank and a year.
func skipLateYear(text string) string {
	if strings.HasPrefix(text, " ") && isYear(text[1:]) {
		return text[len(" 2006"):]
	}
	return text
}

// isYear reports whether the first word of text is a year.
func isYear(text string) bool {
	isInRange := hasShape(text, "2099") || hasShape(text, "1999") && text[1] == '9'
	return isInRange && (isWordEnd(text[4:]) || text[4] == ':')
}

// hasShape reports whether text begins with a shape, in which 9 stands for any digit.
func hasShape(text, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if text[i] != shape[i] && (shape[i] != '9' || !linewise.IsDigit(text[i])) {
			return false
		}
	}
	return true
}
