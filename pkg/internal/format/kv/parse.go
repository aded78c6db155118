package kv

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// spelling is how an input writes its pairs. A zero field is not known yet.
type spelling struct {
	assign, delimiter byte
}

// Parse returns the pairs in one line as an object.
func Parse(arena *value.Arena, line string) (value.Value, error) {
	p := parser{arena: arena}
	p.learn(line)
	mark := arena.Mark()
	if err := p.pairs(line); err != nil {
		arena.Discard(mark)
		return value.Value{}, err
	}
	return arena.UniqueObject(mark).With(value.Flat), nil
}

// BeginsWithPair reports whether line begins with a name and = or :.
func BeginsWithPair(line string) bool { return assignAt(line, skipBlanks(line, 0), 0) != 0 }

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

func skipBlanks(line string, i int) int {
	for i < len(line) && isBlank(line[i]) {
		i++
	}
	return i
}

func isKeyChar(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c >= utf8.RuneSelf || strings.IndexByte("_-.@#$/", c) >= 0
}

// assignAt returns the sign that follows a key at i, or 0 if no pair begins
// there. only, unless it is 0, is the one sign to look for.
func assignAt(line string, i int, only byte) byte {
	end := i
	if i < len(line) && line[i] == '"' {
		end = closingQuote(line, i) + 1
	}
	for end >= i && end < len(line) && isKeyChar(line[end]) {
		end++
	}
	if end <= i {
		return 0
	}
	if end = skipBlanks(line, end); end == len(line) || line[end] != '=' && line[end] != ':' {
		return 0
	}
	// In ns:key=1 the colon belongs to the key.
	if line[end] == ':' && only != ':' && end+1 < len(line) && line[end+1] != '"' && assignAt(line, end+1, '=') == '=' {
		return '='
	}
	if only != 0 && line[end] != only {
		return 0
	}
	return line[end]
}

// closingQuote returns the offset of the quote that closes the one at i, or -1.
func closingQuote(line string, i int) int {
	quote := line[i]
	for i++; i < len(line); i++ {
		switch line[i] {
		case quote:
			return i
		case '\\':
			i++
		}
	}
	return -1
}

// learn fills in what is not known from the first line that has a pair.
func (s *spelling) learn(line string) {
	pairs, afterComma := 0, false
	assign := s.assign
	for i := skipBlanks(line, 0); i < len(line) && pairs < 2; {
		if sign := assignAt(line, i, assign); sign != 0 {
			if assign, pairs = sign, pairs+1; pairs == 2 {
				break
			}
		}
		for ; i < len(line) && line[i] != ',' && !isBlank(line[i]) && !isBreak(line[i]); i++ {
			if line[i] == '"' || line[i] == '\'' && i > 0 && (line[i-1] == assign || isBlank(line[i-1])) {
				i = max(i, closingQuote(line, i))
			}
		}
		for afterComma = false; i < len(line) && (line[i] == ',' || isBlank(line[i]) || isBreak(line[i])); i++ {
			afterComma = afterComma || line[i] == ','
		}
	}
	if pairs == 0 {
		return
	}
	if s.assign = assign; s.delimiter == 0 && afterComma {
		s.delimiter = ','
	} else if s.delimiter == 0 {
		s.delimiter = ' '
	}
}

// rules are the options that change what a pair means.
type rules struct {
	infer                 value.Flags
	noBareKeys, noEscapes bool
}

// parser splits lines into pairs.
type parser struct {
	spelling
	rules
	arena *value.Arena
	only  *path.Node // if set, holds the keys to keep
}

func (p *parser) push(key string, v value.Value) {
	if p.only == nil || p.only.Child(key) != nil {
		p.arena.Push(key, v)
	}
}

// endsValue reports whether c ends a bare value.
func (s spelling) endsValue(c byte) bool {
	return c == s.delimiter || c < ' ' && (isBreak(c) || c == '\t' && s.delimiter == ' ')
}

// pairs pushes the pairs of an event.
func (p *parser) pairs(line string) error {
	paired := false
	for i := 0; ; {
		for i < len(line) && (line[i] <= ' ' && (isBlank(line[i]) || isBreak(line[i])) || line[i] == p.delimiter) {
			i++
		}
		if i == len(line) {
			break
		}
		if line[i] == '{' && !paired {
			return fmt.Errorf("%s looks like JSON, not key-value pairs", message.Quote(line))
		}
		key, end, err := p.key(line, i)
		if err != nil {
			return err
		}
		sign := skipBlanks(line, end)
		if sign == len(line) || line[sign] != p.assign {
			if p.noBareKeys && strings.IndexByte(line, p.assign) >= 0 {
				return fmt.Errorf("%s is no key-value pair; a value with %q in it needs quotes", message.Quote(key), p.delimiter)
			}
			p.push(key, value.NewBool(true))
			i = end
			continue
		}
		if i = sign + 1; p.assign == ':' || sign > end {
			for i < len(line) && isBlank(line[i]) && (line[i] != p.delimiter || p.delimiter == ' ') {
				i++
			}
		}
		var v value.Value
		if v, i, err = p.value(line, i); err != nil {
			return fmt.Errorf("%s: %w", message.Printable(key), err)
		}
		p.push(key, v)
		paired = true
	}
	if !paired {
		return fmt.Errorf("%s has no key-value pair", message.Quote(line))
	}
	return nil
}

