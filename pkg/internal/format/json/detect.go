package json

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
)

// detect also takes an empty input, which has no events in any format.
func detect(head format.Head) format.Evidence {
	text := head.Text
	switch {
	case text == "":
		return format.Signature.If(head.Ended)
	case text[0] == '{', text[0] == recordSeparator:
		return format.Signature
	case text[0] != '[':
		return format.NoEvidence
	}
	if first := strings.TrimLeft(text[1:], " \t"); first != "" && strings.Contains("{[\"\r\n", first[:1]) {
		return format.Signature
	}
	// Many logs begin with brackets too.
	const enough = 64
	start := head.Line[:min(len(head.Line), enough)]
	if len(start) < enough && head.LineGoesOn() {
		return format.NotYet
	}
	return format.Signature.If(!format.IsLogLine(start) && !isLabel(start))
}

// isLabel reports whether line is text in brackets with words after it, as in [main] started.
func isLabel(line string) bool {
	inside, after, _ := strings.Cut(line[1:], "]")
	after = strings.TrimLeft(after, " \t")
	return !strings.ContainsAny(inside, "{[\"'") && after != "" && !strings.Contains(`{["/,]`, after[:1])
}
