//go:build libxml2

package xpath_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/xpath"
)

var (
	python = flag.String("python", "python3", "a Python that has lxml")
	seed   = flag.Uint64("seed", 1, "of the documents and queries")
)

type question struct {
	Document string
	Queries  []string
}

// TestAgainstLibxml2 evaluates each query at every element of its document, so that what it remembers counts too.
func TestAgainstLibxml2(t *testing.T) {
	const documents, queriesEach, mostFailures = 200, 100, 10
	random := rand.New(rand.NewPCG(*seed, 0))
	ours, theirs := make([]question, documents), make([]question, documents)
	for i := range documents {
		g := generator{Rand: random}
		ours[i].Document = g.document()
		theirs[i].Document = ours[i].Document
		for range queriesEach {
			query := g.query()
			ours[i].Queries = append(ours[i].Queries, forEvmap(query))
			theirs[i].Queries = append(theirs[i].Queries, forLibxml2(query))
		}
	}
	failures := 0
	for i, answers := range askLibxml2(t, theirs) {
		root := readDocument(t, ours[i].Document)
		for j, query := range ours[i].Queries {
			if difference := compare(compile(t, query), root, answers[j]); difference != "" {
				t.Errorf("%s\nin %q\n%s", query, ours[i].Document, difference)
				failures++
			}
			if failures == mostFailures {
				t.FailNow()
			}
		}
	}
}

// askLibxml2 returns the results by document, query and context.
func askLibxml2(t *testing.T, questions []question) [][][]any {
	input, err := json.Marshal(questions)
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), *python, "testdata/libxml2.py")
	command.Stdin = bytes.NewReader(input)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	var answers [][][]any
	if err := json.Unmarshal(output, &answers); err != nil || len(answers) != len(questions) {
		t.Fatalf("%d answers to %d questions: %v", len(answers), len(questions), err)
	}
	return answers
}

// compare returns the first difference from libxml2's answers, or "".
func compare(query *xpath.Query, root value.Value, answers []any) string {
	document, elements := documentOf(root), elementsIn(root)
	for place, element := range elements {
		result, err := query.Evaluate(document, element, new(value.Arena))
		got, want := result.Raw(), fmt.Sprint(answers[place])
		agrees := got == want
		switch {
		case err != nil:
			got = err.Error()
			agrees = slices.Contains([]string{"nan", "inf", "-inf"}, want)
		case result.Kind() == value.Number:
			agrees = isClose(got, want)
		case result.Kind() == value.List:
			got = fmt.Sprintf("%q", nodesAsLxml(result, elements))
			want = fmt.Sprintf("%q", answers[place])
			agrees = got == want
		}
		if !agrees {
			return fmt.Sprintf("at element %d gives\n%s, and libxml2\n%s", place, got, want)
		}
	}
	return ""
}

// isClose allows for libxml2's reading of numbers, which does not round correctly.
func isClose(got, want string) bool {
	a, _ := strconv.ParseFloat(got, 64)
	b, err := strconv.ParseFloat(want, 64)
	return err == nil && math.Abs(a-b) <= 1e-14*math.Abs(a)
}

// nodesAsLxml gives elements by their place, and leaves out the root, as lxml does.
func nodesAsLxml(list value.Value, elements []value.Value) []string {
	var nodes []string
	for _, m := range list.Node().Members {
		if m.Value.Kind() != value.Element {
			nodes = append(nodes, m.Value.Raw())
		} else if place := slices.Index(elements, m.Value); place >= 0 {
			nodes = append(nodes, fmt.Sprintf("<%d>", place))
		}
	}
	return nodes
}
