package siddhi

import (
	"maps"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

func jsonFunctions() map[string]function {
	atPath := func(kind translate.Type, least, most int) function {
		return function{least, most, func(c call) term {
			c.args[1] = c.jsonPath(1)
			return extension(kind, c.name, c.args...)
		}}
	}
	return map[string]function{
		"getString":  atPath(translate.String, 2, 2),
		"getInt":     atPath(translate.Int, 2, 2),
		"getLong":    atPath(translate.Long, 2, 2),
		"getFloat":   atPath(translate.Float, 2, 2),
		"getDouble":  atPath(translate.Double, 2, 2),
		"getBool":    atPath(translate.Bool, 2, 2),
		"getObject":  atPath(translate.Any, 2, 2),
		"isExists":   atPath(translate.Bool, 2, 2),
		"setElement": atPath(translate.Any, 3, 4),
		"toObject":   own(translate.Any, 1, 1),
		"toString":   {1, 2, call.jsonText},
	}
}

// jsonPath returns an argument that is a path, as RFC 9535 spells it if it is written out.
func (c call) jsonPath(i int) term {
	if !c.isLiteral(i) {
		return c.args[i]
	}
	const length = ".length()"
	path, counts := strings.CutSuffix(strings.TrimSpace(c.text(i, "")), length)
	path = translate.StandardJSONPath(path)
	if counts {
		path += length
	}
	return literal(path)
}

// jsonText gives JSON, which the second argument asks to have escaped as a string of JSON.
func (c call) jsonText() term {
	text := translate.Apply(translate.String, "string", c.args[0])
	if !c.has(1) {
		return text
	}
	return translate.Choose(c.args[1], translate.Apply(translate.String, "toJSON", text), text)
}

// collectionFunctions returns what lists and maps have in common.
func collectionFunctions(empty string) map[string]function {
	length := func(x term) term { return translate.Apply(translate.Int, "length", x) }
	return map[string]function{
		"size":    ofOne(length),
		"isEmpty": ofOne(func(x term) term { return translate.Test(length(x), "==", numeral("0")) }),
		"clone":   ofOne(func(x term) term { return x }),
		"clear":   ofOne(func(term) term { return term{Text: empty} }),
	}
}

func listFunctions() map[string]function {
	all := map[string]function{
		"create":        {0, many, call.createList},
		"isList":        ofOne(func(x term) term { return hasType(x, "list") }),
		"get":           {2, 2, call.item},
		"sort":          {1, 2, call.sort},
		"indexOf":       own(translate.Int, 2, 2),
		"lastIndexOf":   own(translate.Int, 2, 2),
		"contains":      own(translate.Bool, 2, 2),
		"containsAll":   own(translate.Bool, 2, 2),
		"containsAny":   own(translate.Bool, 2, 2),
		"add":           {2, 3, call.withValues},
		"setValue":      {3, 3, call.withValues},
		"addAll":        own(translate.Any, 2, 3),
		"remove":        own(translate.Any, 2, 2),
		"removeAll":     own(translate.Any, 2, 2),
		"removeByIndex": own(translate.Any, 2, 2),
		"retainAll":     own(translate.Any, 2, 2),
	}
	maps.Copy(all, collectionFunctions("[]"))
	return all
}

// createList makes an empty list of one null, as Siddhi does.
func (c call) createList() term {
	list := term{Text: "[" + strings.Join(translate.Texts(c.allPrinted()), ", ") + "]"}
	if len(c.args) == 1 && !c.isLiteral(0) {
		return translate.Choose(translate.Test(c.args[0], "==", null()), term{Text: "[]"}, list)
	}
	return list
}

// item is null outside the list, where evmap's get would count from the end.
func (c call) item() term {
	item := translate.Apply(translate.Any, "get", c.args...)
	if c.isLiteral(1) {
		return item
	}
	return translate.Choose(translate.Test(c.args[1], ">=", numeral("0")), item, null())
}

func (c call) sort() term {
	order := "asc"
	if c.has(1) {
		order = strings.ToLower(c.text(1, "the order"))
	}
	sorted := extension(translate.Any, c.name, c.args[0])
	switch order {
	case "asc":
		return sorted
	case "desc":
		return translate.Apply(translate.Any, "reverse", sorted)
	case "rev":
		return translate.Apply(translate.Any, "reverse", c.args[0])
	}
	return c.faultf(c.node.args[1], "the order is ASC, DESC or REV")
}

// withValues calls a function that puts its arguments into a list or a map.
func (c call) withValues() term { return extension(translate.Any, c.name, c.allPrinted()...) }

func mapFunctions() map[string]function {
	all := map[string]function{
		"create":         {0, many, func(c call) term { return c.object(c.allPrinted()) }},
		"isMap":          ofOne(func(x term) term { return hasType(x, "object") }),
		"get":            {2, 3, call.valueAtKey},
		"containsKey":    {2, 2, func(c call) term { return translate.Test(c.args[1], "in", c.args[0]) }},
		"keys":           same("keys", translate.Any, 1, 1),
		"values":         ofOne(valuesOf),
		"putAll":         same("merge", translate.Any, 2, 2),
		"put":            {3, 3, call.put},
		"putIfAbsent":    {3, 3, call.putIfAbsent},
		"replace":        {3, 3, call.replaceValue},
		"toJSON":         same("toJSON", translate.String, 1, 1),
		"createFromJSON": ofOne(func(x term) term { return extension(translate.Any, "json:toObject", x) }),
		"containsValue":  own(translate.Bool, 2, 2),
		"remove":         own(translate.Any, 2, 2),
		"replaceAll":     own(translate.Any, 2, 2),
		"combineByKey":   own(translate.Any, 2, many),
		"createFromXML":  own(translate.Any, 1, 1),
		"toXML":          own(translate.String, 1, 2),
	}
	maps.Copy(all, collectionFunctions("{}"))
	return all
}

// object returns the map of keys and values in turn, as a literal if the keys are different texts that are written out.
func (c call) object(args []term) term {
	if len(args)%2 != 0 {
		return c.faultf(c.node, "%s takes a value after each key", c.name)
	}
	var keys, fields []string
	for pair := range slices.Chunk(args, 2) {
		key := pair[0]
		if key.Literal().Kind() != value.String || slices.Contains(keys, key.Text) {
			return extension(translate.Any, "map:create", args...)
		}
		keys = append(keys, key.Text)
		fields = append(fields, key.Text+": "+pair[1].Text)
	}
	return term{Text: "{" + strings.Join(fields, ", ") + "}"}
}

func valuesOf(object term) term {
	return translate.Apply(translate.Any, "map", translate.Apply(translate.Any, "entries", object), term{Text: "value"})
}

func (c call) valueAtKey() term {
	found := translate.Apply(translate.Any, "get", c.args[0], c.args[1])
	if c.has(2) {
		return translate.Apply(translate.Any, "either", found, c.printed(2))
	}
	return found
}

// entry returns the map of the second argument and the third.
func (c call) entry() term { return c.object(c.allPrinted()[1:]) }

func (c call) put() term { return translate.Apply(translate.Any, "merge", c.args[0], c.entry()) }

func (c call) putIfAbsent() term {
	isAbsent := translate.Test(translate.Apply(translate.Any, "get", c.args[0], c.args[1]), "==", null())
	return translate.Choose(isAbsent, c.put(), c.args[0])
}

func (c call) replaceValue() term {
	return extension(translate.Any, "map:replaceAll", c.args[0], c.entry())
}
