package yaml

import (
	"cmp"
	"encoding/base64"
	"math/big"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

const (
	nullTag   = "!!null"
	boolTag   = "!!bool"
	intTag    = "!!int"
	floatTag  = "!!float"
	binaryTag = "!!binary"
	listTag   = "!!seq"
	mergeTag  = "!!merge"
)

// tagOf returns the tag that a node is written with, or "". The library gives all others one by its own rules.
func tagOf(n *yaml.Node) string {
	if n.Style&yaml.TaggedStyle == 0 {
		return ""
	}
	return n.Tag
}

// hasOwnTag reports whether a node has a tag that is none of YAML's.
func hasOwnTag(n *yaml.Node) bool {
	switch tagOf(n) {
	case "", nullTag, boolTag, intTag, floatTag, binaryTag, listTag, mergeTag,
		"!!str", "!!map", "!!timestamp", "!!set", "!!omap", "!!pairs":
		return false
	}
	return true
}

// isPlain reports whether a scalar has neither quotes nor a tag, so that its text tells its type.
func isPlain(n *yaml.Node) bool { return n.Style == 0 && n.Tag != "!" }

func (b *builder) scalar(n *yaml.Node) value.Value {
	if isPlain(n) {
		return resolve(n.Value)
	}
	switch tagOf(n) {
	case nullTag:
		return b.expect(n, value.Null, resolve(n.Value))
	case boolTag:
		return b.expect(n, value.Bool, resolve(n.Value))
	case intTag, floatTag:
		if isNotFinite(n.Value) {
			return value.NewString(n.Value)
		}
		return b.expect(n, value.Number, resolve(withoutLeadingZeros(n.Value)))
	case binaryTag:
		data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(n.Value), ""))
		if err != nil {
			return b.failf(n, "a value is not base64, as its tag %s says", binaryTag)
		}
		return b.arena.NewBytes(data)
	}
	return value.NewString(n.Value)
}

func (b *builder) expect(n *yaml.Node, kind value.Kind, v value.Value) value.Value {
	if v.Kind() != kind {
		return b.failf(n, "a value is not what its tag %s says", n.Tag)
	}
	return v
}

// resolve returns the value of a plain scalar by the core schema, except that a number with a leading zero is text.
func resolve(text string) value.Value {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return value.NewNull()
	case "true", "True", "TRUE":
		return value.NewBool(true)
	case "false", "False", "FALSE":
		return value.NewBool(false)
	}
	if value.IsNumber(text) {
		return value.NewNumber(text)
	}
	if strings.IndexByte("+-.0123456789", text[0]) >= 0 {
		if digits := respell(text); value.IsNumber(digits) {
			return value.NewNumber(digits)
		}
	}
	return value.NewString(text)
}

// respell returns a number that only YAML can spell so, such as 0x1F, +1 or .5, as JSON does. Other text gives none.
func respell(text string) string {
	const longest = 1000
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0o") {
		if len(text) > longest || strings.Contains(text, "_") {
			return ""
		}
		number, _ := new(big.Int).SetString(text, 0)
		return number.String()
	}
	sign, rest := cutSign(text)
	end := strings.IndexAny(rest+"e", "eE")
	whole, fraction, hasPoint := strings.Cut(rest[:end], ".")
	switch {
	case whole+fraction == "" || strings.HasPrefix(whole, "-"):
		return ""
	case hasPoint:
		return sign + cmp.Or(whole, "0") + "." + cmp.Or(fraction, "0") + rest[end:]
	}
	return sign + rest
}

// cutSign returns a number's minus, if it has one, and what follows its sign.
func cutSign(text string) (sign, rest string) {
	if rest, negative := strings.CutPrefix(text, "-"); negative {
		return "-", rest
	}
	return "", strings.TrimPrefix(text, "+")
}

func withoutLeadingZeros(text string) string {
	sign, rest := cutSign(text)
	for len(rest) > 1 && rest[0] == '0' && rest[1] >= '0' && rest[1] <= '9' {
		rest = rest[1:]
	}
	return sign + rest
}

func isNotFinite(text string) bool {
	_, rest := cutSign(text)
	return strings.EqualFold(rest, ".inf") || strings.EqualFold(rest, ".nan")
}