func (p *parser) key(line string, i int) (key string, end int, err error) {
	if line[i] == '"' {
		if end = closingQuote(line, i); end < 0 {
			return "", 0, errOpenQuote
		}
		return p.unescape(line[i+1 : end]), end + 1, nil
	}
	for end = i; end < len(line) && line[end] != p.assign && !p.endsValue(line[end]); {
		end++
	}
	for end > i && isBlank(line[end-1]) {
		end--
	}
	key = line[i:end]
	if key == "" || p.assign == ':' && strings.IndexByte(key, '=') >= 0 {
		return "", 0, fmt.Errorf("expected a key and %q at %s", p.assign, message.Quote(line[i:]))
	}
	return key, end, nil
}

var errOpenQuote = errors.New("a quote is not closed")

// literalEnd returns the offset of the quote that closes the one at i where there are no escapes, or -1.
func (p *parser) literalEnd(text string, i int) int {
	line := text[i+1:]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	end := len(strings.TrimRight(line, " \t"+string(p.delimiter))) - 1
	if end < 0 || line[end] != '"' { // another pair follows
		if end = strings.Index(line, `"`+string(p.delimiter)); end < 0 {
			return -1
		}
	}
	return i + 1 + end
}

func (p *parser) value(line string, i int) (value.Value, int, error) {
	if p.noEscapes && i < len(line) && line[i] == '"' {
		if end := p.literalEnd(line, i); end >= 0 {
			return value.NewString(line[i+1 : end]), end + 1, nil
		}
		return value.Value{}, 0, errOpenQuote
	}
	if i < len(line) && (line[i] == '"' || line[i] == '\'') {
		end := closingQuote(line, i)
		after := skipBlanks(line, end+1)
		switch {
		case end >= 0 && (after == len(line) || p.endsValue(line[end+1]) || p.endsValue(line[after])):
			return value.NewString(p.unescape(line[i+1 : end])), end + 1, nil
		case line[i] == '\'': // an apostrophe
		case end < 0:
			return value.Value{}, 0, errOpenQuote
		default:
			return value.Value{}, 0, errors.New("text follows the closing quote")
		}
	}
	end := i
	for end < len(line) && !p.endsValue(line[end]) {
		end++
	}
	return p.bare(line[i:end]), end, nil
}

func (p *parser) bare(text string) value.Value {
	if text == "null" {
		return value.NewNull()
	}
	if p.infer != 0 {
		if v := value.Infer(text, p.infer); v.Kind() != value.String {
			return v
		}
		if last := len(text) - 1; p.assign == ':' && last > 0 && value.IsNumber(text[:last]) {
			switch number := value.NewNumber(text[:last]); text[last] {
			case 'f':
				return number.With(value.Float)
			case 'd':
				return number
			case 'L':
				return number.With(value.Long)
			}
		}
	}
	return value.New(value.String, text, value.Suffixed)
}

// unescape decodes the inside of quotes. A backslash that begins no escape stays, as in "C:\data".
func (p *parser) unescape(text string) string {
	i := strings.IndexByte(text, '\\')
	if i < 0 {
		return text
	}
	buf := p.arena.Buffer()
	for ; i >= 0; i = strings.IndexByte(text, '\\') {
		buf, text = append(buf, text[:i]...), text[i:]
		r, length := escapeAt(text)
		if utf16.IsSurrogate(r) {
			low, more := escapeAt(text[length:])
			if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
				p.arena.Changes[value.HalfSurrogate]++
			} else {
				length += more
			}
		}
		buf, text = utf8.AppendRune(buf, r), text[length:]
	}
	return p.arena.Keep(append(buf, text...))
}

// escapeAt returns the character that text begins with, and the length of its escape.
func escapeAt(text string) (rune, int) {
	if len(text) < 2 || text[0] != '\\' {
		return '\\', 1
	}
	if i := strings.IndexByte(`"'\nrtbf`, text[1]); i >= 0 {
		return rune("\"'\\\n\r\t\b\f"[i]), 2
	}
	length := len(`\u0000`)
	if text[1] == 'x' {
		length = len(`\x00`)
	}
	if (text[1] == 'u' || text[1] == 'x') && len(text) >= length {
		if code, err := strconv.ParseUint(text[2:length], 16, 16); err == nil && (text[1] == 'u' || code < utf8.RuneSelf) {
			return rune(code), length
		}
	}
	return '\\', 1
}
