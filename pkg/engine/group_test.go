package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/engine"
)

func TestGroups(t *testing.T) {
	const rows = "k,a.b,N\nx,1,1\ny,2,2\nx,3,3\n"
	const shops = `{"s":"n","o":[{"id":1,"l":[{"k":"a"},{"k":"b"}]},{"id":2,"l":[{"k":"b"},{"k":"c"}]}]}`
	checkExamples(t, []example{
		{
			name:    "columns as a mapping finds them",
			mapping: "group: k\nmap: '{{ [k, a.b, $group[*].n, $index, $line] }}'",
			input:   rows, want: `["x","1",["1","3"],0,2] ["y","2",["2"],1,3]`,
		},
		{
			name: "null and missing are one key", mapping: "group: [k, j]\nmap: '{{ $group | length }}'",
			input: `{"k":1} {"k":"1","j":null} {"k":1,"j":""} {"j":1} {"k":1.0}`, want: `2 1 1 1`,
		},
		{
			name: "what was around the first event", input: shops, want: `["a","n",1] ["b","n",1] ["c","n",2]`,
			mapping: "each: o.l\ngroup: k\nmap: '{{ [$group[0].k, $root.s, $parent.id] }}'",
		},
		{
			name: "and in a loop, if all share it", input: shops,
			want:    `[{"p":["a","n"]},{"p":["a","n"]}] [{"p":["b","n"]},{"p":["b","n"]}]`,
			mapping: "each: o.l\ngroup: $parent.id\nmap: {$each: $group, p: '{{ [$parent.k, $root.s] }}'}",
		},
		{
			name: "but not if they differ", input: shops, want: `[{"p":1}] [{"p":2}]`, message: "differ in $parent.id",
			mapping: "each: o.l\ngroup: k\nmap: {$each: $group, p: '{{ $parent.$parent.id }}'}",
		},
		{
			name: "nor in a map", input: rows, want: `[3]`, message: "differ in $line",
			mapping: "group: k\nmap: '{{ $group.map($line) }}'",
		},
		{
			name: "nor under a later each", input: shops, want: `1 2`, message: "differ in $o.id",
			mapping: "steps: [{id: o, each: o}, {each: l, group: k}, {each: $group, map: '{{ $o.id }}'}]",
		},
		{
			name: "where a field keeps it for each", input: shops, want: `[1] [1,2] [2]`,
			mapping: "steps: [{each: o.l, set: {o: '{{ $parent.id }}'}}, {group: k, map: '{{ $group.map(o) }}'}]",
		},
		{
			name: "groups of groups", input: shops, want: `["n",[1,2,1]]`,
			mapping: "steps:\n- {id: d}\n- {each: o.l, group: k, map: {n: '{{ $group | length }}'}}\n" +
				"- {group: {all: true}, map: '{{ [$d.s, $group[*].n] }}'}",
		},
		{
			name: "a mask", mapping: "each: l\ngroup: k\nmask: pin\nmap: '{{ [$group, $root.pin] }}'",
			input: `{"pin":1,"l":[{"k":1,"pin":2}]}`, want: `[[{"k":1,"pin":"***"}],"***"]`,
		},
		{
			name: "XML stays XML", mapping: bareXML + "each: r.e\ngroup: '@k'\nmap: {e: '{{ $group }}'}",
			input: `<r xmlns:p="u"><e k='1'>a<p:b/>c</e><e k='1'><!--c--><b/></e></r>`,
			want:  `<event><e xmlns:p="u" k='1'>a<p:b/>c</e><e xmlns:p="u" k='1'><!--c--><b/></e></event>`,
		},
		{
			name: "a slip after it", mapping: "group: k\nmap: '{{ $group[*].nn }}'", input: `{"k":1,"n1":1}`,
			want: `[]`, message: `did you mean "n1"?`,
		},
		{
			name: "a limit after it", mapping: "group: k\nlimit: 1\nmap: '{{ $group[*].n }}'",
			input: rows, want: `["1","3"]`,
		},
		{
			name: "a limit before it", mapping: "steps: [{limit: 2}, {group: {all: true}, map: '{{ $group[*].n }}'}]",
			input: rows + "bad\n", want: `["1","2"]`,
		},
		{
			name: "unique keeps what is around", mapping: "each: o.l\nunique: k\nmap: '{{ [k, $parent.id, $index] }}'",
			input: shops, want: `["a",1,0] ["b",1,1] ["c",2,3]`,
		},
		{name: "a null key is no repeat", mapping: "unique: k", input: `{} {"k":null}`, want: `{} {"k":null}`},
		{name: "documents", mapping: toXML + "limit: 1", input: "<a/>\n<b/>\n", want: `<a/>`},
	})
}

