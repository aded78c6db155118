package formattest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/format"
)

// CheckFilesOf runs a script in the Python that INTEROP_PYTHON names. It writes files of a format
// into the current folder, each beside a file NAME.want of the JSON lines that it has to be read as.
func CheckFilesOf(t *testing.T, f format.Format, script string) {
	t.Helper()
	script, err := filepath.Abs(script)
	if err != nil {
		t.Fatal(err)
	}
	python := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("INTEROP_PYTHON"), "python3"), script)
	python.Dir = t.TempDir()
	if output, err := python.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	names, _ := filepath.Glob(filepath.Join(python.Dir, "*"+f.Extension))
	if len(names) == 0 {
		t.Fatal("the script has written no file")
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			want := strings.Split(string(mustRead(t, name+".want")), "\n")
			CheckRows(t, ReadTable(t, f, mustRead(t, name), Demand()), want[:len(want)-1]...)
		})
	}
}

func mustRead(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
