package validate

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/regex"
)

// objectRule compiles the keywords about the fields of an object.
func (k *keyword) objectRule() rule {
	switch k.name {
	case "properties":
		return eachField(k.properties())
	case "patternProperties":
		return eachField(k.patternProperties())
	case "additionalProperties":
		return eachField(k.additionalProperties())
	case "propertyNames":
		return eachField(k.propertyNames())
	case "unevaluatedProperties":
		return on(value.Object, k.unevaluated())
	case "required":
		return on(value.Object, k.required(k.value))
	case "dependencies", "dependentRequired", "dependentSchemas":
		return on(value.Object, k.dependencies())
	}
	return nil
}

// fieldRule is a rule about the field of an object that has this index and name.
type fieldRule func(c *Checker, object value.Value, index int, name string, seen marks) bool

func eachField(r fieldRule) rule {
	return on(value.Object, func(c *Checker, object value.Value, seen marks) bool {
		for i, field := range c.arena.Members(object) {
			if !r(c, object, i, field.Key, seen) {
				return false
			}
		}
		return true
	})
}

func (k *keyword) properties() fieldRule {
	nodes := map[string]*node{}
	for _, m := range k.members() {
		nodes[m.Key] = k.subschema(m.Value)
	}
	return func(c *Checker, object value.Value, index int, name string, seen marks) bool {
		n := nodes[name]
		return n == nil || c.memberPasses(n, object, index, seen)
	}
}

// namePatterns compiles the keys of the schema's patternProperties.
func (k *keyword) namePatterns() []*regex.Regexp {
	var patterns []*regex.Regexp
	for _, m := range k.arena().Members(k.sibling("patternProperties")) {
		patterns = append(patterns, k.pattern(m.Key))
	}
	return patterns
}

func (k *keyword) patternProperties() fieldRule {
	patterns, nodes := k.namePatterns(), k.subschemas()
	return func(c *Checker, object value.Value, index int, name string, seen marks) bool {
		for i, pattern := range patterns {
			if c.matches(pattern, name) && !c.memberPasses(nodes[i], object, index, seen) {
				return false
			}
		}
		return true
	}
}

func (k *keyword) additionalProperties() fieldRule {
	named := map[string]bool{}
	for _, m := range k.arena().Members(k.sibling("properties")) {
		named[m.Key] = true
	}
	patterns, n := k.namePatterns(), k.subschema(k.value)
	return func(c *Checker, object value.Value, index int, name string, seen marks) bool {
		fits := func(pattern *regex.Regexp) bool { return c.matches(pattern, name) }
		return named[name] || slices.ContainsFunc(patterns, fits) || c.memberPasses(n, object, index, seen)
	}
}

func (k *keyword) propertyNames() fieldRule {
	n := k.subschema(k.value)
	return func(c *Checker, _ value.Value, _ int, name string, _ marks) bool {
		return c.passes(n, value.NewString(name), nil) || c.failField(k, name, "")
	}
}

func (c *Checker) failField(k *keyword, name, state string) bool {
	c.fail(k, state)
	return c.failIn(syntax.Step{Kind: syntax.KeyStep, Key: name})
}

func (k *keyword) required(list value.Value) rule {
	var names []string
	for _, m := range k.arena().Members(list) {
		names = append(names, k.arena().Text(m.Value))
	}
	return func(c *Checker, object value.Value, _ marks) bool {
		for _, name := range names {
			if !c.has(object, name) {
				return c.failField(k, name, "missing")
			}
		}
		return true
	}
}

func (c *Checker) has(object value.Value, name string) bool {
	return c.arena.Get(object, name).Kind() != value.Missing
}

// dependencies compiles the names or schemas that an object has to meet if it has some field.
func (k *keyword) dependencies() rule {
	triggers := k.members()
	rules := make([]rule, len(triggers))
	for i, m := range triggers {
		if m.Value.Kind() == value.List {
			rules[i] = k.required(m.Value)
			continue
		}
		n := k.inPlace(k.subschema(m.Value))[0]
		rules[i] = func(c *Checker, object value.Value, seen marks) bool { return c.passes(n, object, seen) }
	}
	return func(c *Checker, object value.Value, seen marks) bool {
		for i, trigger := range triggers {
			if c.has(object, trigger.Key) && !rules[i](c, object, seen) {
				return false
			}
		}
		return true
	}
}