func TestIf(t *testing.T) {
	checkExamples(t, []example{
		{
			name: "fields and items", input: `{"n":1} {"n":2}`, want: `{"o":{"n":1},"l":[]} {"t":null,"l":[2]}`,
			mapping: "map: {o: {$if: n == 1, n: '{{ n }}'}, t: {$if: n == 2, $then: '{{ no }}' }, " +
				"l: [{$if: n == 2, $then: 2}]}",
			message: "matches nothing",
		},
		{
			name: "under $each", mapping: "map: {$each: l, $if: $ > 1, $then: '{{ $ * 2 }}'}",
			input: `{"l":[1,2,3]}`, want: `[4,6]`,
		},
		{
			name: "in XML", mapping: bareXML + "map: {'@k': {$if: 'false', $then: 1}, a: {$if: 'true', $then: 2}}",
			input: `{}`, want: `<event><a>2</a></event>`,
		},
		{name: "no bool", mapping: "map: {a: {$if: n, b: 1}}", input: `{"n":1}`, message: "a: 1 is not a bool"},
	})
}

// keyed is an event of the model. Its number is also its line.
type keyed struct{ key, number int }

// modelOf returns the numbers of the events in each result of a step.
func modelOf(step string, events []keyed) [][]int {
	var groups [][]int
	open := map[int]int{}
	for i, e := range events {
		key := e.key
		if !strings.Contains(step, "k") {
			key = 0
		}
		at, known := open[key]
		switch {
		case known && strings.HasPrefix(step, "unique"):
			continue
		case !known, strings.Contains(step, "size") && len(groups[at]) == 3,
			strings.Contains(step, "adjacent") && events[i-1].key != key:
			at = len(groups)
			open[key] = at
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], e.number)
	}
	return groups
}

func TestGroupsAndUniqueAgreeWithAPlainModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var events []keyed
		var input strings.Builder
		for i, key := range rapid.SliceOfN(rapid.IntRange(0, 6), 0, 60).Draw(t, "keys") {
			events = append(events, keyed{key, i + 1})
			fmt.Fprintf(&input, "{\"k\":%d,\"n\":%d}\n", key, i+1)
		}
		step := oneOf(t, "step", "unique: k", "group: k", "group: {by: k, adjacent: true}", "group: {size: 3}",
			"group: {by: k, size: 3}", "group: {by: k, size: 3, adjacent: true}", "group: {all: true}")
		list := oneOf(t, "list", "$group[*].n", "$group.map(get($, 'n'))")
		if step == "unique: k" {
			list = "[n]"
		}
		groups := modelOf(step, events)
		options := engine.Options{
			Jobs:        rapid.IntRange(1, 4).Draw(t, "jobs"),
			BlockSize:   rapid.IntRange(1, 200).Draw(t, "block size"),
			GroupMemory: rapid.SampledFrom([]int{1, 66_000, 0}).Draw(t, "memory"),
			Limit:       rapid.SampledFrom([]int64{0, 0, 2}).Draw(t, "limit of the run"),
		}
		if limit := rapid.IntRange(0, 4).Draw(t, "limit of the step"); limit > 0 {
			step += fmt.Sprint("\nlimit: ", limit)
			groups = groups[:min(len(groups), limit)]
		}
		// The group with the seventh event fails.
		yaml := fmt.Sprintf("%s\nmap: \"{{ 7 in %s ? fail('7') : %[2]s | join(' ') }}\"", step, list)
		got := run(t, compile(t, options, yaml), text(input.String()))
		var want outcome
		for _, numbers := range groups {
			if options.Limit > 0 && want.Stats.Written == options.Limit {
				break
			}
			want.expect(numbers, strings.Split(input.String(), "\n"))
		}
		if diff := cmp.Diff([]any{want.Output, want.Rejects}, []any{got.Output, got.Rejects}); diff != "" {
			t.Fatalf("%s\n%s", yaml, diff)
		}
	})
}

