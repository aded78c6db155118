package database_test

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// Patterns of JSON values. Those for a type with a syntax of its own spell each value as the server would.
const (
	digits    = `-?(0|[1-9]\d{0,2}|[1-9]\d{0,21})`
	fractions = digits + `\.\d{0,3}[1-9]|-?0\.\d{0,20}[1-9]`
	numbers   = `[01]|` + digits + `|` + fractions + `|[1-9](\.\d{1,17})?e-?[1-3]?\d?\d|"0?[1-9]\d?"`
	words     = `"[ab]"|"[abAé😀 ]{0,4}"|"[aé]{30,70}"|"0?\d(e\d|\.\d0)? ?"`
	day       = `(19[89]\d|20[0-3]\d)-0[1-9]-1\d`
	seconds   = `[0-5]\d(\.\d{0,8}[1-9])?`
	clock     = `1\d:[0-5]\d:` + seconds
	times     = `"` + day + `"|"` + day + `T` + clock + `(Z|\+02:00)"`
	clocks    = `"` + clock + `"|"23:59:60"|"` + clock + `\+02"`
	blobs     = `"([A-Z]{4}){0,2}(AA==|AAA=)?"`
	documents = `\[(` + numbers + `)\]|\{"a":(` + numbers + `|` + words + `)\}|` + numbers
	anything  = numbers + `|` + words + `|` + times + `|` + clocks + `|` + blobs + `|true|\[1\]|""`
	ordinate  = `([1-9]|0\.[1-9]{1,22})`
	point     = `\(` + ordinate + `,` + ordinate + `\)`
	hexPair   = `[0-9a-f]{2}`
	unsigned  = `"[1-9]\d{0,2}"|"-?[1-9]\d{0,21}"`
	intervals = `"P[1-9][YMD]"|"P[1-9]DT[1-9]H"|"PT[1-9](\.\d{0,8}[1-9])?S"`
	uuids     = `"[0-9a-f]{8}-0000-4000-8000-[0-9a-f]{11,12}"`
)

// builtInTypes has a pattern for each type of a server. A key has several types, with | between them.
func builtInTypes(server string) map[string]string {
	mysql := map[string]string{
		"tinyint|smallint|mediumint|int|bigint|bigint unsigned|bit(1)|bit(64)|boolean": numbers + `|true`,
		"decimal(5,2)|decimal(65,30)|float|float(7,2)|double|double(7,2)":              numbers,
		"year": `19[1-9]\d|` + numbers,
		"char(3)|varchar(3)|varchar(3) charset sjis|tinytext|text|mediumtext|longtext": anything + `|` + words,
		"enum('a','b')|set('a','b')":                                 words + `|[0-3]`,
		"date|datetime|datetime(6)|timestamp null|timestamp(3) null": times,
		"time|time(6)": clocks,
		"binary(4)|varbinary(4)|tinyblob|blob|mediumblob|longblob": blobs + `|"ABCDAA=="`,
		"json": documents,
	}
	for name, shape := range geometries() {
		const noSystem = "\x00\x00\x00\x00"
		mysql[name] = blobs + `|"` + regexp.QuoteMeta(base64.StdEncoding.EncodeToString([]byte(noSystem+shape))) + `"`
	}
	switch server {
	case "sqlite":
		return map[string]string{
			"integer|real|numeric|decimal(5,2)|boolean|text|date|datetime|time|json|uuid|any|": anything,
			"blob": blobs + `|` + words,
		}
	case "mariadb":
		mysql["uuid"] = uuids
		mysql["inet4"] = `"10\.0\.0\.[1-9]\d{0,2}"`
		mysql["inet6"] = `"fe80::[1-9a-f]{1,5}"`
		return mysql
	case "mysql":
		return mysql
	}
	return postgresTypes()
}

// geometries returns a shape of each type as well-known binary.
func geometries() map[string]string {
	count := func(n uint32) string { return string(binary.LittleEndian.AppendUint32(nil, n)) }
	shape := func(kind uint32, body string) string { return "\x01" + count(kind) + body }
	const xy = "0123456789abcdef"
	ring := count(4) + strings.Repeat(xy, 4)
	return map[string]string{
		"geometry|point":     shape(1, xy),
		"linestring":         shape(2, ring),
		"polygon":            shape(3, count(1)+ring),
		"multipoint":         shape(4, count(1)+shape(1, xy)),
		"multilinestring":    shape(5, count(1)+shape(2, ring)),
		"multipolygon":       shape(6, count(1)+shape(3, count(1)+ring)),
		"geometrycollection": shape(7, count(1)+shape(1, xy)),
	}
}

