package siddhi

import (
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
)

func mathFunctions() map[string]function {
	all := map[string]function{
		"abs":         same("abs", translate.Double, 1, 1),
		"ceil":        same("ceil", translate.Double, 1, 1),
		"floor":       same("floor", translate.Double, 1, 1),
		"parseInt":    same("int32", translate.Int, 1, 1),
		"parseLong":   same("int", translate.Long, 1, 1),
		"parseFloat":  ofOne(func(x term) term { return translate.Apply(translate.Float, "float", withSuffix(x)) }),
		"parseDouble": ofOne(func(x term) term { return translate.Apply(translate.Double, "double", withSuffix(x)) }),
		"round":       ofOne(round),
		"e":           fixed(term{Text: "2.718281828459045", Type: translate.Double}),
		"pi":          fixed(term{Text: "3.141592653589793", Type: translate.Double}),
		"rand":        {0, 1, call.random},
		"bin":         {1, 1, call.bits},
		"oct":         {1, 1, call.bits},
		"hex":         {1, 1, call.bits},
		"atan":        own(translate.Double, 1, 2),
		"signum":      own(translate.Int, 1, 1),
		"getExponent": own(translate.Int, 1, 1),
		"isNan":       own(translate.Bool, 1, 1),
		"isInfinite":  own(translate.Bool, 1, 1),
		"conv":        own(translate.String, 3, 3),
	}
	const ofOneDouble = "sin cos tan asin acos sinh cosh tanh sqrt cbrt exp ln log2 log10 toDegrees toRadians"
	for name := range strings.FieldsSeq(ofOneDouble) {
		all[name] = own(translate.Double, 1, 1)
	}
	for name := range strings.FieldsSeq("log power copySign min max") {
		all[name] = own(translate.Double, 2, 2)
	}
	return all
}

// withSuffix lets text end in the f or d of Java's numbers.
func withSuffix(text term) term { return translate.Apply(translate.String, "javaNumber", text) }

// round takes a half upwards, as Java does.
func round(x term) term {
	kind := translate.Long
	if x.Type == translate.Float {
		kind = translate.Int
	}
	return translate.Apply(kind, "floor", translate.Binary(translate.Double, x, "+", term{Text: "0.5"}))
}

// random makes a fraction of the last 48 bits of a UUID, so that --now makes it repeatable too.
func (c call) random() term {
	if c.has(0) {
		return c.faultf(c.node, "evmap cannot run %s with a seed: each number depends on the events before", c.name)
	}
	bits := term{Text: "int(concat('0x', substr(uuid(), -12)))"}
	return translate.Binary(translate.Double, bits, "/", numeral("281474976710656"))
}

// bits writes a number as it is held, which depends on its type.
func (c call) bits() term {
	x := c.args[0]
	isWhole := x.Type == translate.Int || x.Type == translate.Long
	if !isWhole && (c.name != "math:hex" || !isReal(x)) {
		return c.faultf(c.node, "%s does not take the type of this value; convert it to int or long", c.name)
	}
	return extension(translate.String, c.name, x, literal(string(x.Type)))
}

// unitFunctions has Siddhi's own factors, some of which are rounded: its pound is 0.4535924 kg.
func unitFunctions() map[string]function {
	factors := map[string]string{
		"MmTokm": "1000", "miTokm": "1.609344",
		"kmTom": "1000", "kmTocm": "1e5", "kmTomm": "1e6", "kmToum": "1e9", "kmTonm": "1e12",
		"kmTomi": "/1.609344", "kmToyd": "/0.0009144", "kmToft": "/0.0003048", "kmToin": "/0.0000254",
		"mTocm": "100", "mTomm": "1000", "mToyd": "/0.9144", "mToft": "/0.3048",
		"cmTokm": "1e-5", "cmTom": "0.01", "cmTomm": "10", "cmToum": "1e4", "cmTonm": "1e7",
		"cmTomi": "/160934.4", "cmToyd": "/91.44", "cmToft": "/30.48", "cmToin": "/2.54",

		"tTokg": "1000", "tTog": "1e6", "gTokg": "0.001", "gTomg": "1000", "gToug": "1e6",
		"kgTot": "0.001", "kgTog": "1000", "kgTolb": "/0.4535924", "kgTooz": "/0.02834952",
		"kgToLT": "0.000984207", "kgToST": "0.00110231", "kgTost": "0.157473", "kgToStone": "0.157473",

		"yTod": "365.2525", "dToh": "24", "hTom": "60", "hTos": "3600", "mTos": "60",
		"sToms": "1000", "sTous": "1e6", "sTons": "1e9",

		"m3Tol": "1000", "lTom3": "0.001", "lToml": "1000", "mlTol": "0.001",
	}
	all := map[string]function{}
	for name, factor := range factors {
		operator := "*"
		factor, divides := strings.CutPrefix(factor, "/")
		if divides {
			operator = "/"
		}
		all[name] = ofOne(func(x term) term { return translate.Binary(translate.Double, x, operator, numeral(factor)) })
	}
	return all
}
