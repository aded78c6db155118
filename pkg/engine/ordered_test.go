package engine_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
)

// numberedChains returns chains that use $index in each way that a plan tells apart.
func numberedChains() []scenario {
	const numbered = "map: {i: '{{ $index }}', v: '{{ $ }}', at: '{{ $line }}'}\n"
	const choosy = "where: a != 2 and $index != 3\nset: {n: '{{ 6 / a }}', first: '{{ $index }}'}\n"
	json := []string{
		`{"a":1,"l":[{"a":0},` + "\n" + `{"a":"\ud800"}]}` + "\n", `{"a":2,"l":[]}`, `{"a":0}`, "\n", `{"a":`,
		`{"a":3,"l":[{"a":1},{"a":2},{"a":3}]}` + "\r\n", "\xff\n",
	}
	xml := []string{
		`<e><a>1</a><p:b p:c="&lt;">x<i/>y</p:b></e>`, "<e><a>2</a></e>\n", `<e><a>0</a></e>`, `<e>&z;</e>`,
		`<!-- c -->`, `<e><a>3</a><a2 xmlns:q="v"><q:r/></a2></e>`, `</d>`, `<d xmlns:p="w">`,
	}
	csv := []string{"1,x\n", "2,\"p\nq\"\n", "0,y\n", "3\n", "3,\"\"\"\"\n", `"`}
	const marked = "map: {at: '{{ $index }} {{ $line }} {{ 6 / a }}', text: '{{ text($) }}', b: '{{ b }}'}\n" +
		"output: {format: xml}"
	const document = `<d xmlns:p="u">`
	return []scenario{
		{"input: {format: json}\n" + choosy, "", json},
		{"input: {format: json}\neach: l\nkeep-empty: true\n" + numbered, "", json},
		{"input: {format: json}\neach: l[a > 0]\n" + numbered, "", json},
		{"input: {format: json}\neach: ..a\n" + numbered, "", json},
		{"input: {format: json}\neach: l[$index < 4]\n" + numbered, "", json},
		{"input: {format: json}\nwhere: a != 2\n---\n" + numbered + "output: {format: csv}", "", json},
		{"input: {format: json}\n" + choosy + "---\n" + choosy + "---\n" + numbered, "", json},
		{"input: {format: json}\nmap: '{{ l }}'\n---\n" + choosy, "", json},
		{"input: {format: json}\n---\neach: l\nmap: ['{{ $line }}', '{{ 6 / a }}', '{{ $index }}']", "", json},
		{"each: d.e\n" + choosy, document, xml},
		{"each: d.e\n---\n" + choosy + "output: {format: xml}", document, xml},
		{"each: d.e\nmap: {a: '{{ a }}', b: '{{ b }}'}\n---\n" + choosy + "output: {format: xml}", document, xml},
		{"input: {format: xml}\n---\nset: {n: '{{ $index }}'}\noutput: {format: xml}", "<e/>", xml},
		{"each: d.e\ndrop: a2\n---\n" + marked, document, xml},
		{"input: {format: xml}\n---\n" + marked, "<!-- top --><e/>", xml},
		{"input: {format: xml}\n---\neach: e\n" + marked, document + "\n", xml},
		{"input: {format: csv}\n" + choosy + "---\n" + numbered, "a,b\n", csv},
	}
}

func TestNumbersDoNotDependOnBlocksOrWorkers(t *testing.T) {
	for i, s := range numberedChains() {
		t.Run(strconv.Itoa(i), rapid.MakeCheck(func(t *rapid.T) {
			texts := rapid.SliceOfN(s.inputs(), 1, 3).Draw(t, "inputs")
			inputs := func() (all []engine.Input) {
				for _, input := range texts {
					all = append(all, text(input))
				}
				return all
			}
			options := engine.Options{Jobs: 1, StopOnError: rapid.IntRange(0, 3).Draw(t, "policy") == 0}
			want := run(t, compileChain(t, options, s.mapping), inputs()...)
			options.Jobs = rapid.IntRange(1, 5).Draw(t, "jobs")
			options.BlockSize = rapid.IntRange(1, 300).Draw(t, "block size")
			got := run(t, compileChain(t, options, s.mapping), inputs()...)
			if want.Stats.Stopped { // paths are checked to the end of the block
				want.Messages = slices.DeleteFunc(want.Messages, isWarning)
				got.Messages = slices.DeleteFunc(got.Messages, isWarning)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("mapping %q\n(-in one pass +in blocks):\n%s", s.mapping, diff)
			}
		}))
	}
}

func isWarning(message string) bool { return strings.HasPrefix(message, "warning: ") }

func TestEachMappingNumbersItsOwnEvents(t *testing.T) {
	const chain = "where: n % 2 == 0\nmap: {first: '{{ $index }}'}\n---\nmap: '{{ first }}/{{ $index }}'"
	const events = 2000
	var want []string
	for input := range 2 {
		for n := 0; n < events; n += 2 {
			want = append(want, fmt.Sprintf(`"%d/%d"`, n, (input*events+n)/2))
		}
	}
	program := compileChain(t, engine.Options{Jobs: 4, BlockSize: 200}, chain)
	if o := run(t, program, counting(events), counting(events)); o.oneLine() != strings.Join(want, " ") {
		t.Errorf("got %.200q and %q", o.Output, o.Messages)
	}
}