func postgresTypes() map[string]string {
	const (
		bound  = day + ` ` + clock
		spans  = `\[[1-4],[5-9]\d{0,20}(\.5)?\)`
		dates  = `\[` + day + `( 10:00:00)?,\)`
		local  = `\[\\"` + bound + `\\",\)`
		global = `\[\\"` + bound + `\+00\\",\)`
	)
	return map[string]string{
		"int2|int4|int8|oid|numeric|numeric(5,2)|numeric(3,-1)|float4|float8": numbers,
		`text|varchar(3)|bpchar(3)|name|"char"|refcursor`:                     anything + `|` + words,
		"date|timestamp|timestamp(0)|timestamptz|timestamptz(3)":              times,
		"interval|interval(0)|interval day|interval year":                     intervals,
		"regclass|regcollation|regconfig|regdictionary|regnamespace|regoper|" +
			"regoperator|regproc|regprocedure|regrole|regtype": `"9999[1-9]"|"4294[0-9]{6,7}"|"-5"`,
		"bool":                           `true|false|[0-2]`,
		"bytea":                          blobs,
		"json|jsonb":                     documents,
		"time|time(0)":                   clocks,
		"timetz|timetz(0)":               `"` + clock + `\+02"`,
		"money":                          `"\$[1-9]\d?\.\d\d[1-9]?"`,
		"uuid":                           uuids,
		"inet|cidr":                      `"10\.0\.[1-9]\d{0,2}\.[01]/24"`,
		"macaddr|macaddr8":               `"(` + hexPair + `:){5}((` + hexPair + `:){2})?` + hexPair + `"`,
		"bit(3)|varbit(3)":               `"[01]{2,4}"`,
		"xml":                            `"<a>[aé <]{0,3}</a>"`,
		"xid|xid8|cid":                   unsigned,
		"tid":                            `"\(-?[1-9]\d{0,10},[1-9]\d{0,5}\)"`,
		"pg_lsn":                         `"[1-9A-F]{1,9}/[1-9]"`,
		"pg_snapshot|txid_snapshot":      `"1:[1-9]\d{0,21}:"`,
		"aclitem":                        `"evmap=[rwz]/evmap"`,
		"jsonpath":                       `"\$\[[1-9]\d{0,21}\]"`,
		"tsvector":                       `"'[aé]'(:[1-9]\d{0,5})?"`,
		"tsquery":                        `"'[aé]'( & 'b')?"`,
		"point":                          `"` + point + `"`,
		"lseg|path":                      `"\[` + point + `,` + point + `\]"`,
		"polygon":                        `"\(` + point + `,` + point + `\)"`,
		"box":                            `"\(9,9\),` + point + `"`,
		"circle":                         `"<` + point + `,` + ordinate + `>"`,
		"line":                           `"\{1,` + ordinate + `,` + ordinate + `\}"`,
		"int4range|int8range|numrange":   `"` + spans + `"`,
		"daterange":                      `"` + dates + `"`,
		"tsrange":                        `"` + local + `"`,
		"tstzrange":                      `"` + global + `"`,
		"datemultirange":                 `"\{` + dates + `\}"`,
		"tsmultirange":                   `"\{` + local + `\}"`,
		"tstzmultirange":                 `"\{` + global + `\}"`,
		"int2[]|numeric(5,2)[]|float4[]": `\[(` + numbers + `)(,null)?\]`,
		"varchar(3)[]|name[]":            `\[(` + words + `)\]`,
		"interval(0)[]":                  `\[(` + intervals + `)\]`,
		"bytea[]":                        `\[(` + blobs + `)\]`,

		"int4multirange|int8multirange|nummultirange": `"\{` + spans + `\}"`,
	}
}

func TestEveryTypeKeepsOrRefusesEachValue(t *testing.T) {
	seed, _ := strconv.Atoi(os.Getenv("RAPID_SEED"))
	on(t, func(d *db) {
		types := builtInTypes(d.server)
		for _, names := range slices.Sorted(maps.Keys(types)) {
			values := rapid.StringMatching(types[names])
			for declared := range strings.SplitSeq(names, "|") {
				d.checkType(declared, values, seed)
			}
		}
	}, "sqlite", "mariadb", "mysql", "postgres")
}

