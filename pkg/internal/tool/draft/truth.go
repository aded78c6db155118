package draft

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// boolReader returns the functions that read a bool from values like the example, or nil if it is not one.
// They reject a third spelling, which a comparison would take for false.
func boolReader(example value.Value) []string {
	word := strings.ToUpper(example.Raw())
	if slices.Contains([]string{"TRUE", "FALSE", "YES", "NO", "1", "0"}, word) {
		return []string{"bool"}
	}
	replace := func(word, digit string) string { return "replace(" + syntax.Literal(word) + ", '" + digit + "')" }
	for _, pair := range [][]string{{"Y", "N"}, {"T", "F"}, {"ON", "OFF"}} {
		if slices.Contains(pair, word) {
			return []string{"upper", replace(pair[0], "1"), replace(pair[1], "0"), "bool"}
		}
	}
	return nil
}
