package draft

import (
	"context"
	"strings"

	"github.com/evmap/evmap/pkg/mapping"
)

func (e *Example) describeWorkbook() {
	e.typed = true
	e.layouts = []layout{e.newLayout(nil)}
	e.takeBareHeader()
}

// eventsOf returns the events of an output and of the example as JSON, since the bytes of a binary format say nothing.
func (e *Example) eventsOf(ctx context.Context, output string) (got, want string, err error) {
	ofOutput, err := e.compile(&mapping.Mapping{Input: mapping.Settings{{Key: "format", Value: e.format.Name}}})
	if err != nil {
		return "", "", err
	}
	survey := *e.Survey // prepare would take a typed file for the JSON that stands for it
	ofExample, err := survey.prepare()
	if err != nil {
		return "", "", err
	}
	var written, wanted strings.Builder
	if _, err := ofOutput.Convert(ctx, strings.NewReader(output), &written); err != nil {
		return "", "", err
	}
	_, err = e.sample.Run(ctx, ofExample, &wanted)
	return written.String(), wanted.String(), err
}
