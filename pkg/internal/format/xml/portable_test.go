package xml

import (
	stdxml "encoding/xml"
	"testing"
	"unicode/utf8"
)

// The standard library keeps to the fourth edition too.
func TestPortableNamesAreThoseOfTheStandardLibrary(t *testing.T) {
	for r := rune(utf8.RuneSelf); r <= 0x10100; r++ {
		for _, name := range []string{string(r), "a" + string(r)} {
			err := stdxml.Unmarshal([]byte("<"+name+"/>"), new(struct{}))
			if got := isPortable(name); got != (err == nil) {
				t.Fatalf("isPortable(%+q) = %v, but parsing it gives %v", name, got, err)
			}
		}
	}
}
