package kv

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// spelling is how an input writes its pairs. A zero field is not known yet.
type spelling struct {
	assign, delimiter byte
}

// endsValue reports whether c ends a bare value.
func (s spelling) endsValue(c byte) bool {
	return c == s.delimiter || c < ' ' && (isBreak(c) || c == '\t' && s.delimiter == ' ')
}

// untilEnd returns the bare value that text begins with.
func (s spelling) untilEnd(text string) string {
	for i := range len(text) {
		if s.endsValue(text[i]) {
			return text[:i]
		}
	}
	return text
}

// nextKey skips what stands between pairs.
func (s spelling) nextKey(line string, i int) int {
	for i < len(line) && (isGap(line[i]) || line[i] == s.delimiter) {
		i++
	}
	return i
}

// bareKeyEnd returns the offset of the sign that ends a key without quotes, or else the end of the word.
func (s spelling) bareKeyEnd(line string, i int) int {
	for i < len(line) && line[i] != s.assign && !s.endsValue(line[i]) {
		i++
	}
	return i
}

// learn fills in what is not known, if line has a pair. The first pair gives the
// sign, and what stands before the second, or at the end, gives the delimiter.
func (s *spelling) learn(line string) {
	paired := false
	afterComma := false
	for i := skipBlanks(line, 0); i < len(line); {
		if sign := assignAt(line, i, s.assign); sign != 0 {
			s.assign = sign
			if paired {
				break
			}
			paired = true
		}
		end := wordEnd(line, i, s.assign)
		i = end
		for i < len(line) && partsWords(line[i]) {
			i++
		}
		afterComma = strings.Contains(line[end:i], ",")
	}
	switch {
	case !paired || s.delimiter != 0:
	case afterComma && !beginsWithNestedPairs(line):
		s.delimiter = ','
	default:
		s.delimiter = s.rareDelimiter(line)
	}
}

// beginsWithNestedPairs reports whether the commas of line are in its first value, as in dn=cn=a,ou=b user=x.
func beginsWithNestedPairs(line string) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
	_, written, _ := strings.Cut(first, "=")
	isWhole := !strings.HasSuffix(written, ",") && !strings.ContainsAny(written, `"'`)
	return isWhole && assignAt(written, 0, '=') != 0 && assignAt(rest, 0, '=') != 0
}

// rareDelimiter returns the character that stands between all the pairs of line, or else a space.
func (s spelling) rareDelimiter(line string) byte {
	for _, s.delimiter = range []byte("\t;|&,") {
		if s.partsAll(line) {
			return s.delimiter
		}
	}
	return ' '
}

// partsAll reports whether the delimiter divides line into several parts, each of which is one pair.
func (s spelling) partsAll(line string) bool {
	count := 0
	isSure := false // which flags=A|B n=1 is not, though "B n" could be a key
	for i := s.nextKey(line, 0); i < len(line); i = s.nextKey(line, i) {
		key := i
		_, start := s.word(line, i)
		if start == noPair {
			return false
		}
		hasPlainKey := s.delimiter == '\t' || assignAt(line, i, s.assign) != 0
		if !hasPlainKey && !s.hasKeyOfWords(line[i:]) {
			return false
		}
		i = s.plainValueEnd(line, start)
		provesDelimiter := count > 0 && hasPlainKey
		if i < 0 || !provesDelimiter && s.isNested(line[start:i]) {
			return false
		}
		isSure = isSure || provesDelimiter || s.isOfConnection(line[key:start])
		count++
	}
	return isSure && count > 1 || s.delimiter == ';' && count > 2
}

// isOfConnection reports whether a key, with its sign, shows that the line is a connection string.
func (s spelling) isOfConnection(key string) bool {
	keys := []string{"user id=", "data source=", "initial catalog=", "integrated security="}
	return s.delimiter == ';' && slices.Contains(keys, strings.ToLower(key))
}

// hasKeyOfWords reports whether text begins with names that blanks part, and then =, as in User Id=sa.
func (s spelling) hasKeyOfWords(text string) bool {
	if s.assign != '=' || !beginsWithName(text) {
		return false
	}
	i := 0
	for i < len(text) && (isKeyChar(text[i]) || text[i] == ' ') {
		i++
	}
	return bytescan.At(text, i) == '='
}

// isNested reports whether the pairs after a value may be a part of it, as in url=/?a=1&b=2.
func (s spelling) isNested(written string) bool {
	return s.delimiter != '\t' && !isQuote(bytescan.At(written, 0)) && strings.Contains(written, "=")
}

// plainValueEnd returns the end of the value at i, or -1 if more than one value seems to stand before the delimiter.
func (s spelling) plainValueEnd(line string, i int) int {
	if first := skipBlanks(line, i); isQuote(bytescan.At(line, first)) {
		end := closingQuote(line, first) + 1
		if end == 0 || !s.endsAt(line, end) {
			return -1
		}
		return end
	}
	text := s.untilEnd(line[i:])
	if strings.Contains(text, `"`) || s.hidesPair(text) {
		return -1
	}
	return i + len(text)
}

func partsWords(c byte) bool { return c == ',' || isGap(c) }

func followsSign(before string, assign byte) bool {
	return strings.HasSuffix(strings.TrimRight(before, " \t"), string(assign))
}

// wordEnd returns the offset of the first comma or gap from i on that is not in quotes.
func wordEnd(line string, i int, assign byte) int {
	for ; i < len(line) && !partsWords(line[i]); i++ {
		if line[i] == '"' || line[i] == '\'' && followsSign(line[:i], assign) {
			i = max(i, closingQuote(line, i))
		}
	}
	return i
}

// assignAt returns the sign that follows a key at i, or 0 if no pair begins
// there. only, unless it is 0, is the one sign to look for.
func assignAt(line string, i int, only byte) byte {
	end := keyEnd(line, i)
	if end <= i {
		return 0
	}
	end = skipBlanks(line, end)
	sign := bytescan.At(line, end)
	if sign != '=' && sign != ':' {
		return 0
	}
	// In ns:key=1 the colon belongs to the key.
	mayBeInKey := sign == ':' && only != ':' && bytescan.At(line, end+1) != '"'
	if mayBeInKey && assignAt(line, end+1, '=') == '=' {
		return '='
	}
	if only != 0 && sign != only {
		return 0
	}
	return sign
}

// keyEnd returns the end of the key at i, or i if there is none.
func keyEnd(line string, i int) int {
	if bytescan.At(line, i) == '"' {
		closing := closingQuote(line, i)
		if closing < 0 {
			return i
		}
		i = closing + 1
	}
	return nameEnd(line, i)
}
