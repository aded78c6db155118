package kv

import (
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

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

// pairs pushes the pairs of an event.
func (p *parser) pairs(line string) error {
	paired := false
	for i := p.nextKey(line, 0); i < len(line); i = p.nextKey(line, i) {
		if line[i] == '{' && !paired {
			return fmt.Errorf("%s looks like JSON, not key-value pairs", message.Quote(line))
		}
		key, end, err := p.key(line, i)
		if err != nil {
			return err
		}
		sign := skipBlanks(line, end)
		if sign == len(line) || line[sign] != p.assign {
			if err := p.bareKey(line, key); err != nil {
				return err
			}
			i = end
			continue
		}
		i = sign + 1
		if p.assign == ':' || sign > end { // in a= b=1 the blank ends an empty value
			i = p.skipPadding(line, i)
		}
		var v value.Value
		v, i, err = p.value(line, i)
		if err != nil {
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

// nextKey skips what stands between pairs.
func (p *parser) nextKey(line string, i int) int {
	for i < len(line) && (isGap(line[i]) || line[i] == p.delimiter) {
		i++
	}
	return i
}

// skipPadding skips the blanks before a value, other than a tab that is the delimiter.
func (p *parser) skipPadding(line string, i int) int {
	for i < len(line) && (line[i] == ' ' || line[i] == '\t' && p.delimiter != '\t') {
		i++
	}
	return i
}

// bareKey pushes a key of line that has no value.
func (p *parser) bareKey(line, key string) error {
	if p.noBareKeys && strings.IndexByte(line, p.assign) >= 0 {
		const reason = "%s is no key-value pair; a value with %q in it needs quotes"
		return fmt.Errorf(reason, message.Quote(key), p.delimiter)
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
		return p.unescape(line[i+1 : end]), end + 1, nil
	}
	end = i
	for end < len(line) && line[end] != p.assign && !p.endsValue(line[end]) {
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
