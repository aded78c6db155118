//go:build interop

package typed_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

// python calls a function of testdata/readers.py.
func python(t *testing.T, function string, files ...string) {
	t.Helper()
	interpreter := cmp.Or(os.Getenv("INTEROP_PYTHON"), "python3")
	args := append([]string{"testdata/readers.py", function}, files...)
	if out, err := exec.CommandContext(t.Context(), interpreter, args...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%.3000s", err, out)
	}
}

func save(t *testing.T, events string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "events.json")
	if err := os.WriteFile(file, []byte(events), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

// convert returns the name of a file that has the events of another.
func convert(t *testing.T, from, formatName string, options ...string) string {
	t.Helper()
	output := formattest.Options(append(options, "format="+formatName)...)
	program, err := engine.Compile(nil, engine.Options{Output: output.Settings})
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "out."+formatName)
	to := []engine.Destination{engine.ToFile(file)}
	stats, err := program.RunTo(t.Context(), []engine.Input{engine.File(from)}, to, engine.Reporter{})
	if err != nil || stats.Rejected > 0 || !stats.Complete() {
		t.Fatalf("%+v: %v", stats, err)
	}
	return file
}

const hardEvents = `{"id":9007199254740993,"price":19.90,"ratio":0.1}
{"long":123456789012345678901234567890.5,"huge":1e400}
{"id":-1,"price":-5,"ratio":2.25e-7,"long":-1,"huge":2,"text":"é\n\u0000","none":null,"empty":{},"ok":true}
{"mixed":1,"lists":[[1,2],[],null,[null]],"objects":[{"a":1},{"b":{"c":["x"]}},null,{}],"ok":false}
{"mixed":[1,{"a":2.50}],"lists":[],"text":""}
{}
`

func TestInteropOthersReadEveryShape(t *testing.T) {
	var keysAreData strings.Builder
	for i := range 2500 {
		fmt.Fprintf(&keysAreData, `{"by":{"k%d":[%[1]d],"same":[]}}`+"\n", i)
	}
	for name, events := range map[string]string{"hard": hardEvents, "none": "", "maps": keysAreData.String()} {
		for _, formatName := range []string{"parquet", "avro"} {
			t.Run(name+" "+formatName, func(t *testing.T) {
				file := save(t, events)
				python(t, "holds_events", convert(t, file, formatName), file)
			})
		}
	}
}

// Python has no codecs of its own for the other two in Avro.
func TestInteropOthersReadEveryCompression(t *testing.T) {
	file := save(t, hardEvents)
	for _, c := range []string{"parquet zstd", "parquet gzip", "parquet none", "avro none"} {
		t.Run(c, func(t *testing.T) {
			formatName, compression, _ := strings.Cut(c, " ")
			python(t, "holds_events", convert(t, file, formatName, "compression="+compression), file)
		})
	}
}

func TestInteropOthersReadALargeFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sites := []string{`""`, `"north"`, `"東京"`, `null`}
	var events strings.Builder
	for id := range 70_000 {
		n := random.IntN(2001) - 1000
		fmt.Fprintf(&events, `{"id":%d,"site":%s,"same":"x","ok":%t,`, id, sites[random.IntN(len(sites))], n > 900)
		fmt.Fprintf(&events, `"ratio":%g,"price":%.2f,`, float64(max(n, 0))/8, float64(n)/100)
		fmt.Fprintf(&events, `"wide":%d000000000000000000000.5,`, n|1)
		fmt.Fprintf(&events, `"note":"%c%d","tags":[%s]}`+"\n", 'é'+n%20, n, strings.Join(sites[:id%5], ","))
	}
	file := save(t, events.String())
	python(t, "holds_events", convert(t, file, "avro"), file)
	parquet := convert(t, file, "parquet")
	python(t, "holds_events", parquet, file)
	python(t, "has_right_statistics", parquet)
}

func TestInteropTypesTravel(t *testing.T) {
	source := filepath.Join(t.TempDir(), "typed.parquet")
	python(t, "write_typed", source)
	python(t, "holds_typed", convert(t, source, "parquet"))
	avro := convert(t, source, "avro")
	python(t, "holds_typed", avro)
	python(t, "holds_typed", convert(t, avro, "parquet"))
}
