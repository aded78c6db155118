package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPagesAreFresh(t *testing.T) {
	for _, page := range pages() {
		text, err := os.ReadFile(filepath.Join("..", "..", "..", "..", "docs", page.Name))
		if err != nil {
			t.Errorf("%v; run make docs", err)
		} else if diff := cmp.Diff(string(text), page.Text); diff != "" {
			t.Errorf("docs/%s is stale; run make docs (-file +code):\n%s", page.Name, diff)
		}
	}
}
