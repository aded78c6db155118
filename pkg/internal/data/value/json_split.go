package value

import "strings"

// All text here is JSON that has been validated, so only the ends of values have to be found.

// FromJSON returns the value that text spells. The text must be valid JSON.
func FromJSON(text string) Value {
	v, _ := CutJSON(text)
	return v
}

// CutJSON returns the first of the valid JSON values in text, and the text from the next one on.
func CutJSON(text string) (first Value, rest string) {
	first, end := nextJSON(text, skipSpace(text, 0), Spaced|Untidy|Escaped)
	return first, text[skipSpace(text, end):]
}

// split returns the members of a list or object that is JSON text.
func (a *Arena) split(v Value) Value {
	text, maybe := v.text, v.flags&(Spaced|Untidy)
	if strings.IndexByte(text, '\\') >= 0 {
		maybe |= Escaped
	}
	if maybe&Untidy == 0 && a.Outline.ask(text) {
		return a.splitByOutline(a.Outline, maybe)
	}
	return a.splitByScanning(v, maybe)
}

func (a *Arena) splitByScanning(v Value, maybe Flags) Value {
	text := v.text
	mark := a.Mark()
	if len(text) > 64*slabSize {
		a.reserve(countMembers(text))
	}
	for i := skipSpace(text, 1); i < len(text)-1; {
		var key string
		if v.kind == Object {
			end := stringEnd(text, i+1)
			key = a.Text(jsonString(text[i+1:end], maybe))
			i = skipSpace(text, skipSpace(text, end+1)+1)
		}
		var member Value
		member, i = nextJSON(text, i, maybe)
		a.Push(key, member)
		i = skipSpace(text, skipSpace(text, i)+1)
	}
	switch {
	case v.kind == List:
		return a.List(mark)
	case v.flags&Untidy != 0:
		return a.UniqueObject(mark)
	}
	return a.Object(mark)
}

// countMembers returns how many members the list or object in text has.
func countMembers(text string) int {
	count := 0
	for i := skipSpace(text, 1); i < len(text)-1; i = skipSpace(text, i+1) {
		_, i = nextJSON(text, i, 0)
		i = skipSpace(text, i)
		if text[i] != ':' {
			count++
		}
	}
	return count
}

// nextJSON returns the value at text[i:] and where it ends. maybe is what the text may be: Spaced, Untidy or Escaped.
func nextJSON(text string, i int, maybe Flags) (Value, int) {
	var end int
	switch c := text[i]; {
	case c == '"':
		end = stringEnd(text, i+1)
		return jsonString(text[i+1:end], maybe), end + 1
	case c <= '9':
		end, _ = ScanNumber(text, i)
	case c == '{', c == '[':
		end = compositeEnd(text, i)
	case c == 'f':
		end = i + len("false")
	default:
		end = i + len("true") // or null
	}
	return OfJSON(text[i:end], maybe&^Escaped), end
}

// jsonString returns the string that has text between its quotes.
func jsonString(text string, maybe Flags) Value {
	if maybe&Escaped != 0 && strings.IndexByte(text, '\\') >= 0 {
		return Value{kind: String, text: text, flags: JSONSafe | Escaped}
	}
	return Value{kind: String, text: text, flags: JSONSafe}
}

// stringEnd returns the offset of the quote that closes the string whose text starts at i.
func stringEnd(text string, i int) int {
	for ; ; i++ {
		i += strings.IndexByte(text[i:], '"')
		backslashes := 0
		for text[i-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return i
		}
	}
}

func compositeEnd(text string, i int) int {
	for depth := 0; ; i++ {
		switch text[i] {
		case '"':
			i = stringEnd(text, i+1)
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
}

func skipSpace(text string, i int) int {
	for uint(i) < uint(len(text)) && text[i] <= ' ' {
		i++
	}
	return i
}
