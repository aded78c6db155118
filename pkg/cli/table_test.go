package cli

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTableFitsATerminal(t *testing.T) {
	rows := table{
		{"PATH", "TYPE", "EXAMPLE"},
		{"order.customer.address.postcode", "string", "a value that is too long to show"},
		{"名前", "string", "\x1b[2J"},
	}
	const want = `PATH            TYPE    EXAMPLE
order.customer  string  a value that is t…
  .address
  .postcode
名前            string  \x1b[2J
`
	if diff := cmp.Diff(want, rows.render(42, true)); diff != "" {
		t.Error(diff)
	}
}
