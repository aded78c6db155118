package xpath

import (
	"math"
	"slices"
	"strings"
)

// builder compiles a call from its arguments.
type builder[T any] func(c *compiler, args []*Expr) eval[T]

// function declares a function. One of the builders is set, which gives its type.
type function struct {
	least, most int // arguments; the context stands in for a lone one that is left out
	takesNodes  bool
	reads       dependence // besides what its arguments do

	nodes  builder[[]nodeID]
	truth  builder[bool]
	number builder[float64]
	text   builder[string]
}

func (f function) result() Type {
	switch {
	case f.truth != nil:
		return Boolean
	case f.number != nil:
		return Number
	case f.text != nil:
		return String
	}
	return NodeSet
}

func functions() map[string]function {
	return map[string]function{
		"last":          {reads: dependence{size: true}, number: buildLast},
		"position":      {reads: dependence{position: true}, number: buildPosition},
		"count":         {least: 1, most: 1, takesNodes: true, number: buildCount},
		"id":            {least: 1, most: 1, nodes: buildID},
		"local-name":    {most: 1, takesNodes: true, text: ofFirstNode((*Document).localNameOf)},
		"namespace-uri": {most: 1, takesNodes: true, text: ofFirstNode((*Document).namespaceOf)},
		"name":          {most: 1, takesNodes: true, text: ofFirstNode((*Document).nameOf)},

		"string":           {most: 1, text: conversion((*compiler).text)},
		"concat":           {least: 2, most: math.MaxInt, text: buildConcat},
		"starts-with":      {least: 2, most: 2, truth: ofTwoTexts(strings.HasPrefix)},
		"contains":         {least: 2, most: 2, truth: ofTwoTexts(strings.Contains)},
		"substring-before": {least: 2, most: 2, text: ofTwoTexts(substringBefore)},
		"substring-after":  {least: 2, most: 2, text: ofTwoTexts(substringAfter)},
		"substring":        {least: 2, most: 3, text: buildSubstring},
		"string-length":    {most: 1, number: ofText(characterCount)},
		"normalize-space":  {most: 1, text: buildNormalizeSpace},
		"translate":        {least: 3, most: 3, text: buildTranslate},

		"boolean": {least: 1, most: 1, truth: conversion((*compiler).truth)},
		"not":     {least: 1, most: 1, truth: buildNot},
		"true":    {truth: always(true)},
		"false":   {truth: always(false)},
		"lang":    {least: 1, most: 1, reads: dependence{node: true}, truth: buildLang},

		"number":  {most: 1, number: conversion((*compiler).number)},
		"sum":     {least: 1, most: 1, takesNodes: true, number: buildSum},
		"floor":   {least: 1, most: 1, number: ofNumber(math.Floor)},
		"ceiling": {least: 1, most: 1, number: ofNumber(math.Ceil)},
		"round":   {least: 1, most: 1, number: ofNumber(round)},

		// Not XPath 1.0, but Jaxen has them, which runs the paths of WSO2's mappings.
		"ends-with":  {least: 2, most: 2, truth: ofTwoTexts(strings.HasSuffix)},
		"lower-case": {least: 1, most: 1, text: ofText(strings.ToLower)},
	}
}

func always[T any](result T) builder[T] {
	return func(*compiler, []*Expr) eval[T] { return constant(result) }
}

func conversion[T any](convert func(*compiler, *Expr) eval[T]) builder[T] {
	return func(c *compiler, args []*Expr) eval[T] { return convert(c, args[0]) }
}

func ofNumber(apply func(float64) float64) builder[float64] {
	return func(c *compiler, args []*Expr) eval[float64] { return mapped(c.number(args[0]), apply) }
}

func ofText[T any](apply func(string) T) builder[T] {
	return func(c *compiler, args []*Expr) eval[T] { return mapped(c.text(args[0]), apply) }
}

func ofTwoTexts[T any](apply func(a, b string) T) builder[T] {
	return func(c *compiler, args []*Expr) eval[T] {
		a, b := c.text(args[0]), c.text(args[1])
		return func(at context) T { return apply(a(at), b(at)) }
	}
}

func ofFirstNode(describe func(*Document, nodeID) string) builder[string] {
	return func(c *compiler, args []*Expr) eval[string] { return c.describeFirst(args[0], describe) }
}

func buildLast(*compiler, []*Expr) eval[float64] {
	return func(at context) float64 { return float64(at.size) }
}

func buildPosition(*compiler, []*Expr) eval[float64] {
	return func(at context) float64 { return float64(at.position) }
}

func buildCount(c *compiler, args []*Expr) eval[float64] {
	nodes := c.nodes(args[0])
	return func(at context) float64 { return float64(len(nodes(at))) }
}

func buildSum(c *compiler, args []*Expr) eval[float64] {
	nodes := c.nodes(args[0])
	return func(at context) float64 {
		sum := 0.0
		for _, id := range nodes(at) {
			sum += at.doc.numberOf(id)
		}
		return sum
	}
}

func buildID(c *compiler, args []*Expr) eval[[]nodeID] {
	lists := c.texts(args[0])
	var found []nodeID
	return func(at context) []nodeID {
		found = found[:0]
		for _, list := range lists(at) {
			for name := range strings.FieldsFuncSeq(list, isSpace) {
				if id, ok := at.doc.elementWithID(name); ok {
					found = append(found, id)
				}
			}
		}
		slices.Sort(found)
		return slices.Compact(found)
	}
}

func buildConcat(c *compiler, args []*Expr) eval[string] {
	parts := make([]eval[string], len(args))
	for i, arg := range args {
		parts[i] = c.text(arg)
	}
	texts := make([]string, len(args))
	return func(at context) string {
		for i, part := range parts {
			texts[i] = part(at)
		}
		return at.doc.text.join(texts)
	}
}

func buildSubstring(c *compiler, args []*Expr) eval[string] {
	text, start := c.text(args[0]), c.number(args[1])
	if len(args) == 2 {
		return func(at context) string { return between(text(at), round(start(at)), math.Inf(1)) }
	}
	length := c.number(args[2])
	return func(at context) string { return substring(text(at), start(at), length(at)) }
}

func buildNormalizeSpace(c *compiler, args []*Expr) eval[string] {
	text := c.text(args[0])
	return func(at context) string { return at.doc.text.normalizeSpace(text(at)) }
}

func buildTranslate(c *compiler, args []*Expr) eval[string] {
	text, from, to := c.text(args[0]), c.text(args[1]), c.text(args[2])
	return func(at context) string { return at.doc.text.translate(text(at), from(at), to(at)) }
}

func buildNot(c *compiler, args []*Expr) eval[bool] {
	truth := c.truth(args[0])
	return func(at context) bool { return !truth(at) }
}

func buildLang(c *compiler, args []*Expr) eval[bool] {
	language := c.text(args[0])
	return func(at context) bool {
		declared, ok := at.doc.languageOf(at.node)
		return ok && isLanguage(declared, language(at))
	}
}
