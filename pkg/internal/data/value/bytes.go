package value

import "encoding/base64"

// NewBytes returns data as a value. It is a String in base64 that is marked
// [Binary], so that whatever knows only text is right about it as it stands.
func (a *Arena) NewBytes(data []byte) Value {
	text := a.Keep(base64.StdEncoding.AppendEncode(a.Buffer(), data))
	return Value{kind: String, text: text, flags: Binary | JSONSafe}
}

// AppendBytes appends the data of a [Binary] value, or else v's text.
func (a *Arena) AppendBytes(dst []byte, v Value) []byte {
	if !v.Has(Binary) {
		return a.AppendText(dst, v)
	}
	dst, _ = base64.StdEncoding.AppendDecode(dst, Bytes(v.text)) // NewBytes has written it
	return dst
}
