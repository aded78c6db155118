package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/archive/archivetest"
)

func TestArchivesOnTheCommandLine(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, data := range map[string]string{
		"x.zip":  archivetest.Zip(t, "../../a.csv", "n\n1\n", "d/b.csv", "n\n2\n"),
		"y.tar":  archivetest.Tar(t, "a.json", `{"n":3}`),
		"a.json": `{"n":4}`,
	} {
		if err := os.WriteFile(name, []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"x.zip --out-dir out", 0, ""},
		{"out --select f=$file,n -t kv", 0, "f=out/a.json n=1\nf=out/d/b.json n=2\n"},
		{"x.zip y.tar --out-dir out", 3, "x.zip/a.csv and y.tar/a.json would both be written to out/a.json"},
		{"y.tar a.json --out-dir .", 2, "a.json is both an input and an output"},
		{"fields x.zip -t json", 0, `"path":"n"`},
	} {
		var out strings.Builder
		status := Main(t.Context(), strings.Fields(c.args), Streams{In: strings.NewReader(""), Out: &out, Err: &out})
		if got := strings.ReplaceAll(out.String(), `\`, "/"); status != c.status || !strings.Contains(got, c.want) {
			t.Errorf("%s exits with %d after %q", c.args, status, got)
		}
	}
}
