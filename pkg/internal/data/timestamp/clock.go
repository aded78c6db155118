package timestamp

const (
	nanoPlaces = 9
	leapSecond = 60
)

type clock struct {
	hour, minute, second, nanos int
	half                        half
}

// half is the part of the day in which the hours of a clock are counted.
type half uint8

const (
	wholeDay half = iota
	morning
	afternoon
)

func (s *scanner) anyClock() (c clock) {
	c.hour = s.number(1, 2)
	if s.hasField() {
		c.minute = s.number(2, 2)
		if s.hasField() {
			c.second = s.number(2, 2)
			if s.take('.') || s.take(',') {
				c.nanos = s.fraction(nanoPlaces)
				s.skip("0")
			}
		}
	}
	s.skip(" ")
	c.half = s.halfOfDay()
	return c
}

// halfOfDay reads am or pm, if that comes and does not begin a zone such as AMT.
func (s *scanner) halfOfDay() half {
	ahead := *s
	switch {
	case len(ahead.word()) != len("am"):
	case s.takeFolded("am"):
		return morning
	case s.takeFolded("pm"):
		return afternoon
	}
	return wholeDay
}

// on24Hours returns the clock with the hours of a whole day, unless its hour is not in its half.
func (c clock) on24Hours() (clock, bool) {
	fits := true
	switch c.half {
	case morning:
		fits = c.hour <= 12
		c.hour %= 12
	case afternoon:
		fits = c.hour >= 1 && c.hour <= 23
		c.hour = c.hour%12 + 12
	}
	c.half = wholeDay
	return c, fits
}
