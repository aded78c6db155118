package csv

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/format"
)

// usualDelimiters are those that a header is searched for. Where two fit, the earlier is taken.
const usualDelimiters = "\t;,|"

const (
	byteOrderMark = "\ufeff"
	escapedNull   = `\N`
	// commentStart begins what is more likely a comment than a row.
	commentStart = "# "
)

// syntax is how cells are parted, quoted and escaped, in reading and writing alike.
type syntax struct {
	delimiter  string // "" while it is not known
	quote      string // "" for none
	quoteGiven bool
	backslash  bool
}

// syntaxOf takes the delimiter to use if the options name none, which may be "".
func syntaxOf(options format.Options, delimiter string) (syntax, error) {
	s := syntax{
		quote:      options.Text("quote"),
		quoteGiven: options.Has("quote"),
		backslash:  options.Choice("escape") == "backslash",
	}
	switch options.Choice("quote") {
	case "none":
		s.quote = ""
	case "all":
		s.quote = `"`
	default:
		if !isQuote(s.quote) {
			return s, options.Errorf("quote", "quote is one mark, such as \" or ', or none, or in writing all")
		}
	}
	if options.Has("delimiter") {
		delimiter = options.Character("delimiter")
	}
	s = s.with(delimiter)
	switch {
	case !options.Has("delimiter") && delimiter == "":
	case !s.isDelimiter(s.delimiter):
		const rule = "delimiter is text without a quote or a line break, or tab, space, comma or semicolon"
		return s, options.Errorf("delimiter", rule)
	case s.backslash && isEscapeLetter(s.delimiter[0]):
		return s, options.Errorf("escape", "with escapes, a delimiter cannot begin with a letter, a digit or \\")
	}
	return s, nil
}

// with returns the syntax for a delimiter. Databases put no quotes in their dumps with tabs and backslashes.
func (s syntax) with(delimiter string) syntax {
	s.delimiter = delimiter
	if s.backslash && s.hasLooseQuotes() {
		s.quote = ""
	}
	return s
}

// hasLooseQuotes reports whether a quote may be mere text, since many who write TSV know of no quoting.
func (s *syntax) hasLooseQuotes() bool { return s.delimiter == "\t" && !s.quoteGiven }

// quoteAt reports whether text begins with the quote.
func (s *syntax) quoteAt(text string) bool { return s.quote != "" && strings.HasPrefix(text, s.quote) }

func (s *syntax) isDelimiter(text string) bool {
	hasQuote := s.quote != "" && strings.Contains(text, s.quote)
	return text != "" && utf8.ValidString(text) && !strings.ContainsAny(text, "\r\n") && !hasQuote
}

func isQuote(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return size == len(text) && r != utf8.RuneError && !unicode.IsSpace(r) && !isEscapeLetter(text[0])
}

// isEscapeLetter reports whether c may stand for something else after a backslash.
func isEscapeLetter(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '\\' }

// The letters that stand for control characters after a backslash, and those characters.
const (
	escapeLetters  = "tnrbfv0Z"
	escapeMeanings = "\t\n\r\b\f\v\x00\x1a"
)

// appendDecoded appends the text of a cell with its escapes undone and, in quotes, its doubled quotes made single.
func (s *syntax) appendDecoded(dst []byte, text string, inQuotes bool) []byte {
	if !s.backslash {
		for i := strings.Index(text, s.quote); i >= 0; i = strings.Index(text, s.quote) {
			dst = append(dst, text[:i+len(s.quote)]...)
			text = text[i+2*len(s.quote):]
		}
		return append(dst, text...)
	}
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\' && i+1 < len(text):
			i++
			dst = s.appendMeaning(dst, text[i:])
		case inQuotes && s.quoteAt(text[i:]):
			dst = append(dst, s.quote...)
			i += 2*len(s.quote) - 1
		default:
			dst = append(dst, text[i])
		}
	}
	return dst
}

// appendMeaning appends what the first byte of text means after a backslash. A backslash that escapes nothing stays.
func (s *syntax) appendMeaning(dst []byte, text string) []byte {
	c := text[0]
	if i := strings.IndexByte(escapeLetters, c); i >= 0 {
		return append(dst, escapeMeanings[i])
	}
	isSpecial := c == s.delimiter[0] || s.quoteAt(text) || strings.IndexByte("\\\"'\t\r\n", c) >= 0
	if isSpecial {
		return append(dst, c)
	}
	return append(dst, '\\', c)
}

// appendEscaped appends text with a backslash before all that is special, which includes the mark that would end it.
func appendEscaped(dst []byte, text, mark string) []byte {
	const written = 3 // of the letters; every reader knows these
	_, size := utf8.DecodeRuneInString(mark)
	for i := range len(text) {
		c := text[i]
		letter := strings.IndexByte(escapeMeanings[:written], c)
		switch {
		case letter >= 0:
			dst = append(dst, '\\', escapeLetters[letter])
		case c == '\\', strings.HasPrefix(text[i:], mark[:size]):
			dst = append(dst, '\\', c)
		default:
			dst = append(dst, c)
		}
	}
	return dst
}

// cutCell splits the first cell, as it is written, off a row that a writer has made.
func (s *syntax) cutCell(row string) (cell, rest string) {
	if !s.backslash && !s.quoteAt(row) {
		cell, rest, _ = strings.Cut(row, s.delimiter)
		return cell, rest
	}
	inQuotes := false
	for i := 0; i < len(row); i++ {
		switch {
		case s.backslash && row[i] == '\\':
			i++
		case s.quoteAt(row[i:]):
			inQuotes = !inQuotes
		case !inQuotes && strings.HasPrefix(row[i:], s.delimiter):
			return row[:i], row[i+len(s.delimiter):]
		}
	}
	return row, ""
}
