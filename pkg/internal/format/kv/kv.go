// Package kv reads and writes key-value pairs: logfmt, pairs between commas,
// and pairs with colons and typed numbers.
package kv

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
	"github.com/evmap/evmap/pkg/internal/text/colour"
)

// Format declares key-value text.
func Format() format.Format {
	return format.Format{
		Name:       "kv",
		Extensions: []string{".kv", ".logfmt"},
		Extension:  ".kv",

		ReadOptions: declareReadOptions(),
		Detect:      detect,
		NewReader:   newReader,
		OnlyText:    true,

		WriteOptions: declareWriteOptions(),
		NewWriter:    newWriter,
		Appending:    format.AppendsAsItIs,
		NewPainter:   newPainter,
	}
}

func declareReadOptions() []format.Option {
	return []format.Option{
		declareAssign().Learnt("as in the first line"),
		declareDelimiter("What stands between pairs.").Learnt("as in the first line"),
		{
			Name: "bare-keys", Type: format.Switch,
			Help: "With true, every word without a sign is a key that is true, as in logfmt. With false it rejects " +
				"the event. Without the option, words after an unquoted value belong to that value.",
		},
		{
			Name: "escapes", Type: format.Switch, Default: "true",
			Help: "With false, a value in double quotes is taken as it stands, up to the last quote of its line.",
		},
		{
			Name: "repeated", Type: format.Choice, Values: []string{"list", "first", "last"}, Default: "list",
			Help: "What a repeated key gives: a list of its values, or one of them.",
		},
		linewise.StartOption(),
		format.InferOption(),
	}
}

func declareWriteOptions() []format.Option {
	return []format.Option{
		declareAssign(),
		declareDelimiter("What stands between pairs. A blank or a line break may follow it."),
		{
			Name: "style", Type: format.Choice, Values: []string{"logfmt", "typed"}, Default: "logfmt",
			Help: "typed writes symbol:'GDN' price:55.6f volume:100L.",
		},
		{Name: "omit-null", Type: format.Switch, Default: "false", Help: "Leave out pairs whose value is null."},
	}
}

func declareAssign() format.Option {
	return format.Option{
		Name: "assign", Type: format.Choice, Values: []string{"=", ":"}, Default: "=",
		Help: "What stands between a key and its value.",
	}
}

func declareDelimiter(help string) format.Option {
	return format.Option{Name: "delimiter", Values: []string{"space", ",", ";", "tab"}, Default: "space", Help: help}
}

// newPainter picks out the keys, and nothing in a quoted value.
func newPainter(format.Options) colour.Painter {
	const quoted = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`
	const pair = `([^\s,;|&=:"]+)[=:][^\s,;|&"']*`
	return colour.Group(quoted+"|"+pair, colour.Name)
}

// checkDelimiter returns an error unless text is one character that can part pairs.
func checkDelimiter(text string, options format.Options) error {
	if len(text) != 1 || !strings.Contains(" \t,;|&", text) {
		return options.Errorf("delimiter", "the delimiter of key-value pairs is space, tab or one of , ; | &")
	}
	return nil
}
