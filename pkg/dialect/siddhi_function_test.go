package dialect_test

import (
	"slices"
	"strings"
	"testing"
)

const (
	functionStream = `define stream In (s string, none string, re string, i int, l long, f float, d double, ` +
		`nothing double, day string, pattern string, text string, list object, map object); `
	functionEvent = `{"s":"a,Bé a","none":null,"re":"(a)(,)?","i":-2,"l":1706743800500,"f":1.5,"d":2.5,` +
		`"nothing":null,"day":"2024-01-31 23:30:00.500","pattern":"yyyy-MM-dd HH:mm",` +
		`"text":"{a: 'x', n: 7, l: [4], o: [{k: 1}, {k: 2}], z: null}","list":[1,"1","b",1.0],"map":{"a":1,"z":null}}`
)

func selecting(expression string) string {
	return functionStream + "from In select " + expression + " as x insert into Out"
}

// calls pairs expressions with the JSON that they give, or "error: " and a part of the message.
func calls(pairs ...string) []example {
	var examples []example
	for pair := range slices.Chunk(pairs, 2) {
		e := example{name: pair[0], mapping: selecting(pair[0]), input: functionEvent, want: `{"x":` + pair[1] + `}`}
		if message, fails := strings.CutPrefix(pair[1], "error: "); fails {
			e.want = ""
			e.said = []string{message}
		}
		examples = append(examples, e)
	}
	return examples
}

func siddhiTextCalls() []example {
	return calls(
		`str:reverse(s)`, `"a éB,a"`,
		`str:reverse(none)`, `null`,
		`str:contains(none, 'a')`, `false`,
		`not str:contains(none, 'a')`, `true`,
		`str:equalsIgnoreCase(none, none)`, `false`,
		`str:concat(s, list)`, `"a,Bé a[1,\"1\",\"b\",1.0]"`,
		`str:charFrequency(s, 'a')`, `2`,
		`str:charFrequency(s, 'ab')`, `error: not one character`,
		`str:locate('a', s, 1)`, `5`,
		`str:locate('x', s, 3)`, `-1`,
		`str:strcmp('a', 'd')`, `-3`,
		`str:strcmp(s, 'a')`, `5`,
		`str:repeat('ab', 2)`, `"abab"`,
		`str:repeat('ab', i)`, `""`,
		`str:repeat('ab', 2000000000)`, `error: at most`,
		`str:hex('Aé')`, `"41e9"`,
		`str:unhex('41e9')`, `"Aé"`,
		`str:unhex('4')`, `error: hexadecimal`,
		`str:fillTemplate('{{2}} {{ 1 }} {{3}} {{', i, d * 2, none)`, `"5.0 -2 3 {{"`,
		`str:fillTemplate('{{a}}/{{b}}', map)`, `"1/b"`,
		`str:fillTemplate('{{2}}', i)`, `error: from 1 to 1`,
	)
}

func siddhiRegexCalls() []example {
	return calls(
		`str:regexp(s, re)`, `false`,
		`regex:matches(re, 'a,')`, `true`,
		`regex:matches('(?m)^a$', 'a')`, `true`,
		`regex:matches('a', none)`, `false`,
		`regex:lookingAt(re, s)`, `true`,
		`regex:find('(?<=é )a', s)`, `true`,
		`regex:find('B', s, 2)`, `true`,
		`regex:find('B', s, 1 - i)`, `false`,
		`regex:find('^B', s, 2)`, `false`,
		`regex:find(str:concat(re, '('), s)`, `error: missing closing )`,
		`regex:group(re, s, 2)`, `","`,
		`regex:group(re, s, 3)`, `null`,
		`regex:group('(B)', s, i + 3)`, `"B"`,
		`str:substr(s, '\d')`, `""`,
		`str:substr(s, re, 1)`, `"a"`,
		`str:substr(none, '\d')`, `null`,
		`str:replaceFirst(s, '(a)', '<$10\$>')`, `"<a0$>,Bé a"`,
		`str:replaceAll(s, re, '$2$1')`, `",aBé a"`,
		`str:replaceAll(s, '(B)', str:concat('$', 1, 1))`, `"a,B1é a"`,
		`str:replaceAll(s, '.*', 'x')`, `"xx"`,
		`str:replaceAll(s, 'a*(?!B)', '-')`, `"--,B-é- --"`,
		`str:split(s, 'B?', 2)`, `""`,
		`str:split(s, re, 1)`, `"Bé "`,
		`str:split(s, '', 0)`, `"a"`,
		`str:split(s, '\s+', 2)`, `null`,
	)
}

