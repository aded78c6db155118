package expr

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/json"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

func gjsonFunction() Function {
	return Function{
		Name: "gjson", Params: "x?, path",
		Help: "The result of a GJSON path on the event, or on x.",
		Examples: examplesOn(`{"l":[{"s":"x","n":1},{"s":"y","n":4.50}]}`,
			`gjson('l.1.n')`, `4.50`, `gjson('l.#(n>2).s')`, `"y"`, `l | gjson('#')`, `2`),
		build: buildGJSON,
	}
}

func buildGJSON(c *call) Expr {
	query, index, _ := c.query()
	if err := checkDigits(query); err != nil {
		c.fault(index, err)
	}
	steps, rest := gjsonSteps(query)
	start := c.path(c.subject(steps), several)
	if rest == "" && query != "" {
		return Expr{Eval: func() value.Value { return c.a.AsData(c.Frame.asList(start.Eval())) }}
	}
	var parser json.Parser
	rebatch := c.inBatch(len(steps) == 0 && strings.HasPrefix(rest, "#"))
	return c.watchResult(c.node, Expr{Eval: func() value.Value {
		v := rebatch(c.Frame.asList(start.Eval()))
		if v.Kind() == value.Missing {
			return v
		}
		// gjson takes the first of repeated keys, so text that may have any is rebuilt.
		text := v.Raw()
		if v.Kind() != value.List && v.Kind() != value.Object || text == "" || v.Has(value.Untidy) {
			text = c.a.Keep(c.a.AppendJSON(c.a.Buffer(), v))
		}
		result := gjson.Get(text, rest)
		if !result.Exists() {
			return value.Value{}
		}
		found, err := parser.Parse(result.Raw)
		if err != nil {
			return c.Frame.failf("the GJSON path gives %s: %w", message.Quote(result.Raw), err)
		}
		return found
	}})
}

// gjsonSteps returns the plain names that a GJSON path begins with, and the part
// that needs the library. That is all of it, unless it goes on with #.
func gjsonSteps(query string) (steps []syntax.Step, rest string) {
	var key []byte
	start := 0
	for i := 0; i <= len(query); i++ {
		switch {
		case i == len(query) || query[i] == '.':
			if len(key) == 0 {
				return nil, query
			}
			s := syntax.Step{Key: string(key)}
			if index, ok := parseIndex(s.Key); ok && index >= 0 {
				s.Kind, s.Index = syntax.KeyOrIndexStep, index
			}
			steps = append(steps, s)
			key = key[:0]
			start = i + 1
		case query[i] == '\\' && i+1 < len(query):
			i++
			key = append(key, query[i])
		case query[i] == '#' && i == start:
			return steps, query[start:]
		case strings.IndexByte(`*?|#@![]{}()\`, query[i]) >= 0:
			return nil, query
		default:
			key = append(key, query[i])
		}
	}
	return steps, ""
}

func parseIndex(text string) (int, bool) {
	index, err := strconv.Atoi(text)
	return index, err == nil && text[0] != '+' && text != "-0"
}
