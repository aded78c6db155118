package xpath_test

import (
	"strconv"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// siblings is so many that the tests here would not finish in quadratic time.
const siblings = 400_000

// longList returns <r><h/><a k="0"><c/></a><a k="0"><c/></a><a k="1">…<b k="0"/><b k="1"/>…</r>,
// with half as many b as a.
func longList() value.Value {
	element := func(name string, k int, members ...value.Member) value.Member {
		attrs := []value.Member{{Key: "k", Value: value.NewString(strconv.Itoa(k))}}
		node := &value.Node{Name: name, Attrs: attrs, Members: members}
		return value.Member{Key: name, Value: node.Element()}
	}
	members := []value.Member{element("h", -1)}
	for i := range siblings {
		members = append(members, element("a", i/2, element("c", 0)))
	}
	for i := range siblings / 2 {
		members = append(members, element("b", i))
	}
	return (&value.Node{Members: []value.Member{element("r", 0, members...)}}).Element()
}

func TestLongListsTakeLinearTime(t *testing.T) {
	root := longList()
	document, list := documentOf(root), root.Node().Members[0].Value
	for path, want := range map[string]int{
		"//a/following-sibling::a":                 siblings - 1,
		"//a/preceding-sibling::a":                 siblings - 1,
		"//c/following::a":                         siblings - 1,
		"//a/preceding::a":                         siblings - 1,
		"//a/preceding::*[last()]":                 1,
		"//a/following-sibling::a[position() < 3]": siblings - 1,
		"a[preceding-sibling::a[1]/@k = @k]":       siblings / 2,
		"a[preceding-sibling::*[@k < 0][1]]":       siblings,
		"a[following-sibling::b]":                  siblings,
		"a[following-sibling::a/none]":             0,
		"a[following::b/@k = 7]":                   siblings,
		"a[count(preceding-sibling::a) = 7]":       1,
		"a[string(following-sibling::b/@k) = '0']": siblings,
		"a[last()] | a[position() = last()]":       1,
		"//a/..":                                   1,
		"//c/ancestor::*[b]":                       1,
		"//a//c":                                   siblings,
		"//a | //b | //a":                          siblings + siblings/2,
		"//a[@k = //b/@k]":                         siblings,
		"//a[@k + 1 = ../b/@k]":                    siblings - 2,
		"//a[@k != //c/@k]":                        siblings - 2,
		"//a[@k >= //b/@k]":                        siblings,
		"//*[@k < count(../*)]":                    siblings*2 + siblings/2 + 2,
		"//c[@k < sum(ancestor::r/b/@k)]":          siblings,
	} {
		if got := evaluate(compile(t, "count("+path+")"), document, list); got != strconv.Itoa(want) {
			t.Errorf("%s finds %s nodes, want %d", path, got, want)
		}
	}
}

func TestEachItemTakesConstantTime(t *testing.T) {
	root := longList()
	document, items := documentOf(root), root.Node().Members[0].Value.Node().Members[1:siblings]
	query := compile(t, "@k = //b/@k and count(../a) > count(following-sibling::a)")
	var arena value.Arena
	isTrueAt := func(item value.Member) {
		if result, err := query.Evaluate(document, item.Value, &arena); err != nil || !result.IsTrue() {
			t.Fatalf("got %v, %v at %v", result, err, item.Value.Node().Attrs)
		}
	}
	for i := range items {
		isTrueAt(items[i])
	}
	for i := range items {
		isTrueAt(items[len(items)-1-i])
	}
}
