package value

import "strings"

// AppendJSON appends v as compact JSON. What was read as JSON is copied.
func (a *Arena) AppendJSON(dst []byte, v Value) []byte { return a.appendJSON(dst, v, len(dst)) }

// appendJSON appends a part of the JSON that begins at dst[start].
func (a *Arena) appendJSON(dst []byte, v Value, start int) []byte {
	switch v.kind {
	case Number, Bool:
		return a.Input.Append(dst, v.text)
	case String:
		dst = append(dst, '"')
		if v.flags&(JSONSafe|Escaped) != 0 {
			dst = a.Input.Append(dst, v.text)
		} else {
			dst = AppendJSONEscaped(dst, v.text)
		}
		return append(dst, '"')
	case List, Object:
		return a.appendComposite(dst, v, start)
	case Element, Repeated:
		return a.appendJSON(dst, a.asData(v), start)
	}
	return append(dst, "null"...)
}

func (a *Arena) appendComposite(dst []byte, v Value, start int) []byte {
	if v.text != "" && v.flags&Untidy == 0 {
		if v.flags&Spaced != 0 {
			return appendCompact(dst, v.text)
		}
		return append(dst, v.text...)
	}
	brackets := "{}"
	if v.kind == List {
		brackets = "[]"
	}
	dst = append(dst, brackets[0])
	members := a.Members(v)
	for i := range members {
		if i > 0 {
			dst = append(dst, ',')
		}
		if v.kind == Object {
			dst = appendKey(dst, members[i].Key)
		}
		dst = a.appendJSON(dst, members[i].Value, start)
		a.CheckText(len(dst) - start)
	}
	return append(dst, brackets[1])
}

// appendKey appends a key and its colon. Most keys are so short that copying
// them byte by byte is quicker than the calls that search and copy.
func appendKey(dst []byte, key string) []byte {
	dst = append(dst, '"')
	for i := range len(key) {
		c := key[i]
		if c < ' ' || c == '"' || c == '\\' {
			dst = AppendJSONEscaped(dst, key[i:])
			break
		}
		dst = append(dst, c)
	}
	return append(dst, '"', ':')
}

// appendCompact appends valid JSON without the white space between its tokens.
func appendCompact(dst []byte, text string) []byte {
	start := 0
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case c == '"':
			i = stringEnd(text, i+1) + 1
		case c <= ' ':
			dst = append(dst, text[start:i]...)
			i = skipSpace(text, i)
			start = i
		default:
			i++
		}
	}
	return append(dst, text[start:]...)
}

// AppendJSONEscaped appends text as the inside of a JSON string.
func AppendJSONEscaped(dst []byte, text string) []byte {
	for {
		i := nextJSONSpecial(text)
		dst = append(dst, text[:i]...)
		if i == len(text) {
			return dst
		}
		const hex = "0123456789abcdef"
		if short := strings.IndexByte(escapedBytes, text[i]); short >= 0 {
			dst = append(dst, '\\', escapeLetters[short])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hex[text[i]>>4], hex[text[i]&0xf])
		}
		text = text[i+1:]
	}
}

// The bytes that JSON escapes with one letter, and those letters.
const (
	escapedBytes  = "\"\\\n\r\t\b\f/"
	escapeLetters = `"\nrtbf/`
)