func (o *outcome) expect(numbers []int, lines []string) {
	if !slices.Contains(numbers, 7) {
		o.Output += `"` + strings.Trim(fmt.Sprint(numbers), "[]") + "\"\n"
		o.Stats.Written++
		return
	}
	for _, n := range numbers {
		o.Rejects = append(o.Rejects, lines[n-1])
	}
}

func TestAGroupPastTheLimitIsRejectedEventByEvent(t *testing.T) {
	input := strings.Repeat("{\"k\":1}\n", 9) + "{\"k\":2}\n"
	for _, step := range []string{"group: k", "group: {by: k, adjacent: true}"} {
		for _, memory := range []int{0, 1} {
			options := engine.Options{MaxEventSize: 50, GroupMemory: memory}
			o := run(t, compile(t, options, step+"\nmap: '{{ $group[*].k }}'"), text(input))
			if o.Output != "[2]\n" || len(o.Rejects) != 9 || !strings.Contains(o.Messages[0], "--max-event-size") {
				t.Errorf("%s gives %q with %q", step, o.Output, o.Messages)
			}
		}
	}
}

func TestALimitEndsARunThatIsWaitingForInput(t *testing.T) {
	for yaml, limit := range map[string]int64{"limit: 2": 0, "where: n > 0": 2, "unique: n": 2} {
		open, feed := io.Pipe()
		go func() { _, _ = io.WriteString(feed, "{\"n\":1}\n{\"n\":2}\n{bad}\n") }()
		o := run(t, compile(t, engine.Options{Limit: limit, Jobs: 2}, yaml), engine.Reader("in", open),
			engine.File("none"))
		if o.Output != "{\"n\":1}\n{\"n\":2}\n" || len(o.Messages) > 0 || !o.Stats.Complete() {
			t.Errorf("%s gives %q with %q", yaml, o.Output, o.Messages)
		}
		_ = feed.Close()
	}
}

func TestTheLimitOfARunDoesNotDependOnBlocks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{"{\"l\":[1,2]}\n", "{\"l\":[]}\n", "{x\n", "{\"l\":[\"a\",3]}\n"})
		input := strings.Join(rapid.SliceOfN(pieces, 0, 20).Draw(t, "pieces"), "")
		yaml := "input: {format: json}\neach: l\nmap: '{{ $ | int }}'" + oneOf(t, "step", "", "\nlimit: 4")
		limit := rapid.Int64Range(0, 6).Draw(t, "limit")
		want := run(t, compile(t, engine.Options{Limit: limit, Jobs: 1}, yaml), text(input))
		options := engine.Options{Limit: limit, Jobs: 3, BlockSize: rapid.IntRange(1, 40).Draw(t, "block size")}
		if diff := cmp.Diff(want, run(t, compile(t, options, yaml), text(input))); diff != "" {
			t.Fatal(diff)
		}
	})
}

// interrupt runs a mapping on a stream that stays open, and ends the run once the stream has fallen silent.
func interrupt(t *testing.T, yaml, input string) (output, notice string, stats engine.Stats) {
	t.Helper()
	open, feed := io.Pipe()
	defer func() { _ = feed.Close() }()
	go func() { _, _ = io.WriteString(feed, input) }()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var out strings.Builder
	reporter := engine.Reporter{Idle: func(held string) {
		notice = held
		cancel()
	}}
	program := compile(t, engine.Options{Jobs: 1}, yaml+"\nmap: '{{ $group[*].k }}'")
	stats, err := program.Run(ctx, []engine.Input{engine.Reader("in", open)}, &out, reporter)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the run ends with %v", err)
	}
	return out.String(), notice, stats
}

