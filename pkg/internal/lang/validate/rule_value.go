package validate

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// valueRule compiles the keywords about a value as a whole.
func (k *keyword) valueRule() rule {
	var r rule
	switch k.name {
	case "type":
		r = k.types()
	case "const":
		r = k.among([]value.Member{{Value: k.value}})
	case "enum":
		r = k.among(k.members())
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		r = on(value.Number, k.bound((*Checker).decimal))
	case "minLength", "maxLength":
		r = on(value.String, k.bound((*Checker).length))
	case "minItems", "maxItems":
		r = on(value.List, k.bound((*Checker).size))
	case "minProperties", "maxProperties":
		r = on(value.Object, k.bound((*Checker).size))
	case "multipleOf":
		r = on(value.Number, k.multiple())
	case "pattern":
		pattern := k.pattern(k.text())
		r = on(value.String, func(c *Checker, v value.Value, _ marks) bool {
			return c.holds(k, c.matches(pattern, c.arena.Text(v)))
		})
	default:
		return nil
	}
	k.showValue()
	return r
}

func (k *keyword) types() rule {
	// In the order of the kinds, from null.
	names := []string{"null", "boolean", "number", "string", "array", "object", "integer"}
	states := []string{"null", "a bool", "a number", "text", "a list", "an object"}
	listed := k.members()
	if k.value.Kind() != value.List {
		listed = []value.Member{{Value: k.value}}
	}
	allowed := make([]bool, len(names))
	for _, m := range listed {
		name := k.arena().Text(m.Value)
		if at := slices.Index(names, name); at >= 0 {
			allowed[at] = true
		} else {
			k.faultf("there is no type %s%s", message.Quote(name), message.HintOrList(name, names))
		}
	}
	allowsIntegers := allowed[len(names)-1]
	return func(c *Checker, v value.Value, _ marks) bool {
		kind := v.Kind() - value.Null
		return allowed[kind] || allowsIntegers && c.isInteger(v) || c.fail(k, states[kind])
	}
}

func (c *Checker) isInteger(v value.Value) bool {
	return v.Kind() == value.Number && c.isMultiple(v, number.FromInt(1))
}

func (c *Checker) isMultiple(v value.Value, of number.Decimal) bool {
	remainder, err := number.Mod(c.decimal(v), of)
	c.note(err)
	return remainder.Sign() == 0
}

func (k *keyword) decimal(v value.Value) number.Decimal {
	if v.Kind() != value.Number {
		k.faultf("%s takes a number", k.name)
		return number.Decimal{}
	}
	d, err := number.Parse(v.Raw())
	k.loader.faults.Add(k.pos, err)
	return d
}

func (k *keyword) multiple() rule {
	step := k.decimal(k.value)
	if step.Sign() <= 0 {
		k.faultf("multipleOf has to be above 0")
	}
	return func(c *Checker, v value.Value, _ marks) bool { return c.holds(k, c.isMultiple(v, step)) }
}

// bound compiles a least or greatest measure, as the keyword's name says.
func (k *keyword) bound(measure func(*Checker, value.Value) number.Decimal) rule {
	limit := k.decimal(k.value)
	isInclusive := !strings.HasPrefix(k.name, "exclusive")
	within := -1
	if strings.HasPrefix(k.name, "min") || k.name == "exclusiveMinimum" {
		within = 1
	}
	return func(c *Checker, v value.Value, _ marks) bool {
		side := number.Compare(measure(c, v), limit)
		return c.holds(k, side == within || side == 0 && isInclusive)
	}
}

func (c *Checker) length(v value.Value) number.Decimal {
	return number.FromInt(utf8.RuneCountInString(c.arena.Text(v)))
}

func (c *Checker) size(v value.Value) number.Decimal { return number.FromInt(len(c.arena.Members(v))) }

func (k *keyword) among(values []value.Member) rule {
	own := &k.loader.checker
	allowed := map[string]bool{}
	for _, m := range values {
		allowed[string(own.appendIdentity(nil, m.Value))] = true
	}
	k.loader.faults.Add(k.pos, own.err)
	own.err = nil
	return func(c *Checker, v value.Value, _ marks) bool {
		c.text = c.appendIdentity(c.text[:0], v)
		return c.holds(k, allowed[string(c.text)])
	}
}

// appendIdentity appends bytes that are the same for two values just if JSON Schema takes them for equal.
func (c *Checker) appendIdentity(dst []byte, v value.Value) []byte {
	v = c.arena.AsData(v.Present())
	dst = append(dst, byte(v.Kind()))
	members := c.arena.Members(v)
	switch v.Kind() {
	case value.Number:
		dst = c.decimal(v).Append(dst, 0)
	case value.Bool, value.String:
		dst = value.AppendSized(dst, c.arena.Text(v))
	case value.Object:
		members = c.arena.CopyMembers(members)
		slices.SortFunc(members, func(a, b value.Member) int { return cmp.Compare(a.Key, b.Key) })
	}
	for _, m := range members {
		dst = value.AppendSized(append(dst, ','), m.Key)
		dst = c.appendIdentity(dst, m.Value)
	}
	return append(dst, ';')
}
