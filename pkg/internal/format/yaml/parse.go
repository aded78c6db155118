package yaml

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
)

// parse returns the top node of a piece, which is nil if it has none.
func parse(text string, names *scope) (*yaml.Node, *fault) {
	text, hidden := hide(text)
	top, fault := load(text, names)
	if fault != nil {
		names.spoil()
		return nil, fault
	}
	if hidden != nil && top != nil {
		hidden.restore(top)
	}
	return top, nil
}

func load(text string, names *scope) (_ *yaml.Node, failure *fault) {
	defer func() {
		if reason := recover(); reason != nil { // the library only catches the panics that it means
			failure = faultOf(fmt.Errorf("%v", reason))
		}
	}()
	loader, err := yaml.NewLoader(strings.NewReader(text), yaml.WithPlugin(names))
	if err != nil {
		return nil, faultOf(err)
	}
	var document, surplus yaml.Node
	if err := loader.Load(&document); err != nil && !errors.Is(err, io.EOF) {
		return nil, faultOf(err)
	}
	switch err := loader.Load(&surplus); {
	case err == nil:
		return nil, &fault{"invalid YAML: a further document needs --- before it", surplus.Line, surplus.Column}
	case !errors.Is(err, io.EOF):
		return nil, faultOf(err)
	case len(document.Content) == 0:
		return nil, nil
	}
	return document.Content[0], nil
}
