package linewise

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
)

// DetectLog returns the Detect of a log format. It has no evidence where the
// options say how to read a table or pairs, which is a way to read a log too.
func DetectLog(detect func(format.Head) format.Evidence) func(format.Head) format.Evidence {
	return func(head format.Head) format.Evidence {
		if slices.ContainsFunc([]string{"header", "columns", "skip", "comment", "assign"}, head.Options.Has) {
			return format.NoEvidence
		}
		return detect(head)
	}
}

// FirstFrame returns as much as there is of the message in the frame that an input begins with, or
// "" if it begins with none. isWhole says that no more of it will be seen.
func FirstFrame(head format.Head) (message string, isWhole bool) {
	start, end := frameAt(head.Text)
	message = head.Text[start:min(end, len(head.Text))]
	return strings.TrimRight(message, "\r\n"), head.Ended || end <= len(head.Text)
}
