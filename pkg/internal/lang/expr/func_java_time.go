package expr

import (
	"time"

	"github.com/evmap/evmap/pkg/internal/data/javatime"
	"github.com/evmap/evmap/pkg/internal/data/timestamp"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

func timeExtensions() []Function {
	return []Function{
		extension("time:timezoneConvert", "text, pattern, to, from?", value.StringType, buildTimezoneConvert),
	}
}

// readablePattern returns compile with a check that times can be read by the pattern.
func readablePattern(compile func(string) (javatime.Pattern, error)) func(string) (javatime.Pattern, error) {
	return func(text string) (javatime.Pattern, error) {
		pattern, err := compile(text)
		if err != nil {
			return pattern, err
		}
		return pattern, pattern.CheckReadable()
	}
}

// javaZone compiles an argument that is the ID of a zone, which is UTC if it is left out.
func (c *call) javaZone(i int) func() (*time.Location, bool) {
	if !c.has(i) {
		return func() (*time.Location, bool) { return time.UTC, true }
	}
	return prepared(c, i, javatime.Zone)
}

func buildJavaTime(c *call) Expr {
	patternOf := prepared(c, 1, readablePattern(javatime.Compile))
	return c.onText(func(text string) value.Value {
		pattern, ok := patternOf()
		if !ok {
			return value.NewNull()
		}
		t, err := pattern.Parse(text, time.UTC)
		if err != nil {
			return c.Frame.misfit(value.NewString(text), err.Error())
		}
		return c.built(timestamp.Append(c.a.Buffer(), t))
	})
}

func buildFormatJavaTime(c *call) Expr {
	patternOf := prepared(c, 1, javatime.Compile)
	zoneOf := c.javaZone(2)
	return c.onText(func(text string) value.Value {
		pattern, hasPattern := patternOf()
		zone, hasZone := zoneOf()
		if !hasPattern || !hasZone {
			return value.NewNull()
		}
		t, err := timestamp.Parse(text, time.UTC)
		if err != nil {
			return c.Frame.misfit(value.NewString(text), err.Error())
		}
		return c.built(pattern.Append(c.a.Buffer(), t.In(zone)))
	})
}

func buildTimezoneConvert(c *call) Expr {
	patternOf := prepared(c, 1, readablePattern(javatime.CompileModern))
	target := c.javaZone(2)
	source := c.javaZone(3)
	return c.onText(func(text string) value.Value {
		pattern, hasPattern := patternOf()
		to, hasTarget := target()
		from, hasSource := source()
		if !hasPattern || !hasTarget || !hasSource {
			return value.NewNull()
		}
		t, err := pattern.Parse(text, from)
		if err != nil {
			return c.Frame.misfit(value.NewString(text), err.Error())
		}
		return c.built(pattern.Append(c.a.Buffer(), t.In(to)))
	})
}
