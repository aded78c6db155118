package manual_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/cli"
	"github.com/evmap/evmap/pkg/cli/internal/manual"
	"github.com/evmap/evmap/pkg/internal/format/formats"
)

func TestHelpFitsATerminal(t *testing.T) {
	root := cli.NewCommand(cli.Streams{})
	root.InitDefaultHelpCmd()
	functions, err := manual.Functions(nil)
	if err != nil {
		t.Fatal(err)
	}
	texts := []string{manual.Help(root), root.UsageString(), manual.Options(""), functions}
	for _, cmd := range manual.Commands(root) {
		if cmd.Short == "" || cmd.Example == "" {
			t.Errorf("%s lacks a summary or an example", cmd.CommandPath())
		}
		texts = append(texts, manual.Help(cmd))
	}
	for line := range strings.SplitSeq(strings.Join(texts, ""), "\n") {
		if utf8.RuneCountInString(line) > 80 {
			t.Errorf("wider than 80 columns: %s", line)
		}
	}
}

func TestEveryOptionIsDescribed(t *testing.T) {
	text := manual.Options("")
	for _, option := range append(formats.All().InputOptions(), formats.All().OutputOptions()...) {
		if option.Help == "" || !strings.Contains(text, "\n  "+option.Name+"=") {
			t.Errorf("the option %s is not described", option.Name)
		}
	}
}
