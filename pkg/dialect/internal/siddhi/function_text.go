package siddhi

import (
	"github.com/evmap/evmap/pkg/dialect/internal/translate"
)

func textFunctions() map[string]function {
	return map[string]function{
		"upper":            same("upper", translate.String, 1, 1),
		"lower":            same("lower", translate.String, 1, 1),
		"trim":             same("trim", translate.String, 1, 1),
		"length":           same("length", translate.Int, 1, 1),
		"reverse":          same("reverse", translate.String, 1, 1),
		"coalesce":         oneOf("coalesce", 1, many),
		"concat":           {1, many, call.concat},
		"contains":         {2, 2, call.contains},
		"equalsIgnoreCase": {2, 2, call.equalFold},
		"substr":           {2, 3, call.substring},
		"charAt":           {2, 2, call.charAt},
		"fillTemplate":     {2, many, call.fillTemplate},
		"regexp":           {2, 2, func(c call) term { return c.matchesWhole(0, 1) }},
		"split":            {3, 3, call.split},
		"replaceAll":       {3, 3, call.replaceAll},
		"replaceFirst":     {3, 3, call.replaceAsJava},
		"charFrequency":    own(translate.Long, 2, 2),
		"locate":           own(translate.Int, 2, 3),
		"strcmp":           own(translate.Int, 2, 2),
		"repeat":           own(translate.String, 2, 2),
		"hex":              own(translate.String, 1, 1),
		"unhex":            own(translate.String, 1, 1),
	}
}

// concat passes over null.
func (c call) concat() term {
	for i := range c.args {
		part := c.printed(i)
		if part.Type == translate.Any {
			part = translate.Apply(translate.String, "string", part)
		}
		if !c.isLiteral(i) {
			part = translate.Apply(translate.String, "coalesce", part, literal(""))
		}
		c.args[i] = part
	}
	return translate.Apply(translate.String, "concat", c.args...)
}

func (c call) contains() term {
	return c.orFalse(translate.Apply(translate.Bool, "contains", c.args...))
}

func (c call) equalFold() term {
	lower := func(t term) term { return translate.Apply(translate.String, "lower", t) }
	equal := translate.Test(lower(c.args[0]), "==", lower(c.args[1]))
	if c.isLiteral(0) || c.isLiteral(1) {
		return equal
	}
	return translate.Test(equal, "and", translate.Test(c.args[1], "!=", null()))
}

// substring takes a start and a length, or else a regular expression and a group, which is empty without a match.
func (c call) substring() term {
	if c.args[1].Type != translate.String {
		return translate.Apply(translate.String, "substr", c.args...)
	}
	noMatch := translate.Choose(translate.Test(c.args[0], "==", null()), null(), literal(""))
	return translate.Apply(translate.String, "either", c.group(0, 1), noMatch)
}

func (c call) charAt() term {
	return translate.Apply(translate.String, "substr", c.args[0], c.args[1], numeral("1"))
}

func (c call) fillTemplate() term {
	return extension(translate.String, c.name, c.allPrinted()...)
}