// meeting is a destination at which the first worker to write a late event waits for another to do so.
type meeting struct {
	recorder
	arrivals atomic.Int64
	met      chan struct{}
}

func (m *meeting) Open(context.Context, format.Output) (format.Encoders, format.Sink, error) {
	return m, m, nil
}

func (m *meeting) NewEncoder(*value.Arena) format.Encoder { return m }

func (m *meeting) Append(dst []byte, record *format.Record) ([]byte, error) {
	if isLate := len(record.Holes[0].Raw()) > 3; isLate {
		switch m.arrivals.Add(1) {
		case 1:
			<-m.met
		case 2:
			close(m.met)
		}
	}
	return dst, nil
}

func TestNumberedEventsAreEvaluatedInParallel(t *testing.T) {
	const index = "map: '{{ $index }}'"
	for _, chain := range []string{index, "each: '[n]'\n" + index, "where: $index >= 0" + chainMark + index} {
		// In a bubble, a worker that would wait for ever fails the test at once.
		synctest.Test(t, func(t *testing.T) {
			program := compileChain(t, engine.Options{Jobs: 2, BlockSize: 200}, chain)
			to := []engine.Destination{&meeting{met: make(chan struct{})}}
			stats, err := program.RunTo(t.Context(), []engine.Input{counting(2000)}, to, engine.Reporter{})
			if err != nil || stats.Written != 2000 {
				t.Errorf("%q: got %+v and %v", chain, stats, err)
			}
		})
	}
}

// counting returns events whose n counts from 0.
func counting(events int) engine.Input {
	var lines strings.Builder
	for n := range events {
		fmt.Fprintf(&lines, "{\"n\":%d}\n", n)
	}
	return text(lines.String())
}

// reverser is an ordered step that leaves out every third event, and holds the others back to emit them last first.
type reverser struct {
	seen int
	held []plan.Event
}

func (r *reverser) Push(event *plan.Event, out plan.Emitter) error {
	r.seen++
	if r.seen%3 == 0 {
		out.Filter()
		return nil
	}
	event.Value = event.Value.Clone()
	event.Source = strings.Clone(event.Source)
	r.held = append(r.held, *event)
	return nil
}

func (r *reverser) Flush(out plan.Emitter) (bool, error) {
	for range min(7, len(r.held)) {
		last := len(r.held) - 1
		out.Emit(&r.held[last])
		r.held = r.held[:last]
	}
	return len(r.held) > 0, nil
}

func TestStepsCanHoldEventsBack(t *testing.T) {
	const reversing = "\n---\nwhere: $index >= 0"
	const chain = "{}" + reversing + reversing + "\n---\nmap: '{{ $index }}:{{ n }}:{{ $line }}:{{ n / n }}'"
	// Reversing twice restores the order, of what the first step keeps from the start and the second from the end.
	const events = 300
	var kept []int
	for n := range events {
		if n%3 != 2 {
			kept = append(kept, n)
		}
	}
	var want []string
	for i, n := range kept[1:] {
		if (len(kept)-1-i)%3 != 0 {
			want = append(want, fmt.Sprintf(`"%d:%d:%d:1"`, len(want)+1, n, n+1))
		}
	}
	stats := engine.Stats{Written: int64(len(want)), Filtered: int64(events - len(want) - 1), Rejected: 1}
	for _, jobs := range []int{1, 4} {
		program := compileChain(t, engine.Options{Jobs: jobs, BlockSize: 100}, chain)
		program.ReplaceStep(0, func(plan.Resources) plan.Ordered { return new(reverser) })
		program.ReplaceStep(1, func(plan.Resources) plan.Ordered { return new(reverser) })
		o := run(t, program, counting(events))
		got := []any{o.oneLine(), o.Rejects, o.Stats}
		if diff := cmp.Diff([]any{strings.Join(want, " "), []string{`{"n":0}`}, stats}, got); diff != "" {
			t.Errorf("with %d workers: %s", jobs, diff)
		}
	}
}

type failingStep struct{ reverser }

func (*failingStep) Push(*plan.Event, plan.Emitter) error { return errors.New("the disk is full") }

func TestAStepThatFailsEndsTheRun(t *testing.T) {
	for _, jobs := range []int{1, 4} {
		program := compileChain(t, engine.Options{Jobs: jobs, BlockSize: 100}, "{}\n---\nmap: '{{ $index }}'")
		program.ReplaceStep(0, func(plan.Resources) plan.Ordered { return new(failingStep) })
		o := run(t, program, counting(300))
		if o.Output != "" || fmt.Sprint(o.Messages) != "[error: the disk is full]" {
			t.Errorf("with %d workers: got %+v", jobs, o)
		}
	}
}
