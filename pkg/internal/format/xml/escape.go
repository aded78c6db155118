package xml

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// appendValue appends v's text, escaped for where it stands.
func appendValue(dst []byte, a *value.Arena, v value.Value, in context) []byte {
	if v.Kind() < value.String {
		return a.Input.Append(dst, v.Raw())
	}
	for text := a.Text(v); ; {
		i := nextSpecial(text)
		dst = a.Input.Append(dst, text[:i])
		if i == len(text) {
			return dst
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		switch escaped := escape(r, in); {
		case escaped != "":
			dst = append(dst, escaped...)
		case !isChar(r):
			a.Changes[value.XMLCharacter]++
			dst = utf8.AppendRune(dst, utf8.RuneError)
		case r == '>' && bytes.HasSuffix(dst, []byte("]]")):
			dst = append(dst, cdataClose+cdataOpen+">"...)
		default:
			dst = append(dst, text[i:i+size]...)
		}
		text = text[i+size:]
	}
}

// nextSpecial returns the offset of the first byte that may need an escape, or len(text).
func nextSpecial(text string) int {
	i := 0
	for ; i+8 <= len(text); i += 8 {
		w := bytescan.Word(text, i)
		// Setting the bit in which they differ finds < with >, and & with '.
		found := bytescan.Below(w, ' ') | bytescan.Equal(w|0x0202020202020202, '>') |
			bytescan.Equal(w|0x0101010101010101, '\'') | bytescan.Equal(w, '"') | bytescan.Equal(w, nonCharLead)
		if found != 0 {
			return i + bytescan.First(found)
		}
	}
	for ; i < len(text); i++ {
		const low = 1<<' ' - 1 | 1<<'<' | 1<<'>' | 1<<'&' | 1<<'\'' | 1<<'"'
		if c := text[i]; uint64(low)>>c&1 != 0 || c == nonCharLead {
			break
		}
	}
	return i
}

// escape returns the reference that stands for r in a context, or "" if it needs none.
func escape(r rune, in context) string {
	switch {
	case in == inCDATA && r == '\r':
		return cdataClose + "&#13;" + cdataOpen
	case in == inCDATA:
		return ""
	case r == '&':
		return "&amp;"
	case r == '<':
		return "&lt;"
	case r == '>':
		return "&gt;"
	case r == '\r':
		return "&#13;"
	case in == inContent:
		return ""
	}
	return escapeInAttribute(r, in)
}

func escapeInAttribute(r rune, in context) string {
	switch {
	case r == '\n':
		return "&#10;"
	case r == '\t':
		return "&#9;"
	case r == '"' && in == inAttribute:
		return "&quot;"
	case r == '\'' && in == inSingleQuotes:
		return "&apos;"
	}
	return ""
}

// isPlainName is a quick test that most legal names pass.
func isPlainName(name string) bool {
	for i := range len(name) {
		if c := name[i]; c|0x20-'a' >= 26 && c != '_' && (i == 0 || c-'0' > 9) {
			return false
		}
	}
	return name != ""
}

// isQualifiedName reports whether name is legal where its prefix, if it has one, is declared.
func isQualifiedName(name string) bool {
	prefix, local := value.SplitName(name)
	return isPortableName(local) && (prefix == "" || isPortableName(prefix))
}

func isPortableName(name string) bool {
	return name != "" && isPortable(name) && !strings.Contains(name, ":")
}

func isLocalName(name string) bool {
	return name != "" && nameEnd(name, 0) == len(name) && !strings.Contains(name, ":")
}

// escapeName makes a legal name as SQL/XML does, with _xHHHH_ for each character that is not.
func escapeName(a *value.Arena, name string) string {
	a.Changes[value.XMLName]++
	if name == "" {
		return "_"
	}
	buf := a.Buffer()
	for i, r := range name {
		switch {
		case r > 0xFFFF:
			buf = fmt.Appendf(buf, "_x%06X_", r)
		case r == ':' || !isPortableChar(r, i == 0) || strings.HasPrefix(name[i:], "_x"):
			buf = fmt.Appendf(buf, "_x%04X_", r)
		default:
			buf = utf8.AppendRune(buf, r)
		}
	}
	return a.Keep(buf)
}
