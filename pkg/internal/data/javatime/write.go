package javatime

import (
	"strconv"
	"time"
)

// Append appends t as it is in its own zone.
func (p Pattern) Append(dst []byte, t time.Time) []byte {
	for _, field := range p.parts {
		switch {
		case field.letter == 0:
			dst = append(dst, field.literal...)
		case field.letter == fraction:
			digits := appendPadded(dst, t.Nanosecond(), 9)
			dst = digits[:len(dst)+min(field.count, 9)]
		case field.isNumber():
			dst = appendPadded(dst, field.number(t), field.count)
		default:
			dst = field.appendWord(dst, t)
		}
	}
	return dst
}

func appendPadded(dst []byte, n, width int) []byte {
	for rest := max(n, 1); rest > 0; rest /= 10 {
		width--
	}
	for range width {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, int64(n), 10)
}

func (p part) number(t time.Time) int {
	switch p.letter {
	case 'H':
		return t.Hour()
	case 'k':
		return (t.Hour()+23)%24 + 1
	case 'K':
		return t.Hour() % 12
	case 'h':
		return (t.Hour()+11)%12 + 1
	case 'm':
		return t.Minute()
	case 's':
		return t.Second()
	case 'S':
		return t.Nanosecond() / int(time.Millisecond)
	}
	return p.dateNumber(t)
}

func (p part) dateNumber(t time.Time) int {
	switch p.letter {
	case 'y':
		return p.year(t)
	case 'Y':
		return p.year(endOfWeek(t))
	case 'M', 'L':
		return int(t.Month())
	case 'd':
		return t.Day()
	case 'D':
		return t.YearDay()
	case 'w':
		return (endOfWeek(t).YearDay() + 6) / 7
	case 'W':
		return (t.Day() + daysToSaturday(t) + 6) / 7
	case 'F':
		return (t.Day() + 6) / 7
	}
	return (int(t.Weekday())+6)%7 + 1 // u, which is 1 on Monday
}

func (p part) year(t time.Time) int {
	if p.count == 2 {
		return t.Year() % 100
	}
	return t.Year()
}

func daysToSaturday(t time.Time) int { return int(time.Saturday - t.Weekday()) }

// endOfWeek returns the Saturday of t's week. A week belongs to the year in which it ends.
func endOfWeek(t time.Time) time.Time { return t.AddDate(0, 0, daysToSaturday(t)) }

func (p part) appendWord(dst []byte, t time.Time) []byte {
	switch p.letter {
	case 'G':
		return append(dst, "AD"...)
	case 'M', 'L':
		return append(dst, p.name(t.Month().String())...)
	case 'E':
		return append(dst, p.name(t.Weekday().String())...)
	case 'a':
		return t.AppendFormat(dst, "PM")
	case 'z':
		if p.count > 3 && t.Location() == time.UTC {
			return append(dst, "Coordinated Universal Time"...)
		}
		return t.AppendFormat(dst, "MST")
	case 'Z':
		if p.count == 2 {
			return t.AppendFormat(dst, "-07:00")
		}
		return t.AppendFormat(dst, "-0700")
	}
	offsets := [...]string{"Z07", "Z0700", "Z07:00"} // for X, XX and XXX
	return t.AppendFormat(dst, offsets[p.count-1])
}

// name returns a month or a day of the week, which fewer than four letters shorten.
func (p part) name(full string) string {
	if p.count < 4 {
		return full[:3]
	}
	return full
}
