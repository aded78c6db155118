//go:build interop

package xlsx_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

// python runs a script on the workbook in given, and returns what it prints.
func python(t *testing.T, script, file string) string {
	t.Helper()
	const prelude = `
import io, sys, openpyxl
from datetime import date, datetime, time, timedelta
given = io.BytesIO(sys.stdin.buffer.read())
def check(got, want):
    assert repr(got) == repr(want), (got, want)
def show(book):
    out = io.BytesIO()
    book.save(out)
    sys.stdout.buffer.write(out.getvalue())
`
	command := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("INTEROP_PYTHON"), "python3"), "-c", prelude+script)
	var stderr strings.Builder
	command.Stdin = strings.NewReader(file)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil || stderr.Len() > 0 {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return string(out)
}

func TestInteropOpenpyxlReadsEvents(t *testing.T) {
	const events = `{"id":1,"text":"=1+1","at":{"x":0.30000000000000004},"ok":true}
{"id":9007199254740993,"text":" Röd & \"co\"\r\n<😀> ","ok":false,"tags":["a"]}`
	python(t, `
sheet = openpyxl.load_workbook(given)["R&D"]
check(list(sheet.values), [
    ("id", "text", "at.x", "ok", "tags"),
    (1, "=1+1", 0.30000000000000004, True, None),
    ("9007199254740993", ' Röd & "co"\r\n<😀> ', None, False, '["a"]'),
])
check((sheet["B2"].data_type, sheet.freeze_panes, sheet["A1"].font.b, sheet["A2"].font.b), ("s", "A2", True, False))
check(openpyxl.load_workbook(given, read_only=True).active.calculate_dimension(), "A1:E3")
`, mustConvert(t, events, toWorkbook("sheet=R&D")))
}

func TestInteropOpenpyxlReadsTypes(t *testing.T) {
	times := formattest.Holes(
		`"2024-01-31"`, `"2024-01-31T10:30:00.25"`, `"2024-01-31T10:30:00Z"`, `"06:00:01"`, `"36:00:00"`,
	)
	file, _ := writeColumn(t, format.Column{Calendar: format.LocalTime}, times...)
	python(t, `
check([cell.value for cell in openpyxl.load_workbook(given).active["A"][1:]], [
    datetime(2024, 1, 31), datetime(2024, 1, 31, 10, 30, 0, 250000), datetime(2024, 1, 31, 10, 30),
    time(6, 0, 1), timedelta(hours=36),
])`, file)
	file, _ = writeColumn(t, format.Column{Precision: 9, Scale: 2}, value.NewNumber("19.90"))
	python(t, `
cell = openpyxl.load_workbook(given).active["A2"]
check((cell.value, cell.number_format), (19.9, "0.00"))`, file)
}

func TestInteropReadsWhatOpenpyxlWrites(t *testing.T) {
	const script = `
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
book = openpyxl.Workbook()
%s
sheet = book.active
sheet["B1"] = "A title"
sheet.merge_cells("B1:E1")
sheet.append([None, "n", "zip", "day", "at", "clock", "span", "ok", "rich", "error", "formula"])
rich = CellRichText("a ", TextBlock(InlineFont(b=True), "<b>"))
sheet.append([None, 19.9, 742, date(2024, 1, 31), datetime(2024, 1, 31, 10, 30, 0, 250000), time(6, 0, 1),
              timedelta(hours=36), True, rich, "#N/A", "=1+1"])
sheet["C3"].number_format = "00000"
book.create_sheet("Hidden").append(["x"])
book["Hidden"].sheet_state = "hidden"
book.create_chartsheet().add_chart(openpyxl.chart.BarChart())
show(book)`
	const want = `{"n":19.9,"zip":"00742","day":"2024-01-31","at":"2024-01-31T10:30:00.25","clock":"06:00:01",` +
		`"span":"36:00:00","ok":true,"rich":"a <b>","error":"#N/A","formula":null}` + "\n"
	for _, setting := range []string{"", "book.epoch = datetime(1904, 1, 1)", "book.iso_dates = True"} {
		file := python(t, fmt.Sprintf(script, setting), "")
		if got := mustConvert(t, file, engine.Options{Input: formattest.Options("skip=1").Settings}); got != want {
			t.Errorf("with %q:\ngot  %swant %s", setting, got, want)
		}
	}
}
