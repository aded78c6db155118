package browsertest

import (
	"bufio"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/cli"
)

// files are the contents of a folder, by name.
type files map[string]string

// enter moves the test to a new folder.
func enter(t *testing.T, folder files) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range folder {
		write(t, name, content)
	}
}

func serve(t *testing.T, folder files, args ...string) string {
	t.Helper()
	enter(t, folder)
	return serveHere(t, args...)
}

// serveHere runs evmap ui until the test ends, and returns its address.
func serveHere(t *testing.T, args ...string) string {
	t.Helper()
	printed, stdout := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer stdout.Close()
		streams := cli.Streams{In: strings.NewReader(""), Out: stdout, Err: t.Output()}
		cli.Main(t.Context(), append([]string{"ui", "--no-open"}, args...), streams)
	}()
	t.Cleanup(func() { <-ended })
	url, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		t.Fatal("evmap ui printed no address")
	}
	return strings.TrimSpace(url)
}

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// evmap runs a command line, and returns its standard output.
func evmap(t *testing.T, args ...string) string {
	var out strings.Builder
	cli.Main(t.Context(), args, cli.Streams{In: strings.NewReader(""), Out: &out, Err: t.Output()})
	return out.String()
}
