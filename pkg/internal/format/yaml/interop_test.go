//go:build interop

package yaml

import (
	"cmp"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

// python runs a script that is given the events, and returns what it prints.
func python(t *testing.T, script string, events []string, input string) string {
	t.Helper()
	file := t.TempDir() + "/events.json"
	if err := os.WriteFile(file, []byte("["+strings.Join(events, ",")+"]"), 0o600); err != nil {
		t.Fatal(err)
	}
	const prelude = "import json, sys, yaml\nevents = json.load(open(sys.argv[1]))\n"
	interpreter := cmp.Or(os.Getenv("INTEROP_PYTHON"), "python3")
	command := exec.CommandContext(t.Context(), interpreter, "-X", "utf8", "-c", prelude+script, file)
	command.Stdin = strings.NewReader(input)
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

// PyYAML reads YAML 1.1.
const compareWithEvents = `
for got, want in zip(documents, events, strict=True):
    assert json.dumps(got) == json.dumps(want), (got, want)`

func TestInteropPyYAMLReadsWhatIsWritten(t *testing.T) {
	events := examples()
	python(t, "documents = yaml.safe_load_all(sys.stdin.buffer)"+compareWithEvents, events, write(t, events))
}

func TestInteropReadsWhatPyYAMLWrites(t *testing.T) {
	// These are text in YAML 1.1, so PyYAML gives them no quotes.
	isNumberNow := regexp.MustCompile(`"(-?\.|[-.0-9]+e)[0-9e-]+"`).MatchString
	events := slices.DeleteFunc(examples(), isNumberNow)
	written := python(t, "yaml.dump(events, sys.stdout, sort_keys=False)", events, "")
	read, problems := formattest.Read(t, Format(), written)
	if problems != nil {
		t.Fatal(problems)
	}
	python(t, "documents = map(json.loads, sys.stdin.buffer)"+compareWithEvents, events, strings.Join(read, "\n"))
}
