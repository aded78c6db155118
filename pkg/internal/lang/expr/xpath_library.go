package expr

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/antchfx/xmlquery"
	"github.com/antchfx/xpath"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// libraryXPath is xpathSearch for any expression.
func (c *Compiler) libraryXPath(query string, all bool) (func(top, context value.Value) value.Value, error) {
	compiled, isNodes, err := compileXPath(query, c.Namespaces)
	if err != nil {
		return nil, fmt.Errorf("invalid XPath: %w", err)
	}
	f, tree := c.Frame, &c.xmlTree
	var found []navigator
	return func(top, context value.Value) (result value.Value) {
		defer func() {
			if fault := recover(); fault != nil {
				result = f.failf("the XPath cannot be evaluated: %v", fault)
			}
		}()
		start := tree.at(f, top, context)
		if !isNodes {
			return f.xpathScalar(compiled.Evaluate(start))
		}
		// A union comes back in the order of its operands, and an axis can repeat a node.
		found = found[:0]
		for nodes := compiled.Select(start); nodes.MoveNext(); {
			if at, ok := nodes.Current().(*navigator); ok {
				found = append(found, *at)
			}
		}
		slices.SortFunc(found, compareOrder)
		mark := f.Arena.Mark()
		for _, at := range slices.Compact(found) {
			v := tree.values[at.node.LineNumber]
			if at.attribute >= 0 {
				v = value.NewString(at.Value())
			}
			if !all {
				return v
			}
			f.Arena.Push("", v)
		}
		if !all {
			return value.Value{}
		}
		return f.Arena.List(mark)
	}, nil
}

func (f *Frame) xpathScalar(result any) value.Value {
	switch r := result.(type) {
	case bool:
		return value.NewBool(r)
	case string:
		return value.NewString(r)
	case float64:
		if !math.IsNaN(r) && !math.IsInf(r, 0) {
			return value.NewNumber(f.Arena.Keep(strconv.AppendFloat(f.Arena.Buffer(), r+0, 'f', -1, 64)))
		}
	}
	return f.failf("the XPath gives %v, which is not a value", result)
}

// compileXPath compiles a query around the faults of the library, and reports whether it selects nodes.
func compileXPath(query string, namespaces map[string]string) (compiled *xpath.Expr, isNodes bool, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%v", fault)
		}
	}()
	query = rewriteXPath(query, namespaces)
	compile := func(text string) (*xpath.Expr, error) {
		if len(namespaces) == 0 {
			return xpath.Compile(text)
		}
		return xpath.CompileWithNS(text, namespaces)
	}
	// The library ignores what follows a valid start, but not inside parentheses.
	trial, err := compile("(" + query + ")")
	if err != nil || !isBalanced(query) {
		return nil, false, fmt.Errorf("%s cannot be parsed", message.Quote(query))
	}
	// Evaluate keeps state between calls, unless a conversion is the outermost function.
	empty := &xmlquery.Node{Type: xmlquery.DocumentNode}
	var conversion string
	switch trial.Evaluate(&navigator{tree: &xmlTree{nodes: []*xmlquery.Node{empty}}, node: empty, attribute: -1}).(type) {
	case bool:
		conversion = "boolean"
	case float64:
		conversion = "number"
	case string:
		conversion = "string"
	default:
		compiled, err = compile(query)
		return compiled, true, err
	}
	compiled, err = compile(conversion + "(" + query + ")")
	return compiled, false, err
}

// xpathTokens splits a query into names, strings and single characters.
func xpathTokens(query string) []string {
	var tokens []string
	for query != "" {
		length := 1
		switch c := query[0]; {
		case c == '"' || c == '\'':
			length = min(len(query), 2+strings.IndexByte(query[1:]+string(c), c))
		case c >= 0x80 || isNameStart(rune(c)):
			for ; length < len(query); length++ {
				c := query[length]
				qualifies := c == ':' && query[length-1] != ':' && !strings.HasPrefix(query[length:], "::") || c == '*' && query[length-1] == ':'
				if c < 0x80 && !isNamePart(rune(c)) && c != '-' && c != '.' && !qualifies {
					break
				}
			}
		}
		tokens, query = append(tokens, query[:length]), query[length:]
	}
	return tokens
}

func isBalanced(query string) bool {
	depth := 0
	for _, token := range xpathTokens(query) {
		switch token {
		case "(":
			depth++
		case ")":
			if depth--; depth < 0 {
				return false
			}
		}
	}
	return true
}

// rewriteXPath spells out what the library gets wrong: p:*, prefixes that only
// the document declares, and arguments that it does not convert.
func rewriteXPath(query string, namespaces map[string]string) string {
	var out strings.Builder
	var conversions []string // for the later arguments of each open bracket
	var converting []bool
	previous := ""
	for _, token := range xpathTokens(query) {
		top := len(conversions) - 1
		prefix, local := value.SplitName(token)
		uri, bound := namespaces[prefix]
		text := token
		switch {
		case token == "(" || token == "[":
			conversions, converting = append(conversions, argumentConversion(previous)), append(converting, false)
		case top >= 0 && (token == "," || token == ")" || token == "]"):
			if converting[top] {
				text = ")" + text
			}
			if converting[top] = token == "," && conversions[top] != ""; converting[top] {
				text += conversions[top] + "("
			} else if token != "," {
				conversions, converting = conversions[:top], converting[:top]
			}
		case prefix == "" || !isXMLName(prefix):
		case local == "*" && bound:
			text = "*[namespace-uri()='" + uri + "']"
		case local == "*":
			text = "*[starts-with(name(),'" + prefix + ":')]"
		case !bound && len(namespaces) > 0:
			text = "*[name()='" + token + "']"
		}
		if out.WriteString(text); token != " " {
			previous = token
		}
	}
	return out.String()
}

// argumentConversion returns the function that XPath applies to the arguments of a function after its first.
func argumentConversion(function string) string {
	switch function {
	case "contains", "starts-with", "ends-with", "substring-before", "substring-after", "translate", "concat":
		return "string"
	case "substring":
		return "number"
	}
	return ""
}
