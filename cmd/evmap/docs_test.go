package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestDocs runs the examples of each page, in order and in one folder. A fenced
// block after a paragraph that ends in `name`: is the file of that name. In a
// console block, each "$ " line is a command, and what follows is all it prints.
func TestDocs(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the examples need bash")
	}
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	fenced := regexp.MustCompile("(?ms)(?:`([\\w./-]+)`:\n\n)?^```(\\w*)\n(.*?)^```$")
	for _, page := range append(pages, "../../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			examples := os.DirFS("../../testdata/examples")
			if err := os.CopyFS(filepath.Join(dir, "testdata", "examples"), examples); err != nil {
				t.Fatal(err)
			}
			for _, block := range fenced.FindAllStringSubmatch(string(text), -1) {
				switch name, language, body := block[1], block[2], block[3]; {
				case language == "console":
					runConsole(t, dir, body)
				case language == "go":
					checkQuotedFromExample(t, body)
				case name != "":
					writeFile(t, filepath.Join(dir, name), body)
				}
			}
		})
	}
}

// checkQuotedFromExample makes sure that Go code on a page is part of an example that is run.
func checkQuotedFromExample(t *testing.T, code string) {
	t.Helper()
	names, err := filepath.Glob("../../pkg/engine/*example_test.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		examples, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(strings.ReplaceAll(string(examples), "\n\t", "\n"), code) {
			return
		}
	}
	t.Errorf("no example has this code:\n%s", code)
}

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func runConsole(t *testing.T, dir, session string) {
	t.Helper()
	for _, exchange := range strings.Split("\n"+strings.TrimSuffix(session, "\n"), "\n$ ")[1:] {
		command, want, _ := strings.Cut(exchange+"\n", "\n")
		for strings.HasSuffix(command, `\`) {
			var more string
			more, want, _ = strings.Cut(want, "\n")
			command += "\n" + more
		}
		// The test binary stands in for the evmap that a fresh clone would build.
		script := strings.ReplaceAll(command, "go run ./cmd/evmap", "evmap")
		shell := exec.CommandContext(t.Context(), "bash", "-c", script)
		shell.Dir = dir
		got, _ := shell.CombinedOutput() // an example may show a failure
		if diff := cmp.Diff(want, string(got)); diff != "" {
			t.Errorf("$ %s\n(-page +actual):\n%s", command, diff)
		}
	}
}
