package regex

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Replacement is what takes the place of a match: text and groups in turn.
type Replacement []piece

// piece is text, followed by a group unless that is -1.
type piece struct {
	text  string
	group int
}

// Plain returns the replacement that is just text.
func Plain(text string) Replacement { return Replacement{{text, -1}} }

// JavaReplacement reads a replacement in which $1 and ${name} are groups, and \ makes the next character plain.
func (r *Regexp) JavaReplacement(text string) (Replacement, error) {
	var pieces Replacement
	for {
		at := strings.IndexAny(text, `\$`)
		if at < 0 {
			return append(pieces, piece{text, -1}), nil
		}
		before, sign, rest := text[:at], text[at], text[at+1:]
		if rest == "" {
			return nil, fmt.Errorf(`the replacement ends in %c; write \%[1]c for the character itself`, sign)
		}
		if sign == '\\' {
			pieces = append(pieces, piece{before + rest[:1], -1})
			text = rest[1:]
			continue
		}
		group, after := r.cutGroup(rest)
		if group < 0 {
			return nil, errors.New(`a $ in the replacement names no group; write \$ for the character itself`)
		}
		pieces = append(pieces, piece{before, group})
		text = after
	}
}

// cutGroup reads {name}, or as many digits as still number a group. It gives -1 if there is no such group.
func (r *Regexp) cutGroup(text string) (group int, rest string) {
	if name, after, closed := strings.Cut(text[1:], "}"); text[0] == '{' && closed {
		return r.SubexpIndex(name), after
	}
	group = -1
	for text != "" && text[0]-'0' <= 9 {
		longer := max(group, 0)*10 + int(text[0]-'0')
		if longer > r.NumSubexp() {
			break
		}
		group = longer
		text = text[1:]
	}
	return group, text
}

// Template returns the replacement as ReplaceAll takes it.
func (r Replacement) Template() string {
	var template strings.Builder
	for _, p := range r {
		template.WriteString(strings.ReplaceAll(p.text, "$", "$$"))
		if p.group >= 0 {
			template.WriteString("${" + strconv.Itoa(p.group) + "}")
		}
	}
	return template.String()
}

// Append appends the replacement for the match that Find has given the bounds of.
func (r Replacement) Append(dst []byte, text string, bounds []int) []byte {
	for _, p := range r {
		dst = append(dst, p.text...)
		if p.group >= 0 && bounds[2*p.group] >= 0 {
			dst = append(dst, text[bounds[2*p.group]:bounds[2*p.group+1]]...)
		}
	}
	return dst
}
