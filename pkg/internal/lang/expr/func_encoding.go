package expr

import (
	"bytes"
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"io"
	"net/url"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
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
			build: buildURLDecode,
		},
		{
			Name: "urlEncode", Params: "text", result: value.StringType,
			Help:     "Encoded for the query of a URL.",
			Examples: examples(`'a b/c' | urlEncode`, `"a+b%2Fc"`),
			build: func(c *call) Expr {
				return c.onText(func(text string) value.Value { return c.made(url.QueryEscape(text)) })
			},
		},
		{
			Name: "base64", Params: "x", result: value.StringType,
			Help:     "Bytes, or the UTF-8 of text, in base64.",
			Examples: examples(`'hi?' | base64`, `"aGk/"`),
			build:    func(c *call) Expr { return c.encoder(base64.StdEncoding.AppendEncode) },
		},
		{
			Name: "unbase64", Params: "text",
			Help: "What text stands for in base64, of either alphabet and with or without padding. " +
				"That is text if it is UTF-8, and otherwise bytes, which text formats write as base64.",
			Examples: examples(
				`'aGk_' | unbase64`, `"hi?"`,
				`'_w' | unbase64 | hex`, `"ff"`,
				`'a*' | unbase64`, `error: "a*" is not base64`,
			),
			build: func(c *call) Expr { return c.decoder("base64", decodeBase64) },
		},
		{
			Name: "hex", Params: "x", result: value.StringType,
			Help:     "Bytes, or the UTF-8 of text, in hexadecimal.",
			Examples: examples(`'hé' | hex`, `"68c3a9"`),
			build:    func(c *call) Expr { return c.encoder(hex.AppendEncode) },
		},
		{
			Name: "unhex", Params: "text",
			Help:     "What text stands for in hexadecimal, as text or bytes.",
			Examples: examples(`'68C3A9' | unhex`, `"hé"`, `'ff' | unhex`, `"/w=="`),
			build:    func(c *call) Expr { return c.decoder("hexadecimal", hex.AppendDecode) },
		},
		{
			Name: "gunzip", Params: "bytes",
			Help:     "What gzip has packed, as text or bytes, of at most --max-event-size.",
			Examples: examples(`'H4sIAAAAAAAAA8vIBACsKpPYAgAAAA==' | unbase64 | gunzip`, `"hi"`),
			build:    buildGunzip,
		},
		hashFunction("md5", "MD5", md5.New, `"900150983cd24fb0"`),
		hashFunction("sha1", "SHA-1", sha1.New, `"a9993e364706816a"`),
		hashFunction("sha256", "SHA-256", sha256.New, `"ba7816bf8f01cfea"`),
		{
			Name: "hmac", Params: "x, key", result: value.StringType,
			Help: "The HMAC with SHA-256, in hexadecimal. Unlike a hash, it hides a short secret from those " +
				"without the key.",
			Examples: examples(
				`hmac('what do ya want for nothing?', 'Jefe') | substr(0, 16)`, `"5bdcc146bf60754e"`,
				`hmac('a', env('NO_SUCH_VARIABLE'))`, `error: hmac needs a key`,
			),
			build: buildHMAC,
		},
	}
}

func hashFunction(name, standard string, newHash func() hash.Hash, ofABC string) Function {
	return Function{
		Name: name, Params: "x", result: value.StringType,
		Help:     "The " + standard + " hash of bytes or text, in hexadecimal.",
		Examples: examples(`'abc' | `+name+` | substr(0, 16)`, ofABC),
		build: func(c *call) Expr {
			h := newHash()
			return c.onBytes(func(data []byte) value.Value { return c.digest(h, data) })
		},
	}
}

func (c *call) digest(h hash.Hash, data []byte) value.Value {
	h.Reset()
	h.Write(data)
	sum := c.a.Keep(h.Sum(c.a.Buffer()))
	return c.built(hex.AppendEncode(c.a.Buffer(), value.Bytes(sum)))
}

func buildHMAC(c *call) Expr {
	key := c.arg(1)
	var keyed hash.Hash
	var latestKey []byte
	return c.onBytes(func(data []byte) value.Value {
		secret, _ := c.bytesOf(key.Eval())
		if len(secret) == 0 {
			return c.Frame.failf("hmac needs a key, and this one is empty")
		}
		if !bytes.Equal(secret, latestKey) {
			latestKey = bytes.Clone(secret)
			keyed = hmac.New(sha256.New, latestKey)
		}
		return c.digest(keyed, data)
	})
}

// bytesOf returns bytes as they are and any other scalar as UTF-8, or false for null.
func (c *call) bytesOf(v value.Value) ([]byte, bool) {
	v = v.Scalar()
	if v.Has(value.Binary) {
		return value.Bytes(c.a.Keep(c.a.AppendBytes(c.a.Buffer(), v))), true
	}
	text, ok := c.convert.text(v)
	return value.Bytes(text), ok
}

// onBytes builds a function of the first argument as bytes, which it must not change.
func (c *call) onBytes(apply func([]byte) value.Value) Expr {
	return c.unary(func(v value.Value) value.Value {
		if data, ok := c.bytesOf(v); ok {
			return apply(data)
		}
		return value.NewNull()
	})
}

func (c *call) encoder(encode func(dst, data []byte) []byte) Expr {
	return c.onBytes(func(data []byte) value.Value { return c.built(encode(c.a.Buffer(), data)) })
}

func (c *call) decoder(what string, decode func(dst, text []byte) ([]byte, error)) Expr {
	return c.onText(func(text string) value.Value {
		buf, err := decode(c.a.Buffer(), value.Bytes(text))
		data := c.a.Keep(buf)
		if err != nil {
			return c.Frame.misfit(value.NewString(text), "is not "+what)
		}
		return c.textOrBytes(data)
	})
}

func (c *call) textOrBytes(data string) value.Value {
	if utf8.ValidString(data) {
		return value.NewString(data)
	}
	return c.a.NewBytes(value.Bytes(data))
}

func decodeBase64(dst, text []byte) ([]byte, error) {
	encoding := base64.RawStdEncoding
	if bytes.ContainsAny(text, "-_") {
		encoding = base64.RawURLEncoding
	}
	return encoding.AppendDecode(dst, bytes.TrimRight(text, "=\r\n"))
}

func buildURLDecode(c *call) Expr {
	return c.onText(func(text string) value.Value {
		decoded, err := url.QueryUnescape(text)
		if err != nil || !utf8.ValidString(decoded) {
			return c.Frame.misfit(value.NewString(text), "is not URL-encoded text")
		}
		return c.made(decoded)
	})
}

func buildGunzip(c *call) Expr {
	limit := int64(c.World.MaxEventSize)
	var packed bytes.Reader
	var unpacker gzip.Reader
	return c.onBytes(func(data []byte) value.Value {
		packed.Reset(data)
		if unpacker.Reset(&packed) != nil {
			return c.Frame.failf("%s is not packed by gzip; if it is base64, add unbase64 first",
				message.Quote(string(data)))
		}
		buf := bytes.NewBuffer(c.a.Buffer())
		size, err := buf.ReadFrom(io.LimitReader(&unpacker, limit+1))
		unpacked := c.a.Keep(buf.Bytes())
		switch {
		case size > limit:
			return c.Frame.failf("gunzip gives more than %s; raise --max-event-size", message.Size(int(limit)))
		case err != nil:
			return c.Frame.failf("gunzip: %w", err)
		}
		return c.textOrBytes(unpacked)
	})
}
