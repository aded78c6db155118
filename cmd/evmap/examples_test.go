package main

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

func TestExamples(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "evmap", "test", "../../testdata/examples").CombinedOutput()
	if err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestUnderGNUParallel(t *testing.T) {
	version, _ := exec.CommandContext(t.Context(), "parallel", "--version").Output()
	if !strings.HasPrefix(string(version), "GNU parallel") {
		t.Skip("GNU parallel is not installed")
	}
	var input, want strings.Builder
	input.WriteString("n\n")
	for n := range 3000 {
		fmt.Fprintf(&input, "%d\n", n)
		fmt.Fprintf(&want, `{"n":%d,"note":"{} {#} $HOME"}`+"\n", n)
	}
	run := func(input string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "../../scripts/parallel.sh", "--block", "4k", "--header", "1", "--",
			"-f", "csv", "--select", "n=n | int,note='{} {#} $HOME'")
		cmd.Stdin = strings.NewReader(input)
		out, err := cmd.Output()
		return string(out), err
	}
	if got, err := run(input.String()); err != nil || got != want.String() {
		t.Errorf("got %d bytes and error %v; want the %d of a single run", len(got), err, want.Len())
	}
	_, err := run(input.String() + "many\n")
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
		t.Errorf("a rejected event gives %v; want exit status 1", err)
	}
}
