package expr

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

func encodingFunctions() []Function {
	return []Function{
		{
			Name: "urlDecode", Params: "text", result: value.StringType,
			Help: "With %XX decoded, and + as a space.",
			Examples: examples(
				`'a+b%2Fc' | urlDecode`, `"a b/c"`,
				`'100%' | urlDecode`, `error: "100%" is not URL-encoded text`,
			),
			build: func(c *call) Expr {
				return c.decoder("URL-encoded text", url.QueryUnescape)
			},
		},
		{
			Name: "urlEncode", Params: "text", result: value.StringType,
			Help:     "Encoded for the query of a URL.",
			Examples: examples(`'a b/c' | urlEncode`, `"a+b%2Fc"`),
			build: func(c *call) Expr {
				return c.onText(func(text string) value.Value { return value.NewString(url.QueryEscape(text)) })
			},
		},
		{
			Name: "base64", Params: "text", result: value.StringType,
			Help:     "The UTF-8 bytes in base64.",
			Examples: examples(`'hi?' | base64`, `"aGk/"`),
			build: func(c *call) Expr {
				return c.onText(func(text string) value.Value {
					return c.built(base64.StdEncoding.AppendEncode(c.a.Buffer(), value.Bytes(text)))
				})
			},
		},
		{
			Name: "unbase64", Params: "text", result: value.StringType,
			Help: "The text in base64, of either alphabet and with or without padding.",
			Examples: examples(
				`'aGk_' | unbase64`, `"hi?"`,
				`'/w==' | unbase64`, `error: "/w==" is not base64 of UTF-8 text`,
			),
			build: func(c *call) Expr {
				return c.decoder("base64 of UTF-8 text", func(text string) (string, error) {
					encoding := base64.RawStdEncoding
					if strings.ContainsAny(text, "-_") {
						encoding = base64.RawURLEncoding
					}
					text = strings.TrimRight(text, "=\r\n")
					decoded, err := encoding.AppendDecode(c.a.Buffer(), value.Bytes(text))
					return c.a.Keep(decoded), err
				})
			},
		},
		{
			Name: "sha256", Params: "text", result: value.StringType,
			Help:     "The SHA-256 hash, in hexadecimal.",
			Examples: examples(`'abc' | sha256 | substr(0, 16)`, `"ba7816bf8f01cfea"`),
			build: func(c *call) Expr {
				return c.onText(func(text string) value.Value {
					sum := sha256.Sum256(value.Bytes(text))
					return c.built(hex.AppendEncode(c.a.Buffer(), sum[:]))
				})
			},
		},
	}
}

// decoder builds a function whose result must be valid text.
func (c *call) decoder(what string, decode func(string) (string, error)) Expr {
	return c.onText(func(text string) value.Value {
		decoded, err := decode(text)
		if err != nil || !utf8.ValidString(decoded) {
			return c.Frame.misfit(value.NewString(text), "is not "+what)
		}
		return value.NewString(decoded)
	})
}
