//go:build poison

package value_test

import (
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

func TestAValueThatOutlivesItsEventIsSpoilt(t *testing.T) {
	var a value.Arena
	text := a.Get(build(&a), "text")
	a.Reset()
	if text.Raw() == "built" {
		t.Error("the text is still there")
	}
}