func siddhiMathCalls() []example {
	return calls(
		`math:power(2, 3)`, `8.0`,
		`math:power(1.05, 30)`, `4.321942375150668`,
		`math:power(10, i - 3)`, `1.0E-5`,
		`math:power(nothing, 2)`, `null`,
		`math:sqrt(i)`, `error: math:sqrt gives NaN`,
		`math:isNan(math:sqrt(i))`, `true`,
		`math:isInfinite(math:ln(0))`, `true`,
		`math:exp(math:ln(0))`, `0.0`,
		`math:isNan(d)`, `false`,
		`math:log10(1000)`, `3.0`,
		`math:log2(8) + math:log(81, 9) + math:cbrt(27)`, `8.0`,
		`math:toDegrees(math:atan(1, -1))`, `135.0`,
		`math:toDegrees(math:atan(1) + math:asin(1) + math:acos(1))`, `135.0`,
		`math:cos(math:toRadians(180))`, `-1.0`,
		`math:sin(math:pi() / 2) + math:tan(0) + math:sinh(0) + math:cosh(0) + math:tanh(0)`, `2.0`,
		`math:ln(math:e())`, `1.0`,
		`math:copySign(d, i)`, `-2.5`,
		`math:max(i, f)`, `1.5`,
		`math:min(i, nothing)`, `null`,
		`math:signum(i)`, `-1`,
		`math:getExponent(60.9)`, `5`,
		`math:getExponent(0)`, `-1023`,
		`math:bin(5)`, `"101"`,
		`math:oct(i)`, `"37777777776"`,
		`math:hex(i * 1L)`, `"fffffffffffffffe"`,
		`math:hex(d)`, `"0x1.4p1"`,
		`math:hex(0.1f)`, `"0x1.99999ap-4"`,
		`math:hex(8.0)`, `"0x1.0p3"`,
		`math:conv('-7f', 16, 2)`, `"-1111111"`,
		`math:conv('9', 8, 2)`, `error: in base 8`,
		`math:parseDouble('1.5d')`, `1.5`,
		`math:floor(math:rand())`, `0.0`,
		`unitconversion:kmTom(d)`, `2500.0`,
		`unitconversion:cmToin(254)`, `100.0`,
		`unitconversion:kgTolb(1)`, `2.2046224760379585`,
		`unitconversion:sTons(i + 4)`, `2.0E9`,
	)
}

func siddhiTimeCalls() []example {
	return calls(
		`time:dateFormat(day, 'EEE d MMM yy, h:mm a')`, `"Wed 31 Jan 24, 11:30 PM"`,
		`time:dateFormat(l, pattern)`, `"2024-01-31 23:30"`,
		`time:dateFormat('31/01/2024', 'yyyyMMdd', 'dd/MM/yyyy')`, `"20240131"`,
		`time:dateFormat(none, 'yyyy')`, `null`,
		`time:dateFormat(day, none)`, `null`,
		`time:dateFormat(s, 'yyyy')`, `error: does not fit the date pattern`,
		`time:dateFormat(day, re)`, `"(PM)(,)?"`,
		`time:dateFormat(day, s)`, `error: not a Java date pattern`,
		`time:date(day)`, `"2024-01-31"`,
		`time:dayOfWeek(day, pattern)`, `"Wednesday"`,
		`time:timestampInMilliseconds(day)`, `1706743800500`,
		`time:timestampInMilliseconds('1970-01-01 01:00 +0100', 'yyyy-MM-dd HH:mm Z')`, `0`,
		`time:dateAdd(day, 1, 'MONTH')`, `"2024-02-29 23:30:00.500"`,
		`time:dateAdd(day, 1, 'quarter', pattern)`, `"2024-04-30 23:30"`,
		`time:dateSub(l, i, 'SECOND')`, `"1706743802500"`,
		`time:dateDiff('2024-01-29 23:31', day, pattern)`, `-1`,
		`time:dateDiff(l, 0L)`, `19753`,
		`time:extract('HOUR', day)`, `23`,
		`time:extract(l, 'quarter')`, `1`,
		`time:extract('WEEK', '2023-01-01', 'yyyy-MM-dd', 'en_US')`, `1`,
		`time:extract('WEEK', '2023-01-01', 'yyyy-MM-dd', 'fr_FR')`, `52`,
		`time:timezoneConvert(day, pattern, 'IST')`, `"2024-02-01 05:00"`,
		`time:timezoneConvert('2024-07-01 12:00:00.5', 'uuuu-MM-dd HH:mm:ss.S', 'GMT+1', 'America/New_York')`,
		`"2024-07-01 17:00:00.5"`,
		`time:timezoneConvert(day, pattern, s)`, `error: not a time zone`,
		`str:length(str:concat(time:currentDate(), time:currentTime(), time:currentTimestamp('JST')))`, `37`,
		`time:utcTimestamp('z')`, `"UTC"`,
	)
}

