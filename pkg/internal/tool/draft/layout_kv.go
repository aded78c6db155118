package draft

import (
	"context"
	"regexp"
	"strings"
)

func (e *Example) describeKV(ctx context.Context) error {
	line := firstLine(e.sample.Text())
	assign := "="
	if at := strings.IndexAny(line, "=:"); at >= 0 {
		assign = line[at : at+1]
	}
	types := suffixTypes(line)
	hasQuotedText := regexp.MustCompile(`:\s*'`).MatchString(line)
	e.typed = assign == ":" && (len(types) > 0 || hasQuotedText)
	e.dottedKeys = true

	l := e.newLayout(nil)
	switch {
	case e.typed:
		inferred, err := e.with(ctx, "infer", "true")
		if err != nil {
			return err
		}
		e.Survey = inferred
		e.types = types
		l.set("style", "typed")
	case assign != "=":
		l.set("assign", assign)
	}
	if len(e.root.members) > 1 {
		secondKey := regexp.QuoteMeta(e.root.members[1].key + assign)
		if found := regexp.MustCompile(`([,;|&\t] ?)` + secondKey).FindStringSubmatch(line); found != nil {
			l.set("delimiter", found[1])
		}
	}
	e.layouts = []layout{l}
	return nil
}

// suffixTypes returns, by key, the conversions that numbers such as 7L and 1.5f ask for.
func suffixTypes(line string) map[string]string {
	conversions := map[string]string{"f": "float", "L": "int"}
	suffixed := regexp.MustCompile(`([\w.]+):\s*-?[\d.]+([fL])\b`)
	types := map[string]string{}
	for _, found := range suffixed.FindAllStringSubmatch(line, -1) {
		key, suffix := found[1], found[2]
		types[key] = conversions[suffix]
	}
	return types
}
