package fileio_test

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"

	"github.com/evmap/evmap/pkg/fileio"
)

func lookUp(t testing.TB, name string) *fileio.Encoding {
	t.Helper()
	encoding, err := fileio.LookupEncoding(name)
	if err != nil {
		t.Fatal(err)
	}
	return encoding
}

func decode(r io.Reader, given *fileio.Encoding) (string, error) {
	decoded, err := fileio.Decode(r, given)
	if err != nil {
		return "", err
	}
	defer decoded.Close()
	text, err := io.ReadAll(decoded)
	return string(text), err
}

func gzipped(t testing.TB, text string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := io.WriteString(w, text); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestDecode(t *testing.T) {
	const latin = `<?xml version="1.0" encoding='ISO-8859-1'?>`
	cases := []struct{ name, given, input, want string }{
		{"empty", "utf-8", "", ""},
		{"a mark goes before what is given", "latin1", "\xef\xbb\xbfé", "é"},
		{"UTF-16LE", "utf-8", "\xff\xfea\x00\xe9\x00", "aé"},
		{"UTF-16BE", "utf-8", "\xfe\xff\x00a", "a"},
		{"UTF-32", "utf-8", "\xff\xfe\x00\x00a\x00\x00\x00", "a"},
		{"UTF-16 without a mark", "utf-8", "<\x00?\x00", "<?"},
		{"declared", "utf-8", latin + "\xe9", latin + "é"},
		{"what is given goes before what is declared", "cp1251", latin + "\xe9", latin + "й"},
		{"bytes that do not fit stay invalid", "shift_jis", "a\xff", "a\xff\xff\xff"},
		{"U+FFFD itself", "utf-16le", "\xfd\xff", "\ufffd"},
		{"gzip members", "utf-8", gzipped(t, "a") + gzipped(t, "b"), "ab"},
		{"zeros after gzip", "utf-8", gzipped(t, "a") + "\x00\x00" + gzipped(t, "b") + "\x00", "ab"},
		{"zstd after a skippable frame", "utf-8", "\x5a*M\x18\x01\x00\x00\x00x(\xb5/\xfd\x20\x01\x09\x00\x00a", "a"},
		{"UTF-32BE", "utf-8", "\x00\x00\xfe\xff\x00\x00\x00a", "a"},
		{"UTF-16 that is only declared", "utf-8", `<?xml encoding="UTF-16"?>é`, `<?xml encoding="UTF-16"?>é`},
		{"a mark inside gzip", "utf-8", gzipped(t, "\xff\xfea\x00"), "a"},
	}
	for _, c := range cases {
		got, err := decode(iotest.OneByteReader(strings.NewReader(c.input)), lookUp(t, c.given))
		if got != c.want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", c.name, got, err, c.want)
		}
	}
}

func TestEncodingsHaveTheirUsualNames(t *testing.T) {
	cases := []struct{ names, input, want string }{
		{"cp932 CP-932 ms932 shift-jis SJIS", "\x87\x40", "①"},
		{"cp949 ms949 uhc euc_kr", "\x81\x41", "갂"},
		{"cp936 gbk gb2312", "\xcb\xd5", "苏"},
		{"cp950 big5", "\xa4\x40", "一"},
		{"latin-1 latin_1 iso8859-1 ISO_8859_1", "\x80\xe9", "\u0080é"},
		{"latin-9 iso8859_15", "\xa4", "€"},
		{"cp1252 windows_1252", "\x80", "€"},
		{"cp858", "\xd5", "€"},
		{"mac-roman", "\x8e", "é"},
		{"utf-32 utf32 UTF-32-BE", "\x00\x00\x00\xe9", "é"},
		{"utf-32le utf_32_le", "\xe9\x00\x00\x00", "é"},
		{"utf-16-le utf16le", "\xe9\x00", "é"},
		{"utf8 utf_8 cp65001 utf-8-sig", "é", "é"},
	}
	for _, c := range cases {
		for name := range strings.FieldsSeq(c.names) {
			if got, err := decode(strings.NewReader(c.input), lookUp(t, name)); got != c.want || err != nil {
				t.Errorf("%s: got %q and %v, want %q", name, got, err, c.want)
			}
		}
	}
}

func TestDecodeFailures(t *testing.T) {
	packed := gzipped(t, "some text")
	cases := map[string]string{
		packed[:len(packed)-1]:       "decompressing: ",
		"\x28\xb5\x2f\xfd\xff\xff":   "decompressing: ",
		packed + "\x00x":             "decompressing: ",
		`<?xml encoding="klingon"?>`: `"klingon" is not an encoding`,
	}
	for input, want := range cases {
		if _, err := decode(strings.NewReader(input), nil); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", input, err, want)
		}
	}
}

func TestDecodeDoesNotWaitForMoreThanItNeeds(t *testing.T) {
	for input, want := range map[string]string{"a": "a", "<e": "<e", gzipped(t, "ab"): "ab"} {
		// In a bubble, a read that would wait for ever fails the test at once.
		synctest.Test(t, func(t *testing.T) {
			r, w := io.Pipe()
			defer w.Close()
			go io.WriteString(w, input) //nolint:errcheck // the test fails if it is not read
			decoded, err := fileio.Decode(r, nil)
			if err != nil {
				t.Fatal(err)
			}
			got := make([]byte, len(want))
			if _, err := io.ReadFull(decoded, got); err != nil || string(got) != want {
				t.Errorf("got %q and %v, want %q", got, err, want)
			}
		})
	}
}

func TestAnEncodingRefusesWhatItLacks(t *testing.T) {
	check := lookUp(t, "ascii").NewChecker()
	if err := check("plain"); err != nil {
		t.Error(err)
	}
	if err := check("é"); err == nil {
		t.Error("ASCII has é")
	}
}

func FuzzReadAllText(f *testing.F) {
	for _, seed := range []string{"a", "\xff\xfea\x00", `<?xml encoding="sjis"?>` + "\x82\xa0", gzipped(f, "a")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		if text, err := fileio.ReadAllText(strings.NewReader(input)); err == nil && !utf8.ValidString(text) {
			t.Errorf("%q is read as %q", input, text)
		}
	})
}