func siddhiJSONCalls() []example {
	return calls(
		`json:getString(text, 'a')`, `"x"`,
		`json:getString(text, '$.o[*].k')`, `"[1,2]"`,
		`json:getString(map, str:lower('A'))`, `"1"`,
		`json:getString(s, 'a')`, `error: invalid JSON`,
		`json:getInt(text, '$.l')`, `4`,
		`json:getInt(text, '$.a')`, `null`,
		`json:getInt(text, '$.o.length()')`, `2`,
		`json:getInt(text, '$.gone.length()')`, `null`,
		`json:getLong(text, '$.o[?(@.k > 1)].k')`, `2`,
		`json:getFloat(text, '$.n') + json:getDouble(text, '$.n')`, `14.0`,
		`json:getBool('{b: true}', '$.b')`, `true`,
		`json:getObject(text, '$.o[0]')`, `{"k":1}`,
		`json:isExists(text, '$.z')`, `true`,
		`json:isExists(text, '$.gone[*]')`, `false`,
		`json:isExists(none, '$.z')`, `false`,
		`json:toObject('[1.50]')`, `[1.50]`,
		`json:toObject('[1')`, `error: ends too soon`,
		`json:toString(map, true)`, `"\"{\\\"a\\\":1,\\\"z\\\":null}\""`,
		`json:setElement(map, '$.a', s)`, `{"a":"a,Bé a","z":null}`,
		`json:setElement(map, '$', '{n: 1}', 'b')`, `{"a":1,"z":null,"b":{"n":1}}`,
		`json:setElement('{l: [1]}', '$.l', 2)`, `{"l":[1,2]}`,
		`json:setElement('[{k: 1}, {o: {k: [2]}}]', '$..k', 0)`, `[{"k":1},{"o":{"k":[2,0]}}]`,
		`json:setElement(map, '$.gone', 1)`, `{"a":1,"z":null}`,
		`json:setElement(map, '$.a', 1, 'k')`, `{"a":1,"z":null}`,
	)
}

func siddhiListCalls() []example {
	return calls(
		`list:create(i, d * 2, 'x')`, `[-2,5.0,"x"]`,
		`list:create(none)`, `[]`,
		`list:size(list:clone(list))`, `4`,
		`list:isEmpty(list:clear(list))`, `true`,
		`list:isList(list) and not list:isList(map)`, `true`,
		`list:get(list, 2)`, `"b"`,
		`list:get(list, i)`, `null`,
		`list:indexOf(list, '1')`, `1`,
		`list:lastIndexOf(list, 1)`, `3`,
		`list:contains(list, 'B')`, `false`,
		`list:contains(list:create(map, 1), map:create('z', none, 'a', 1))`, `true`,
		`list:containsAll(list, list:create('b', 2))`, `false`,
		`list:containsAny(list, list:create('b', 2))`, `true`,
		`list:add(list:create(), 1)`, `[1]`,
		`list:add(list, 'x', 1)`, `[1,"x","1","b",1.0]`,
		`list:setValue(list, 3, none)`, `[1,"1","b",null]`,
		`list:setValue(list, 4, 0)`, `error: no index 4`,
		`list:removeByIndex(list, 0)`, `["1","b",1.0]`,
		`list:remove(list, 1)`, `["1","b",1.0]`,
		`list:removeAll(list, list:create(1))`, `["1","b"]`,
		`list:retainAll(list, list:create(1))`, `[1,1.0]`,
		`list:addAll(list:create(1, 1), list:create(1, 2, 2), true)`, `[1,1,2]`,
		`list:addAll(list:create(1), list:create(1))`, `[1,1]`,
		`list:sort(list:create('b', '9', 'C', '10'))`, `["10","9","b","C"]`,
		`list:sort(list:create(9, 10, 1.5), 'DESC')`, `[10,9,1.5]`,
		`list:sort(list, 'rev')`, `[1.0,"b","1",1]`,
		`list:sort(list)`, `error: all text or all numbers`,
		`list:add(s, 1)`, `error: is not a list`,
	)
}

