package kv

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Parser reads texts that have nothing to do with each other.
type Parser struct{ rules rules }

// NewParser returns a Parser with the options of the reader.
func NewParser(options format.Options) (Parser, error) {
	r, err := newRules(options)
	return Parser{r}, err
}

// Parse returns the pairs in one line as an object.
func (each Parser) Parse(arena *value.Arena, line string) (value.Value, error) {
	p := parser{spelling: each.rules.given, rules: each.rules, arena: arena}
	p.learn(line)
	mark := arena.Mark()
	if err := p.pairs(line); err != nil {
		arena.Discard(mark)
		return value.Value{}, err
	}
	linewise.MergeRepeats(arena, mark, p.merged)
	return arena.Object(mark).With(value.Flat), nil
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

// latest is the last pair that a line has given, which words may still be added to.
type latest struct {
	count      int // of the pairs so far
	key        string
	start, end int  // of the value as it is written
	mark       int  // of the arena, before it was pushed
	open       bool // the value has no quotes, and nothing has come after it
}

// pairs pushes the pairs of an event.
func (p *parser) pairs(line string) error {
	var last latest
	for i := p.nextKey(line, 0); i < len(line); i = p.nextKey(line, i) {
		var err error
		end := nameEnd(line, i)
		if end > i && bytescan.At(line, end) == p.assign && p.isPlainSign(line, end) { // the usual key
			last.key = line[i:end]
			i, err = p.pushValue(line, p.valueStart(line, end, end), &last)
			last.count++
		} else {
			i, err = p.unusual(line, i, &last)
		}
		if err != nil {
			return err
		}
	}
	return p.checkCount(line, last)
}

// unusual reads what stands at i: more words of the last value, a bare key, or a pair.
func (p *parser) unusual(line string, i int, last *latest) (int, error) {
	if last.open && p.bareWords == wordsRunOn {
		if end := p.runOn(line, last.end, p.hasTraces); end > last.end {
			return p.extend(line, end, last)
		}
	}
	if line[i] == '{' && last.count == 0 {
		return 0, errors.New("the line looks like JSON, not key-value pairs")
	}
	key, end, err := p.key(line, i)
	if err != nil {
		return 0, err
	}
	sign := skipBlanks(line, end)
	if p.assign == 0 || bytescan.At(line, sign) != p.assign { // the sign is unknown until a line has had a pair
		last.open = false
		return end, p.bareKey(line, i, key)
	}
	last.key = key
	last.count++
	return p.pushValue(line, p.valueStart(line, end, sign), last)
}

// valueStart returns where the value begins, given the end of its key and the offset of its sign.
func (p *parser) valueStart(line string, keyEnd, sign int) int {
	if p.assign == '=' && sign == keyEnd { // in a= b=1 the blank ends an empty value
		return sign + 1
	}
	return p.skipPadding(line, sign+1)
}

// pushValue pushes the key of last with the value at start, and returns where that ends.
func (p *parser) pushValue(line string, start int, last *latest) (int, error) {
	v, end, err := p.value(line, start)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", message.Printable(last.key), err)
	}
	last.start, last.end = start, end
	if p.doubtsEveryValue() && p.hidesPair(line[start:end]) {
		return 0, p.ambiguous(last.key)
	}
	last.mark = p.arena.Mark()
	last.open = v.Kind() != value.String || v.Has(value.Suffixed)
	p.push(last.key, v)
	return end, nil
}

// extend pushes the last pair again, with the words up to end.
func (p *parser) extend(line string, end int, last *latest) (int, error) {
	p.arena.Discard(last.mark)
	if last.start == last.end && p.delimiter == ' ' {
		last.start = skipBlanks(line, last.start)
		if isQuote(line[last.start]) { // as in a= "x y"
			return p.pushValue(line, last.start, last)
		}
	}
	last.end = end
	last.open = false
	p.push(last.key, p.bare(line[last.start:end]))
	return end, nil
}

// doubtsEveryValue reports whether the delimiter is a guess and no space, since people mix any other with blanks.
func (p *parser) doubtsEveryValue() bool {
	return p.given.delimiter == 0 && p.assign == '=' && p.delimiter != ' '
}

// checkCount refuses a line without pairs, and one whose only pair would be several under another delimiter than
// the one that was guessed.
func (p *parser) checkCount(line string, last latest) error {
	if last.count == 0 {
		return errors.New("the line has no key-value pair")
	}
	isLoneGuess := last.count == 1 && p.given.delimiter == 0
	if isLoneGuess && p.hidesPair(line[last.start:last.end]) {
		return p.ambiguous(last.key)
	}
	return nil
}

func (p *parser) ambiguous(key string) error {
	const reason = "%s and its value could be one pair or several; the option delimiter says what stands between " +
		"pairs, which was taken to be %q"
	return fmt.Errorf(reason, message.Quote(key), p.delimiter)
}

// merged returns what the values of a repeated key give.
func (p *parser) merged(values []value.Member) value.Value {
	switch p.repeats {
	case firstValue:
		return values[0].Value
	case lastValue:
		return values[len(values)-1].Value
	}
	return p.arena.ListOf(values)
}

// skipPadding skips the blanks before a value, other than a tab that is the delimiter.
func (p *parser) skipPadding(line string, i int) int {
	for i < len(line) && (line[i] == ' ' || line[i] == '\t' && p.delimiter != '\t') {
		i++
	}
	return i
}

// bareKey pushes the key at i, which has no value.
func (p *parser) bareKey(line string, i int, key string) error {
	if p.bareWords == wordsAreFaults && strings.IndexByte(line, p.assign) >= 0 {
		const reason = "the word at character %d is no key-value pair; a value with %q in it needs quotes"
		return fmt.Errorf(reason, place(line, i), p.delimiter)
	}
	if p.hasTraces && p.bareWords == wordsRunOn && strings.IndexByte(line[:i], '\n') >= 0 {
		return fmt.Errorf("the word at character %d is no pair, and follows no value without quotes", place(line, i))
	}
	p.push(key, value.NewBool(true))
	return nil
}

func (p *parser) key(line string, i int) (key string, end int, err error) {
	if line[i] == '"' {
		end = closingQuote(line, i)
		if end < 0 {
			return "", 0, errOpenQuote
		}
		return p.unescape(line[i+1:end], '"'), end + 1, nil
	}
	end = p.bareKeyEnd(line, i)
	for end > i && isBlank(line[end-1]) {
		end--
	}
	key = line[i:end]
	if key == "" || p.assign == ':' && strings.IndexByte(key, '=') >= 0 {
		return "", 0, fmt.Errorf("expected a key and %q at character %d", p.assign, place(line, i))
	}
	return key, end, nil
}

// place returns the number of the character at i. Messages give that, and never a value, which may be one to mask.
func place(line string, i int) int { return 1 + utf8.RuneCountInString(line[:i]) }
