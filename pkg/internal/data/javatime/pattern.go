// Package javatime reads and writes times by Java's date patterns, such as yyyy-MM-dd.
//
// It follows FastDateFormat of Apache Commons, which Siddhi uses, in the locale of the United States.
package javatime

import (
	"errors"
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Pattern is a date pattern that has been checked.
type Pattern struct {
	text  string
	parts []part
}

// part is a run of one letter, or literal text if the letter is 0.
type part struct {
	letter  byte
	count   int
	literal string
}

const (
	letters = "GyYMLwWDdFEuaHkKhmsSzZX"
	// fraction stands for the S of DateTimeFormatter. That of the older classes counts milliseconds.
	fraction = '.'
)

// Compile checks a pattern.
func Compile(text string) (Pattern, error) {
	p := Pattern{text: text}
	for rest := text; rest != ""; {
		next, length, err := firstPart(rest)
		if err != nil {
			return Pattern{}, fmt.Errorf("%s is not a Java date pattern: %w", message.Quote(text), err)
		}
		p.parts = append(p.parts, next)
		rest = rest[length:]
	}
	return p, nil
}

// CompileModern is Compile for a pattern of DateTimeFormatter, in which u is the year and S a fraction of a second.
func CompileModern(text string) (Pattern, error) {
	p, err := Compile(text)
	for i, field := range p.parts {
		switch {
		case field.letter == 'u':
			p.parts[i].letter = 'y'
		case field.letter == 'S':
			p.parts[i].letter = fraction
		case field.letter == 'Z' && field.count == 2:
			p.parts[i].count = 1
		}
	}
	return p, err
}

func isLetter(b byte) bool { return (b|0x20)-'a' < 26 }

// firstPart returns the part that text begins with, and its length.
func firstPart(text string) (part, int, error) {
	first := text[0]
	switch {
	case first == '\'':
		return quotedPart(text)
	case !isLetter(first):
		return part{literal: text[:1]}, 1, nil
	case strings.IndexByte(letters, first) < 0:
		return part{}, 0, fmt.Errorf("the letter %c means nothing, so it needs single quotes", first)
	}
	count := len(text) - len(strings.TrimLeft(text, text[:1]))
	if first == 'X' && count > 3 {
		return part{}, 0, errors.New("the letter X comes at most three times")
	}
	return part{letter: first, count: count}, count, nil
}

// quotedPart reads text in single quotes. Two of them stand for one, inside and outside.
func quotedPart(text string) (part, int, error) {
	if strings.HasPrefix(text, "''") {
		return part{literal: "'"}, 2, nil
	}
	for i := 1; i < len(text); i++ {
		if strings.HasPrefix(text[i:], "''") {
			i++
		} else if text[i] == '\'' {
			return part{literal: strings.ReplaceAll(text[1:i], "''", "'")}, i + 1, nil
		}
	}
	return part{}, 0, errors.New("a quote is not closed")
}

func (p part) isMonthName() bool { return (p.letter == 'M' || p.letter == 'L') && p.count > 2 }

func (p part) isNumber() bool {
	return p.letter != 0 && !p.isMonthName() && strings.IndexByte("GEazZX", p.letter) < 0
}

// CheckReadable returns an error if the pattern gives a day by its week.
func (p Pattern) CheckReadable() error {
	for _, field := range p.parts {
		if strings.IndexByte("wWF", field.letter) >= 0 {
			return fmt.Errorf("evmap cannot read a date by the %c in %s", field.letter, message.Quote(p.text))
		}
	}
	return nil
}