func siddhiMapCalls() []example {
	return calls(
		`map:create()`, `{}`,
		`map:create('a', 1, 'a', 2)`, `{"a":2}`,
		`map:create(i, s, 'b', d * 2)`, `{"-2":"a,Bé a","b":5.0}`,
		`map:create(none, 1)`, `error: cannot be null`,
		`map:size(map)`, `2`,
		`map:isMap(map) and map:isEmpty(map:clear(map))`, `true`,
		`map:get(map, 'a')`, `1`,
		`map:get(map, 'z', 0)`, `null`,
		`map:get(map, 'b', 0)`, `0`,
		`map:containsKey(map, 'z')`, `true`,
		`map:containsValue(map, '1')`, `false`,
		`map:keys(map)`, `["a","z"]`,
		`map:values(map)`, `[1,null]`,
		`map:put(map, re, 2)`, `{"a":1,"z":null,"(a)(,)?":2}`,
		`map:putAll(map, map:create('a', 2))`, `{"a":2,"z":null}`,
		`map:putIfAbsent(map:putIfAbsent(map, 'a', 2), 'z', 3)`, `{"a":1,"z":3}`,
		`map:replace(map:replace(map, 'a', 2), 'b', 3)`, `{"a":2,"z":null}`,
		`map:replaceAll(map, map:create('z', 1, 'b', 2))`, `{"a":1,"z":1}`,
		`map:remove(map, 'a')`, `{"z":null}`,
		`map:combineByKey(map, map:create('b', 2, 'a', 3))`, `{"a":[1,3],"z":[null,null],"b":[null,2]}`,
		`map:toJSON(map:createFromJSON("{'a': 1.50}"))`, `"{\"a\":1.50}"`,
		`map:createFromXML('<r n="1"><a>1</a><b>007</b><c><d>true</d></c></r>')`, `{"a":1,"b":"007","c":{"d":true}}`,
		`map:toXML(map:create('s', '<', 'm', map), 'r')`, `"<r><s>&lt;</s><m><a>1</a><z></z></m></r>"`,
		`map:toXML(map:create('a b="c"', 1))`, `error: the name of an XML element`,
	)
}

func siddhiFunctionExamples() []example {
	return slices.Concat(siddhiTextCalls(), siddhiRegexCalls(), siddhiMathCalls(), siddhiTimeCalls(),
		siddhiJSONCalls(), siddhiListCalls(), siddhiMapCalls())
}

func siddhiFunctionRefusals() []refusal {
	return []refusal{
		{selecting(`list:collect(s)`), "the aggregate list:collect"},
		{selecting(`math:percentile(d, 97.0)`), "the aggregate math:percentile"},
		{selecting(`math:rand(12)`), "with a seed"},
		{selecting(`math:powr(d, 2)`), `did you mean "math:power"`},
		{selecting(`math:bin(d)`), "convert it to int or long"},
		{selecting(`str:replaceAll(s, 'a', '$1')`), "names no group"},
		{selecting(`str:replaceFirst(s, '(', 'a')`), "missing closing )"},
		{selecting(`time:dateFormat(day, 'yyyy-MM-ddTHH')`), "the letter T"},
		{selecting(`time:date(day, 'yyyy-ww')`), "cannot read a date by the w"},
		{selecting(`time:dateAdd(day, 1, 'DAYS')`), `did you mean "day"`},
		{selecting(`time:extract(s, day)`), "must be written out"},
		{selecting(`time:extract(l, 'WEEK', 'ar_EG')`), "like en_US or like fr_FR"},
		{selecting(`time:currentTimestamp('Mars')`), "not a time zone"},
		{selecting(`json:getInt(text, '$[')`), "invalid JSONPath"},
		{selecting(`list:sort(list, 'up')`), "ASC, DESC or REV"},
		{selecting(`map:create('a')`), "a value after each key"},
	}
}

func TestSiddhiFunctions(t *testing.T)        { runExamples(t, siddhiFunctionExamples()) }
func TestSiddhiFunctionRefusals(t *testing.T) { runRefusals(t, siddhiFunctionRefusals()) }

func TestSiddhiLengthsOfTime(t *testing.T) {
	runExamples(t, calls(
		`1 min 30 SEC`, `90000`,
		`1 year 1 month 2 weeks 1 day 2 hours 5 millisec`, `35431200005`,
		`l / 1 day`, `19753`,
		`2 * 1 minute 1 second`, `122000`,
		`l > 1 month`, `true`,
	))
	runRefusals(t, []refusal{{selecting(`1 min 30`), "expected a unit of time"}})
}
