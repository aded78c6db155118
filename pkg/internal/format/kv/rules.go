package kv

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// rules are the options that say how pairs are written and what they mean.
type rules struct {
	given     spelling
	infer     value.Flags
	bareWords bareWords
	repeats   repeats
	noEscapes bool
	hasTraces bool // the later lines of an event may be no pairs, but more of the last value
}

// bareWords is what a word without a sign is.
type bareWords uint8

const (
	wordsRunOn   bareWords = iota // a part of the unquoted value before it, or else a key
	wordsAreKeys                  // as in logfmt
	wordsAreFaults
)

// repeats is what a repeated key gives.
type repeats uint8

const (
	allValues repeats = iota
	firstValue
	lastValue
)

func newRules(options format.Options) (rules, error) {
	options = options.WithDefaults(declareReadOptions())
	r := rules{infer: options.Infer(), noEscapes: !options.Switch("escapes")}
	if options.Switch("bare-keys") {
		r.bareWords = wordsAreKeys
	} else if options.Has("bare-keys") {
		r.bareWords = wordsAreFaults
	}
	switch options.Choice("repeated") {
	case "first":
		r.repeats = firstValue
	case "last":
		r.repeats = lastValue
	}
	if assign := options.Text("assign"); assign != "" {
		r.given.assign = assign[0]
	}
	if options.Has("delimiter") {
		delimiter := options.Character("delimiter")
		if err := checkDelimiter(delimiter, options); err != nil {
			return r, err
		}
		r.given.delimiter = delimiter[0]
	}
	return r, nil
}
