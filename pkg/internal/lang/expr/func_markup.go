package expr

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

func markupFunction() Function {
	return Function{
		Name: "markup", Params: "x", result: value.StringType,
		Help:     "An XML element that has children as it was written, with the namespaces that it inherits and uses, and anything else as string gives it.",
		Examples: examplesOn(`<e><a n="1"><b>x &amp; y</b></a></e>`, `a | markup`, `"<a n=\"1\"><b>x &amp; y</b></a>"`, `a.b | markup`, `"x & y"`),
		build: func(c *call) Expr {
			return c.unary(func(v value.Value) value.Value {
				switch v = v.Scalar(); {
				case v.Kind() == value.String:
					return v
				case v.Kind() == value.Element && v.Node().Source != "":
					source, name := v.Node().Source, len("<")+len(v.Node().Name)
					if inherited := InheritedNamespaces(v.Node(), true); inherited != "" {
						source = source[:name] + inherited + source[name:]
					}
					return value.NewString(source)
				}
				return value.NewString(c.a.Text(v))
			})
		},
	}
}

// InheritedNamespaces returns the attributes that an element's markup needs to
// stand on its own. The default namespace is among them only if asked for.
func InheritedNamespaces(element *value.Node, withDefault bool) string {
	var attributes strings.Builder
	for _, prefix := range borrowedPrefixes(element, []string{"xml"}, nil) {
		if uri := element.Parent.Namespace(prefix); uri != "" && (prefix != "" || withDefault) {
			uri = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;").Replace(uri)
			attributes.WriteString(strings.TrimSuffix(" xmlns:"+prefix, ":") + `="` + uri + `"`)
		}
	}
	return attributes.String()
}

// borrowedPrefixes appends the prefixes that are used in element, and declared neither there nor in declared.
func borrowedPrefixes(element *value.Node, declared, borrowed []string) []string {
	own, _ := value.SplitName(element.Name)
	used := []string{own}
	for _, attr := range element.Attrs {
		switch prefix, local := value.SplitName(attr.Key); {
		case attr.Key == "xmlns":
			declared = append(slices.Clip(declared), "")
		case prefix == "xmlns":
			declared = append(slices.Clip(declared), local)
		case prefix != "":
			used = append(used, prefix)
		}
	}
	for _, prefix := range used {
		if !slices.Contains(declared, prefix) && !slices.Contains(borrowed, prefix) {
			borrowed = append(borrowed, prefix)
		}
	}
	for _, child := range element.Members {
		if child.Value.Kind() == value.Element {
			borrowed = borrowedPrefixes(child.Value.Node(), declared, borrowed)
		}
	}
	return borrowed
}
