package expr

import (
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/timestamp"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

func calendarFunctions() []Function {
	return []Function{
		{
			Name: "addTime", Params: "time, n, unit, zone?", result: value.TimeType,
			Help: "The time n units later. A unit is year, quarter, month, week, day, hour, minute, second, ms, " +
				"us or ns. " +
				"A day or more moves the calendar of zone, or else of UTC, and a month that is too short gives " +
				"its last day.",
			Examples: examples(
				`addTime('2024-01-31T09:30:00Z', 1, 'month')`, `"2024-02-29T09:30:00Z"`,
				`addTime('2024-03-30T11:00:00Z', 1, 'day', 'Europe/Berlin')`, `"2024-03-31T10:00:00Z"`,
				`addTime('2024-01-31T09:30:00Z', -1.5, 'hour')`, `"2024-01-31T08:00:00Z"`,
			),
			build: buildAddTime,
		},
		{
			Name: "diffTime", Params: "a, b, unit", result: value.NumberType,
			Help: "How many units a is after b, with a fraction. Months, quarters and years count only whole " +
				"ones, in UTC.",
			Examples: examples(
				`diffTime('2024-01-02T12:00:00Z', '2024-01-01', 'day')`, `1.5`,
				`diffTime('2024-01-30', '1990-01-31', 'year')`, `33`,
			),
			build: buildDiffTime,
		},
		{
			Name: "truncTime", Params: "time, unit, zone?", result: value.TimeType,
			Help: "The start of the unit that the time is in, in zone or else in UTC. A week starts on Monday.",
			Examples: examples(
				`truncTime('2024-03-30T11:45:00Z', 'month')`, `"2024-03-01T00:00:00Z"`,
				`truncTime('2024-03-30T23:30:00Z', 'day', 'Europe/Berlin')`, `"2024-03-30T23:00:00Z"`,
			),
			build: buildTruncTime,
		},
	}
}

func (c *call) timeUnit(i int) timestamp.Unit {
	name, ok := c.literal(i, "the unit")
	unit, err := timestamp.UnitNamed(name)
	if err != nil && ok {
		c.fault(i, err)
	}
	return unit
}

// instant compiles an argument that is a time, which is false if it is null or fails.
func (c *call) instant(i int) func() (time.Time, bool) {
	arg := c.arg(i)
	return func() (time.Time, bool) {
		text, ok := c.convert.text(arg.Eval())
		if !ok || strings.TrimSpace(text) == "" {
			return time.Time{}, false
		}
		t, err := timestamp.Parse(text, time.UTC)
		if err != nil {
			c.Frame.misfit(value.NewString(text), err.Error())
		}
		return t, err == nil
	}
}

func (c *call) timeValue(t time.Time, err error) value.Value {
	if err != nil {
		return c.Frame.Fail(err)
	}
	return c.built(timestamp.Append(c.a.Buffer(), t)).With(value.JSONSafe | value.CSVSafe)
}

func buildAddTime(c *call) Expr {
	count, unit := c.asNumber(c.arg(1)), c.timeUnit(2)
	return c.onTime(timestamp.Parse, 3, func(t time.Time) value.Value {
		n, ok := count()
		if !ok {
			return value.NewNull()
		}
		return c.timeValue(unit.Add(t, n))
	})
}

func buildDiffTime(c *call) Expr {
	later, earlier, unit := c.instant(0), c.instant(1), c.timeUnit(2)
	return c.fromNumber(func() (number.Decimal, bool) {
		a, hasLater := later()
		b, hasEarlier := earlier()
		return unit.Between(a, b), hasLater && hasEarlier
	}, 0)
}

func buildTruncTime(c *call) Expr {
	unit := c.timeUnit(1)
	return c.onTime(timestamp.Parse, 2, func(t time.Time) value.Value { return c.timeValue(unit.Start(t), nil) })
}
