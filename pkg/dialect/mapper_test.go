package dialect_test

import (
	"strconv"
	"testing"
)

func mapper(template string) string { return `{"type":"mapper","outputEvent":` + template + `}` }
func filter(cel string) string {
	return `{"type":"filter","celExpression":` + strconv.Quote(cel) + `}`
}

func mapperExamples() []example {
	const event = `{"s":"<x>","n":1.50,"a.b":1,"o":{"z":1,"a":{"k":2}},"l":[{"k":"a","q":1},{"k":"b","q":3}]}`
	examples := []example{
		{
			name: "GJSON",
			mapping: mapper(
				`{"a":"{{l.1.k}}","b":"{{ l.# }}","c":"{{ l.#(q>2).k }}","d":"{{ a\\.b }}",` +
					`"e":"{{ l|@reverse|0.k }}","f":"{{{s,n}}}","g":"{{ o.@keys }}"}`,
			),
			input: event,
			want:  `{"a":"b","b":2,"c":"b","d":1,"e":"b","f":{"s":"<x>","n":1.50},"g":["z","a"]}`,
		},
		{
			name: "constants, and keys that the original loses",
			mapping: mapper(
				`{"n":2.50,"e":{},"l":[[],"{{s}}",null,{"t":true}],"open":"{{ s",` +
					`"@type":"${payload}","x":{"0":"\u00e5"},"":"{{ n }}","a\\.b":1}`,
			),
			input: event,
			want: `{"n":2.50,"e":{},"l":[[],"<x>",null,{"t":true}],"open":"{{ s",` +
				`"@type":"${payload}","x":{"0":"å"},"":1.50,"a.b":1}`,
		},
		{
			name:    "dotted keys merge",
			mapping: mapper(`{"p.a":1,"x":1,"p":{"b":2},"p.a.c":3,"x":2,"o":"{{ o }}","o.a.n":["{{ n }}"]}`),
			input:   event,
			want:    `{"p":{"a":{"c":3},"b":2},"x":2,"o":{"z":1,"a":{"k":2,"n":[1.50]}}}`,
		},
		{
			name:    "casts",
			mapping: mapper(`{"s":{"value":"{{ v }}","castTo":"string"},"n":{"value":"{{ v }}","castTo":"number"}}`),
			input:   `{"v":"1.5"} {"v":true} {"v":null}`,
			want:    lines(`{"s":"1.5","n":1.5}`, `{"s":"true","n":1}`),
			said:    []string{"n: null or empty text is not a number"},
		},
		{
			name:    "an expression is no path",
			mapping: mapper(`{"a":"{{ s || 'u' }}"}`),
			input:   event,
			want:    `{"a":null}`,
			said:    []string{"no GJSON path"},
		},
		{
			name: "the event's type outlasts a mapper",
			mapping: `[` + mapper(`{"k":"{{ key }}"}`) + `,` + filter(
				`eventType == 'a' && data.k != 2`,
			) + `,` + mapper(`{"all":"{{ @this }}"}`) + `]`,
			input: `{"eventName":"a","key":1} {"eventName":"a","key":2} {"key":3}`,
			want:  `{"all":{"k":1}}`,
		},
		{
			name: "the whole event inside a macro, before and after a mapper",
			mapping: "[" + filter(`['a'].all(k, data[k] == 1)`) + "," + mapper(`{"b":"{{ c }}"}`) + "," +
				filter(`['b'].all(k, data[k] == 2) && eventType == ''`) + "]",
			input: `{"a":1,"c":2} {"a":0,"c":2} {"a":1,"c":3}`,
			want:  `{"b":2}`,
		},
		{
			name:     "one of several pipelines",
			pipeline: "2",
			mapping: `{"integrations":[{"source":{"type":"github"},
				"pipelines":[{"processors":[{"type":"rpc-plugin"}]}]},
				{"source":{"type":"jira"},"pipelines":[{"processors":[` + filter(`eventType == "j"`) + `]}]}]}`,
			input: `{"eventType":"x","webhookEvent":"j"} {"eventType":"j","webhookEvent":"x"}`,
			want:  `{"eventType":"x","webhookEvent":"j"}`,
		},
	}
	for _, cel := range []struct {
		text  string
		keeps bool
	}{
		{`true`, true}, {`false`, false}, {`data.s`, true}, {`data.n > 1.0 && !(data.s == "y")`, true},
		{`data.s + 'y' in ['<x>y']`, true}, {`has(data.none) || size(data.l) < 2`, false},
		{`data['a.b'] == 1 ? data.l[0].k.endsWith('a') : false`, true}, {`data.s.matches(r'^<\w>$')`, true},
		{`data.l.exists(i, i.k == 'b' && i.q > data.n)`, true}, {`data.l.all(i, i.q * 2 - 1 >= 2u)`, false},
		{`['n', 'o'].all(k, k in data && size(data) == data.size())`, true}, {`['n'].exists(k, data[k] > 1)`, true},
		{`data.l.exists(i, 'k' in data)`, false}, {`data.l.all(i, size(data) == 5 && data['a.b'] == 1)`, true},
		{`"10" < "9" && string(10) <= '9' && 10 > "9"`, true}, {`'1.10' > '1.9' || null < '1'`, false},
		{`7 / 2 == 3 && -7 / (1 + 1) == -3 && 7.0 / 2.0 == 3.5 && size(data.l) / 3 == 0`, true},
		{`data.s == 1 || 1 != data.s`, true}, {`data.s == 1`, false},
		{`'z' in data.o && eventType == ''`, true}, {`"it\'s" != 'it\u0027s'`, false},
	} {
		e := example{name: cel.text, mapping: filter(cel.text), input: event}
		if cel.keeps {
			e.want = event
		}
		examples = append(examples, e)
	}
	return examples
}

func mapperRefusals() []refusal {
	return []refusal{
		{mapper(`{"a":{"b":"id-{{ x }}"}}`), `"a.b" joins a placeholder`},
		{mapper(`"{{ x }}"`), "is an object"},
		{mapper(`{"a":1,}`), "invalid JSON"},
		{mapper(`{"a":{"value":1,"castTo":"date"}}`), `"date"`},
		{mapper(`{"l":[1],"l.0":2}`), "leads into the list"},
		{`[{"type":"rpc-plugin"}]`, `the processor "rpc-plugin"`},
		{"// note\n" + mapper(`{}`), "m:1:1: invalid JSON"},
		{`[1]`, "a processor is an object"},
		{`{"integrations":[]}`, "no pipeline"},
		{`{"integrations":[{"source":{"type":"jira"},"pipelines":[{},{}]}]}`, "--pipeline: 1 for jira, 2 for jira"},
		{filter(`event == 'a'`), `no variable "event"`},
		{filter(`data.l.map(x, x)`), "the macro map"},
		{filter(`timestamp(data.t) > 1`), "the function timestamp"},
		{filter(`data.a = 1`), "expected an operator"},
		{filter(`'a`), "not closed"},
	}
}

func TestMapper(t *testing.T)         { runExamples(t, mapperExamples()) }
func TestMapperRefusals(t *testing.T) { runRefusals(t, mapperRefusals()) }

func FuzzMapper(f *testing.F) { fuzz(f, mapperExamples(), mapperRefusals()) }
