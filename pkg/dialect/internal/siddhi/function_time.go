package siddhi

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/data/javatime"
)

// To Siddhi a time is text in a pattern, or a long that counts milliseconds. Between the steps here it is evmap's.

const (
	datePattern    = "yyyy-MM-dd"
	secondsPattern = "yyyy-MM-dd HH:mm:ss"
	defaultPattern = "yyyy-MM-dd HH:mm:ss.SSS"
)

func timeFunctions() map[string]function {
	return map[string]function{
		"currentDate":             fixed(formatted(now(), literal(datePattern))),
		"currentTime":             fixed(formatted(now(), literal("HH:mm:ss"))),
		"currentTimestamp":        {0, 1, call.currentTimestamp},
		"utcTimestamp":            {0, 1, call.utcTimestamp},
		"timestampInMilliseconds": {0, 2, call.inMilliseconds},
		"date":                    {1, 2, call.date},
		"dayOfWeek":               {1, 2, call.dayOfWeek},
		"dateFormat":              {2, 3, call.dateFormat},
		"dateAdd":                 {3, 4, func(c call) term { return c.moved(c.args[1]) }},
		"dateSub":                 {3, 4, func(c call) term { return c.moved(translate.Negate(c.args[1])) }},
		"dateDiff":                {2, 4, call.daysBetween},
		"extract":                 {2, 4, call.extract},
		"timezoneConvert":         own(translate.String, 3, 4),
	}
}

func now() term { return translate.Apply(translate.String, "now") }

func milliseconds(time term) term {
	return translate.Apply(translate.Long, "formatTime", time, literal("ms"))
}

func formatted(time, pattern term) term {
	return translate.Apply(translate.String, "formatJavaTime", time, pattern)
}

// datePattern returns an argument that is a date pattern, or fallback if it is left out.
func (c call) datePattern(i int, fallback string) term {
	if !c.has(i) {
		return literal(fallback)
	}
	if c.isLiteral(i) {
		if _, err := javatime.Compile(c.text(i, "")); err != nil {
			return c.faultf(c.node.args[i], "%v", err)
		}
	}
	return c.args[i]
}

// time returns an argument that is a time: milliseconds, or else text in the pattern.
func (c call) time(i int, pattern term) term {
	if c.args[i].Type.IsNumber() {
		return translate.Apply(translate.String, "time", c.args[i], literal("ms"))
	}
	return translate.Apply(translate.String, "javaTime", c.args[i], pattern)
}

// unit returns an argument that names a unit of time, as evmap spells it.
func (c call) unit(i int) string {
	units := []string{"year", "quarter", "month", "week", "day", "hour", "minute", "second"}
	unit := strings.ToLower(c.text(i, "the unit"))
	if c.isLiteral(i) && !slices.Contains(units, unit) {
		c.faultf(c.node.args[i], "there is no unit %s", withHint(unit, units))
	}
	return unit
}

func (c call) currentTimestamp() term {
	args := append([]term{now(), literal(secondsPattern)}, c.args...)
	return translate.Apply(translate.String, "formatJavaTime", args...)
}

func (c call) utcTimestamp() term { return formatted(now(), c.datePattern(0, secondsPattern)) }

func (c call) inMilliseconds() term {
	if !c.has(0) {
		return milliseconds(now())
	}
	return milliseconds(c.time(0, c.datePattern(1, defaultPattern)))
}

func (c call) date() term {
	return formatted(c.time(0, c.datePattern(1, datePattern)), literal(datePattern))
}

func (c call) dayOfWeek() term {
	return formatted(c.time(0, c.datePattern(1, datePattern)), literal("EEEE"))
}

func (c call) dateFormat() term {
	return formatted(c.time(0, c.datePattern(2, defaultPattern)), c.datePattern(1, ""))
}

// moved gives a time some units later, as text in the form that it came in.
func (c call) moved(amount term) term {
	pattern := c.datePattern(3, defaultPattern)
	later := translate.Apply(translate.String, "addTime", c.time(0, pattern), amount, literal(c.unit(2)))
	if c.args[0].Type.IsNumber() {
		return translate.Apply(translate.String, "string", milliseconds(later))
	}
	return formatted(later, pattern)
}

func (c call) daysBetween() term {
	first := c.time(0, c.datePattern(2, defaultPattern))
	second := c.time(1, c.datePattern(3, defaultPattern))
	days := translate.Apply(translate.Double, "diffTime", first, second, literal("day"))
	return translate.Apply(translate.Long, "trunc", days)
}

// extract takes (milliseconds, unit, locale?) or (unit, text, pattern?, locale?).
func (c call) extract() term {
	if c.args[0].Type.IsNumber() {
		return c.field(c.time(0, null()), c.unit(1), 2)
	}
	return c.field(c.time(1, c.datePattern(2, defaultPattern)), c.unit(0), 3)
}

// field returns the number that a time has for a unit. locale is the argument that says how weeks count.
func (c call) field(time term, unit string, locale int) term {
	letters := map[string]string{
		"year": "y", "quarter": "M", "month": "M", "week": "w", "day": "d", "hour": "H", "minute": "m", "second": "s",
	}
	digits := formatted(time, literal(letters[unit]))
	if unit == "week" && c.has(locale) && c.hasISOWeeks(locale) {
		digits = translate.Apply(translate.String, "formatTime", time, literal("%V"))
	}
	number := translate.Apply(translate.Int, "int32", digits)
	if unit == "quarter" {
		return translate.Apply(translate.Int, "ceil", translate.Binary(translate.Double, number, "/", numeral("3")))
	}
	return number
}

// hasISOWeeks reports whether a locale counts weeks as ISO 8601 does, and not as the United States do.
func (c call) hasISOWeeks(i int) bool {
	const asISO = "AD AT AX BE BG CH CZ DE DK EE ES FI FJ FO FR GB GF GG GI GP GR HU IE IM IS IT JE LI LT LU MC MQ " +
		"NL NO PL RE RU SE SJ SK SM VA"
	const asUnitedStates = "AG AS AU BD BR BS BT BW BZ CA CN CO DM DO ET GT GU HK HN ID IL IN JM JP KE KH KR LA MH " +
		"MM MO MT MX MZ NI NP PA PE PH PK PR PY SA SG SV TH TT TW UM US VE VI WS YE ZA ZW"
	_, country, _ := strings.Cut(c.text(i, "the locale"), "_")
	isISO := slices.Contains(strings.Fields(asISO), country)
	if c.isLiteral(i) && !isISO && !slices.Contains(strings.Fields(asUnitedStates), country) {
		c.faultf(c.node.args[i], "evmap counts weeks only in a locale that does so like en_US or like fr_FR")
	}
	return isISO
}
