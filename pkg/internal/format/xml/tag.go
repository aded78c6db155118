package xml

import (
	"iter"
	"strings"
)

// The functions here take apart markup that has been validated.

// startTagLength returns the length of the tag that markup begins with.
func startTagLength(markup string) int {
	t := tokenizer{text: markup}
	return t.outsideQuotes(0, ">")
}

// spelledAttribute is an attribute as its tag has it.
type spelledAttribute struct {
	name    string
	text    string // from the white space before it to its closing quote
	valueAt int    // in text
}

// spelledAttributes yields the attributes of a tag.
func spelledAttributes(tag string) iter.Seq[spelledAttribute] {
	return func(yield func(spelledAttribute) bool) {
		rest := tag[nameEnd(tag, len("<")):]
		for {
			quote := strings.IndexAny(rest, `"'`)
			if quote < 0 {
				return
			}
			end := quote + 1 + strings.IndexByte(rest[quote+1:], rest[quote]) + 1
			if !yield(spelledAttribute{strings.Trim(rest[:quote], "= \t\r\n"), rest[:end], quote + 1}) {
				return
			}
			rest = rest[end:]
		}
	}
}

// spelling is an element's markup in its parts.
type spelling struct {
	startTag string
	padding  string // the white space before the end of the start tag
	content  string
	endTag   string // empty if the start tag closes itself
}

func spellingOf(markup string) spelling {
	if markup == "" {
		return spelling{}
	}
	s := spelling{startTag: markup[:startTagLength(markup)]}
	inside := strings.TrimSuffix(strings.TrimSuffix(s.startTag, ">"), "/")
	s.padding = inside[len(strings.TrimRight(inside, " \t\r\n")):]
	if rest := markup[len(s.startTag):]; rest != "" {
		closing := strings.LastIndexByte(rest, '<')
		s.content = rest[:closing]
		s.endTag = rest[closing:]
	}
	return s
}