func TestAnInterruptWritesTheOpenBatchAndCountsOtherGroups(t *testing.T) {
	for _, c := range []struct {
		step, output string
		held         int64
		waits        bool
	}{
		{"group: {size: 2}", "[1,1]\n[2]\n", 0, false},
		{"group: {by: k, adjacent: true}", "[1,1]\n", 1, false},
		{"group: k", "", 3, true},
		{"group: {all: true}", "", 3, true},
	} {
		output, notice, stats := interrupt(t, c.step, "{\"k\":1}\n{\"k\":1}\n{\"k\":2}\n")
		if output != c.output || stats.Held != c.held || strings.Contains(notice, "until the input ends") != c.waits {
			t.Errorf("%s gives %q, holds %d, and says %q", c.step, output, stats.Held, notice)
		}
	}
}

func TestAFailedInputLeavesOutTheGroupsThatMayLackEvents(t *testing.T) {
	for _, c := range []struct {
		step, output string
		held         int64
	}{
		{"group: {size: 2}", "[1,1]\n[2]\n", 0},
		{"group: {by: k, adjacent: true}", "[1,1]\n", 1},
		{"group: k", "", 3},
		{"group: {all: true}", "", 3},
	} {
		for _, jobs := range []int{1, 3} {
			events := strings.NewReader("{\"k\":1}\n{\"k\":1}\n{\"k\":2}\n")
			inputs := []engine.Input{engine.Reader("in.json", events), engine.File("missing.json")}
			program := compile(t, engine.Options{Jobs: jobs, BlockSize: 8}, c.step+"\nmap: '{{ $group[*].k }}'")
			var out strings.Builder
			stats, err := program.Run(t.Context(), inputs, &out, engine.Reporter{})
			if err != nil || out.String() != c.output || stats.Held != c.held {
				t.Errorf("%s with %d jobs gives %q and holds %d: %v", c.step, jobs, out.String(), stats.Held, err)
			}
		}
	}
}

func TestTheRowsOfARejectedGroupKeepTheirHeader(t *testing.T) {
	var got []string
	reporter := engine.Reporter{Rejected: func(e *engine.InputError) error {
		got = append(got, fmt.Sprint(e.File, e.Line, e.Header, e.Event))
		return nil
	}}
	inputs := []engine.Input{
		engine.Reader("a.csv", strings.NewReader("k,n\n1,x\n")),
		engine.Reader("b.csv", strings.NewReader("n,k\n2,1\n")),
	}
	program := compile(t, engine.Options{}, "group: k\nmap: '{{ $group.map(n | int) }}'")
	if _, err := program.Run(t.Context(), inputs, io.Discard, reporter); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"a.csv2k,n1,x", "b.csv2n,k2,1"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestPathsReachIntoTheEventsOfAGroup(t *testing.T) {
	checkExamples(t, []example{
		{
			name: "columns in another case, or with a dot",
			mapping: "group: id\nset: {v: '{{ $group[*].v | sum }}', w: '{{ $group[*].a.b | sum }}'}\n" +
				"map: '{{ [v, w] }}'",
			input: "id,V,a.b\n1,2,10\n1,4,20\n",
			want:  `[6,30]`,
		},
		{
			name:    "a $parent that differs, from a loop inside the loop",
			mapping: "each: r\ngroup: k\nmap: {$each: $group, i: {$each: l, p: '{{ $parent.$parent.$parent.s }}'}}",
			input:   `{"s":1,"r":[{"k":1,"l":[0]}]} {"s":2,"r":[{"k":1,"l":[0]}]}`,
			message: "the events of the group differ in $parent.s",
		},
		{
			name:    "a key is one however its strings are escaped",
			mapping: "group: k\nmap: '{{ $group[*].n }}'",
			input:   `{"k":[{"\u0061":"\u00e9\/"}],"n":1} {"k":[{"a":"é/"}],"n":2} {"k":[{"a":"e\n"}],"n":3}`,
			want:    `[1,2] [3]`,
		},
		{
			name:    "$each looks into the list",
			mapping: "group: id\nmap: {l: {$each: $group.a, b: '{{ b }}'}}",
			input:   `{"id":1,"a":[{"b":1},{"b":2}]} {"id":1,"a":{"b":3}}`,
			want:    `{"l":[{"b":1},{"b":2},{"b":3}]}`,
		},
	})
}
