package draft

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// tally counts values by their kind, and then by what they look like.
type tally struct {
	nulls, bools, numbers, texts, lists, objects int

	wholeNumbers int

	emptyTexts  int
	boolTexts   int
	intTexts    int
	numberTexts int // counts intTexts too
	commaTexts  int // numbers with a decimal comma
}

func (t *tally) countKind(kind value.Kind) {
	switch kind {
	case value.Null:
		t.nulls++
	case value.Bool:
		t.bools++
	case value.Number:
		t.numbers++
	case value.String:
		t.texts++
	case value.List:
		t.lists++
	case value.Object:
		t.objects++
	}
}

func (t *tally) countEmptyTexts(n int) {
	t.texts += n
	t.emptyTexts += n
}

func (t *tally) add(other tally) {
	t.nulls += other.nulls
	t.bools += other.bools
	t.numbers += other.numbers
	t.texts += other.texts
	t.lists += other.lists
	t.objects += other.objects
	t.wholeNumbers += other.wholeNumbers
	t.emptyTexts += other.emptyTexts
	t.boolTexts += other.boolTexts
	t.intTexts += other.intTexts
	t.numberTexts += other.numberTexts
	t.commaTexts += other.commaTexts
}

// count returns the number of values.
func (t *tally) count() int { return t.nulls + t.scalars() + t.lists + t.objects }

func (t *tally) scalars() int { return t.bools + t.numbers + t.texts }

func (t *tally) areObjects() bool { return t.objects > 0 && t.objects == t.count() }

func (t *tally) areLists() bool { return t.lists > 0 && t.lists == t.count() }

func (t *tally) numbersAreWhole() bool { return t.wholeNumbers == t.numbers }

// textType returns the type that all the text can be given without a change, or AnyType.
func (t *tally) textType() value.Type {
	switch texts := t.texts - t.emptyTexts; {
	case texts == 0 || t.lists+t.objects > 0:
		return value.AnyType
	case t.boolTexts == texts && t.numbers == 0:
		return value.BoolType
	case t.bools > 0:
		return value.AnyType
	case t.intTexts == texts && t.numbersAreWhole():
		return value.IntType
	case t.numberTexts == texts:
		return value.NumberType
	}
	return value.AnyType
}

// hasDecimalCommas reports whether all the text would be numbers if a comma were the decimal mark.
func (t *tally) hasDecimalCommas() bool {
	return t.commaTexts > 0 && t.commaTexts+t.intTexts+t.emptyTexts == t.texts
}

// typeNames names the types of the values but for null, the most frequent first.
func (t *tally) typeNames() []string {
	type counted struct {
		name  string
		count int
	}
	numbers := counted{"number", t.numbers}
	if t.numbersAreWhole() {
		numbers.name = "int"
	}
	types := []counted{{"string", t.texts}, numbers, {"bool", t.bools}, {"object", t.objects}, {"list", t.lists}}
	slices.SortStableFunc(types, func(a, b counted) int { return b.count - a.count })
	var names []string
	for _, c := range types {
		if c.count > 0 {
			names = append(names, c.name)
		}
	}
	return names
}
