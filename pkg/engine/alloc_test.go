package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/engine"
)

// repeater makes an input of any number of events.
type repeater func(events int) engine.Input

func repeating(head, event, tail string) repeater {
	return func(events int) engine.Input { return text(head + strings.Repeat(event, events) + tail) }
}

func repeatingRows(events int) engine.Input {
	return newTable(events, "id name qty", slices.Repeat([]string{`[7,"pump",2]`}, events)...).input()
}

func TestAWarmWorkerAllocatesNothingForAnEvent(t *testing.T) {
	const object = `{"id":7,"name":"a \"pump\"","qty":2,"tags":["x"]}`
	const element = `<e id="7"><id>7</id><name>a &amp; b</name><qty>2</qty></e>`
	inputs := []struct {
		name, mapping string
		repeat        repeater
	}{
		{"JSON lines", "", repeating("", object+"\n", "")},
		{"JSON array", "", repeating("[", object+",", object+"]")},
		{"JSON document", "each: l\n", repeating(`{"l":[`, object+",", object+"]}")},
		{"XML messages", "", repeating("", element+"\n", "")},
		{"XML document", "each: d.e\n", repeating("<d>", element, "</d>")},
		{"CSV", "", repeating("id,name,qty\n", "7,\"a, b\",2\n", "")},
		{"key-value", "", repeating("", "id=7 name=\"a b\" qty=2\n", "")},
		{"rows", "", repeatingRows},
	}
	const picks = "where: qty > 1\nmap: {id: '{{ id | int }}', name: '{{ name | upper }}', sum: '{{ qty * 1.5 }}'}\n"
	jobs := map[string]string{
		"pass on":        "output: {format: json}",
		"edit":           "set: {name: x}\ndrop: qty",
		"map to JSON":    picks,
		"map to XML":     picks + "output: {format: xml}",
		"map to CSV":     picks + "output: {format: csv}",
		"map to pairs":   picks + "output: {format: kv}",
		"map to SQL":     picks + "output: {format: sql, dialect: sqlite, table: t}",
		"template":       "template: '{{ $index }}: {{ name }}'",
		"numbered chain": picks + "---\nset: {n: '{{ $index }}'}",
	}
	for _, input := range inputs {
		for name, job := range jobs {
			t.Run(input.name+"/"+name, func(t *testing.T) {
				program := compileChain(t, engine.Options{}, input.mapping+job)
				few := allocations(t, program, input.repeat, 100)
				many := allocations(t, program, input.repeat, 400)
				const noise = 20 // under the race detector, a sync.Pool drops items at random
				if many > few+noise {
					t.Errorf("a block of 100 events takes %v allocations, and one of 400 takes %v", few, many)
				}
			})
		}
	}
}

// allocations returns how many a block takes once a worker has seen it a few times.
func allocations(t *testing.T, program *engine.Program, repeat repeater, events int) float64 {
	t.Helper()
	convert, err := program.Converter(t.Context(), repeat(events))
	if err != nil {
		t.Fatal(err)
	}
	for range 4 {
		if stats := convert(); stats.Written < int64(events) {
			t.Fatalf("of %d events: %+v", events, stats)
		}
	}
	return testing.AllocsPerRun(3, func() { convert() })
}
