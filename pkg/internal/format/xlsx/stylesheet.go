package xlsx

import (
	"fmt"
	"html"
	"strings"
)

// style is one of those that every written workbook has.
type style uint8

const (
	generalStyle style = iota
	headerStyle
	quotedStyle // stays text when it is edited, as if it were typed after an apostrophe
	boolStyle   // without which LibreOffice shows 1 and 0
	dateStyle
	// Each of these is followed by its like with milliseconds.
	timeOfDayStyle
	_
	localTimeStyle
	_
	instantStyle
	_
	durationStyle
	_
	// wholeStyle is followed by one for each number of decimal places.
	wholeStyle
	styleCount = wholeStyle + exactDigits + 1
)

func styleOfText(text string) style {
	if text != "" && strings.IndexByte("=+-@'", text[0]) >= 0 {
		return quotedStyle
	}
	return generalStyle
}

// styleOfNumber takes the places of the number's column, or 0.
func styleOfNumber(number string, places int) style {
	const longestGeneral = 11 // a longer whole number is shown with an exponent
	switch {
	case places > 0 && places <= exactDigits:
		return wholeStyle + style(places)
	case len(number) > longestGeneral && !strings.ContainsAny(number, ".eE"):
		return wholeStyle
	}
	return generalStyle
}

func styleOfTime(m meaning, hasMillis bool) style {
	s := dateStyle
	switch m {
	case timeOfDay:
		s = timeOfDayStyle
	case localTime:
		s = localTimeStyle
	case instant:
		s = instantStyle
	case duration:
		s = durationStyle
	}
	if hasMillis {
		s++
	}
	return s
}

// code returns the style's number format, or "" for the general one.
func (s style) code() string {
	if s >= wholeStyle {
		return strings.TrimSuffix("0."+strings.Repeat("0", int(s-wholeStyle)), ".")
	}
	const day, clock, millis, zone = "yyyy-mm-dd", "hh:mm:ss", ".000", `" UTC"`
	return [...]string{
		boolStyle:          `"TRUE";"TRUE";"FALSE"`,
		dateStyle:          day,
		timeOfDayStyle:     clock,
		timeOfDayStyle + 1: clock + millis,
		localTimeStyle:     day + " " + clock,
		localTimeStyle + 1: day + " " + clock + millis,
		instantStyle:       day + " " + clock + zone,
		instantStyle + 1:   day + " " + clock + millis + zone,
		durationStyle:      "[hh]:mm:ss",
		durationStyle + 1:  "[hh]:mm:ss" + millis,
	}[s]
}

// stylesheet returns the part that declares them all.
func stylesheet() string {
	const firstCustomID = 164
	var formats, styles strings.Builder
	for s := range styleCount {
		id := 0
		own := `fontId="0"`
		if code := s.code(); code != "" {
			id = firstCustomID + int(s-boolStyle)
			fmt.Fprintf(&formats, `<numFmt numFmtId="%d" formatCode="%s"/>`, id, html.EscapeString(code))
			own += ` applyNumberFormat="1"`
		}
		switch s {
		case headerStyle:
			own = `fontId="1" applyFont="1"`
		case quotedStyle:
			own += ` quotePrefix="1"`
		}
		fmt.Fprintf(&styles, `<xf numFmtId="%d" %s fillId="0" borderId="0" xfId="0"/>`, id, own)
	}
	const font = `<sz val="11"/><name val="Calibri"/><family val="2"/>`
	const text = `<styleSheet xmlns="` + mainSpace + `"><numFmts count="%d">%s</numFmts>` +
		`<fonts count="2"><font>` + font + `</font><font><b/>` + font + `</font></fonts>` +
		`<fills count="2"><fill><patternFill patternType="none"/></fill>` +
		`<fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
		`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
		`<cellXfs count="%d">%s</cellXfs>` +
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
	return fmt.Sprintf(text, styleCount-boolStyle, formats.String(), styleCount, styles.String())
}
