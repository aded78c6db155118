// Command gendocs writes the generated pages of the manual.
// Run it from the top of the repository, as make docs does.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/evmap/evmap/pkg/cli"
	"github.com/evmap/evmap/pkg/cli/internal/manual"
)

func main() {
	for _, page := range pages() {
		if err := os.WriteFile(filepath.Join("docs", page.Name), []byte(page.Text), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

func pages() []manual.Page { return manual.Pages(cli.NewCommand(cli.Streams{})) }
