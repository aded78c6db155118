package expr

import (
	"cmp"
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/timestamp"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

func timeFunctions() []Function {
	return []Function{
		{
			Name: "time", Params: "x, layout?, zone?", result: value.TimeType,
			Help: "RFC 3339 in UTC. A layout is strftime, or one of s, ms, us and ns; with none or '', any " +
				"spelling that can only mean one day is read. A time without an offset is in zone, or else " +
				"in UTC. An abbreviation such as CST counts, and zone says which is meant.",
			Examples: examples(
				`'31.01.2024 09:30' | time`, `"2024-01-31T09:30:00Z"`,
				`'Wed, 31 Jan 2024 09:30:00 +0100' | time`, `"2024-01-31T08:30:00Z"`,
				`1719835200500 | time('ms')`, `"2024-07-01T12:00:00.5Z"`,
				`'01/07/2024 12:00' | time('%d/%m/%Y %H:%M', 'Europe/Berlin')`, `"2024-07-01T10:00:00Z"`,
				`'01/02/2024' | time`, `error: give a layout`),
			build: buildTime,
		},
		{
			Name: "formatTime", Params: "time, layout, zone?",
			Help: "A time as the layout writes it, in zone or else in UTC. s, ms, us and ns give a number.",
			Examples: examples(
				`'2024-07-01T12:00:00Z' | formatTime('%d %b %H:%M', 'America/New_York')`, `"01 Jul 08:00"`,
				`'2024-07-01T12:00:00.5Z' | formatTime('ms')`, `1719835200500`),
			build: buildFormatTime,
		},
		{
			Name: "now", result: value.TimeType, isVolatile: true,
			Help:     "The time at which the event is mapped, or that of --now.",
			Examples: examples(`now() > '2024'`, `true`),
			build:    buildNow,
		},
	}
}

// zone compiles argument i. It gives nil if that is null or fails.
func (c *call) zone(i int) func() *time.Location {
	if !c.has(i) {
		return func() *time.Location { return time.UTC }
	}
	name := c.arg(i)
	if name.constant {
		if _, err := timestamp.Zone(name.Eval().Raw()); err != nil {
			c.fault(i, err)
		}
	}
	zones := map[string]*time.Location{}
	return func() *time.Location {
		text, ok := c.convert.text(name.Eval())
		if zone := zones[text]; zone != nil || !ok {
			return zone
		}
		text = strings.Clone(text)
		zone, err := timestamp.Zone(text)
		if err != nil {
			c.Frame.Fail(err)
			return nil
		}
		zones[text] = zone
		return zone
	}
}

// timeParser reads a time. One without an offset is in zone.
type timeParser func(text string, zone *time.Location) (time.Time, error)

// onTime builds a function of the time that parse reads from the first argument, in the zone of argument zoneArg.
func (c *call) onTime(parse timeParser, zoneArg int, apply func(time.Time) value.Value) Expr {
	zone := c.zone(zoneArg)
	return c.onText(func(text string) value.Value {
		in := zone()
		if in == nil || strings.TrimSpace(text) == "" {
			return value.NewNull()
		}
		t, err := parse(text, in)
		if err != nil {
			return c.Frame.misfit(value.NewString(text), err.Error())
		}
		return apply(t.In(in))
	})
}

func buildTime(c *call) Expr {
	parse := timestamp.Parse
	if c.has(1) {
		if text, _ := c.literal(1, "the layout"); text != "" {
			layout, err := timestamp.NewLayout(text)
			if err := cmp.Or(err, layout.CheckReadable()); err != nil {
				c.fault(1, err)
			}
			parse = layout.Parse
		}
	}
	return c.onTime(parse, 2, func(t time.Time) value.Value { return c.timeValue(t, nil) })
}

func buildFormatTime(c *call) Expr {
	text, ok := c.literal(1, "the layout")
	layout, err := timestamp.NewLayout(text)
	if err != nil && ok {
		c.fault(1, err)
	}
	kind := value.String
	if layout.IsNumeric() {
		kind = value.Number
	}
	inUTC := func(text string, _ *time.Location) (time.Time, error) { return timestamp.Parse(text, time.UTC) }
	e := c.onTime(inUTC, 2, func(t time.Time) value.Value {
		return value.New(kind, c.a.Keep(layout.Append(c.a.Buffer(), t, t.Location())), 0)
	})
	e.Type = value.New(kind, "", 0).Type()
	return e
}
