package expr

import (
	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Cast is the conversion of a slot to a type. The usual value is spelt as that type already, and keeps its text.
type Cast struct {
	Slot   int
	To     value.Type // a string, an int, a number or a double; AnyType if there is no cast
	Result *value.Value
}

// Uncastable are the flags of a value that is never the usual one.
const Uncastable = value.Nil | value.Binary | value.Dated

// conversion builds a function that converts its argument, and has a [Cast] if that is a slot.
func (c *call) conversion(to value.Type, convert func(value.Value) value.Value) Expr {
	arg := c.arg(0)
	general := c.nullable(arg, convert)
	hasMarks := c.convert.notation != number.Notation{} && (to == value.NumberType || to == value.DoubleType)
	if arg.Slot == 0 || hasMarks {
		return general
	}
	var result value.Value
	f, casts := c.Frame, []Cast{{Slot: arg.Slot - 1, To: to, Result: &result}}
	return Expr{Cast: casts[0], Eval: func() value.Value {
		if f.Apply(casts) > 0 {
			return result
		}
		return general.Eval()
	}}
}

// Apply sets the results of casts, as long as their values are of the usual kind. It returns how many.
func (f *Frame) Apply(casts []Cast) int {
	for i := range casts {
		cast := &casts[i]
		v := &f.Slots[cast.Slot]
		if v.Kind() > value.String || v.Has(Uncastable) {
			return i
		}
		if cast.To == value.StringType {
			if v.Kind() != value.String {
				return i
			}
			*cast.Result = *v
			continue
		}
		point, isShort := number.ShortIn(&f.Arena.Input, v.Raw())
		if !isShort {
			return i
		}
		flags, fits := flagsAs(cast.To, v.Raw(), point)
		if !fits {
			return i
		}
		*cast.Result = value.New(value.Number, v.Raw(), flags)
	}
	return len(casts)
}

// flagsAs returns those of a short number that is cast to a type, and whether it is spelt as that.
func flagsAs(to value.Type, digits string, point int) (value.Flags, bool) {
	if to == value.IntType {
		return value.Long, point == len(digits) && digits != "-0"
	}
	return 0, to == value.NumberType || number.IsUsualDouble(digits, point)
}