// checkType loads values until enough have been tried, and some taken. Each has a load to itself, which it may fail.
func (d *db) checkType(declared string, values *rapid.Generator[string], seed int) {
	const enough, most = 30, 300
	d.exec("DROP TABLE IF EXISTS t; CREATE TABLE t (v " + declared + ", id int);")
	var taken []string
	for i := 0; i < enough || len(taken) == 0 && i < most; i++ {
		given := values.Example(seed*most + i)
		if d.evmap(event("v", given, "id", strconv.Itoa(i)), d.into()...).status == 0 {
			taken = append(taken, given)
		}
	}
	stored := slices.Collect(strings.Lines(d.ok("", d.url, "-I", "table=t")))
	if len(taken) == 0 || len(stored) != len(taken) {
		d.Errorf("%s took %d values, and has %d", declared, len(taken), len(stored))
		return
	}
	for i, given := range taken {
		if !isEqual(declared, d.decode(given), d.decode(stored[i]).(map[string]any)["v"]) {
			d.Errorf("%s took %s, and has %s", declared, given, stored[i])
		}
	}
}

func (d *db) decode(text string) any {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var v any
	if err := decoder.Decode(&v); err != nil {
		d.Fatal(text, err)
	}
	return v
}

// isEqual reports whether a column has kept a value, by the rules that the manual gives.
func isEqual(declared string, given, stored any) bool {
	equal := func(given, stored any) bool { return isEqual(declared, given, stored) }
	switch stored := stored.(type) {
	case nil:
		return given == nil || given == ""
	case []any:
		list, ok := given.([]any)
		return ok && slices.EqualFunc(list, stored, equal)
	case map[string]any:
		object, ok := given.(map[string]any)
		return ok && maps.EqualFunc(object, stored, equal)
	case string:
		return isEqualText(declared, fmt.Sprint(given), stored)
	}
	return isEqualNumber(asDigits(given), asDigits(stored))
}

func isEqualText(declared, given, stored string) bool {
	if strings.HasPrefix(declared, "char(") || strings.HasPrefix(declared, "bpchar") {
		return strings.TrimRight(given, " ") == strings.TrimRight(stored, " ")
	}
	isTime := strings.HasPrefix(declared, "date") || strings.HasPrefix(declared, "time")
	return given == stored || isTime && !asTime(given).IsZero() && asTime(given).Equal(asTime(stored))
}

func asTime(text string) time.Time {
	for _, layout := range []string{time.RFC3339, time.DateOnly, time.TimeOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t
		}
	}
	return time.Time{}
}

func asDigits(v any) string {
	return strings.NewReplacer("true", "1", "false", "0").Replace(fmt.Sprint(v))
}

// isEqualNumber also takes a float that was given with more of its own digits than it needs.
func isEqualNumber(given, stored string) bool {
	wanted, ok := new(big.Rat).SetString(given)
	hasLeadingZero := len(given) > 1 && given[0] == '0' && !strings.ContainsAny(given[1:2], ".e")
	if !ok || hasLeadingZero {
		return false
	}
	spellings := []string{stored}
	for _, bits := range []int{32, 64} {
		f, _ := strconv.ParseFloat(stored, bits)
		for places := bits / 4; places < 25; places++ {
			spellings = append(spellings, strconv.FormatFloat(f, 'e', places-1, 64))
		}
	}
	return slices.ContainsFunc(spellings, func(spelling string) bool {
		got, ok := new(big.Rat).SetString(spelling)
		return ok && got.Cmp(wanted) == 0
	})
}

func TestNoTypeOfPostgreSQLIsLeftOut(t *testing.T) {
	// Those left out take no input, or are only for the catalogue.
	const query = `SELECT typname FROM pg_type WHERE typnamespace = 'pg_catalog'::regnamespace
		AND typtype IN ('b', 'r', 'm') AND typcategory <> 'A' AND (typcategory <> 'Z' OR typname = 'char')
		AND typname <> 'gtsvector'`
	tested := map[string]bool{}
	for names := range postgresTypes() {
		for declared := range strings.SplitSeq(names, "|") {
			name, _, _ := strings.Cut(strings.Trim(declared, `"`), "(")
			tested[name] = true
		}
	}
	on(t, func(d *db) {
		for name := range strings.FieldsSeq(d.ok("", d.url, "-I", "query="+query, "-t", "csv", "-O", "header=false")) {
			if !tested[name] {
				d.Errorf("%s is not tested", name)
			}
		}
	}, "postgres")
}
