package plan

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/mapping"
)

// hole is a value that the writer is given for each event.
type hole struct {
	expr.Expr
	name string
	pos  mapping.Pos
}

// filler evaluates holes. Most are a slot or its cast, which it takes without calling Eval.
type filler struct {
	*expr.Frame
	holes    []hole
	values   []value.Value
	areSlots bool // the holes are the first slots or their casts, in order

	// Each hole is in one of these.
	copies   []slotCopy
	casts    []expr.Cast
	cast     []int // the holes of those
	computed []int

	all    []int
	uncast []slotCopy // in the place of casts, for an encoder that does them; nil unless it could
}

// slotCopy fills a hole with a slot, if that has a value which is good as it is.
type slotCopy struct {
	hole        *value.Value
	slot        int
	least, most value.Kind
	unwanted    value.Flags
}

func (b *builder) newFiller(holes []hole) *filler {
	f := &filler{Frame: b.Frame, holes: holes, values: make([]value.Value, len(holes)), areSlots: true}
	for i, h := range holes {
		f.all = append(f.all, i)
		f.areSlots = f.areSlots && (h.Slot == i+1 || h.Cast.To != value.AnyType && h.Cast.Slot == i)
		copied := slotCopy{hole: &f.values[i], slot: h.Slot - 1, most: value.Object}
		switch {
		case h.Slot > 0:
			f.copies = append(f.copies, copied)
		case h.Preferred > 0:
			copied.slot = h.Preferred - 1
			copied.least = value.Null
			f.copies = append(f.copies, copied)
		case h.Cast.To == value.AnyType:
			f.computed = append(f.computed, i)
		default:
			h.Cast.Result = &f.values[i]
			f.casts = append(f.casts, h.Cast)
			f.cast = append(f.cast, i)
		}
	}
	if b.IsOutput {
		f.uncast = f.withoutCasts()
	}
	return f
}

// withoutCasts returns what an encoder that casts numbers can be given, or nil.
func (f *filler) withoutCasts() (copies []slotCopy) {
	for _, cast := range f.casts {
		copied := slotCopy{hole: cast.Result, slot: cast.Slot, least: value.Number, most: value.Number}
		switch cast.To {
		case value.NumberType:
			return nil
		case value.StringType:
			copied.least, copied.most = value.String, value.String
			copied.unwanted = expr.Uncastable
		}
		copies = append(copies, copied)
	}
	return copies
}

// fill returns the values of the holes, up to the first that fails.
func (f *filler) fill() []value.Value {
	if f.areSlots && areData(f.Slots[:len(f.values)]) {
		if f.casts == nil || f.leavesCasts() && areGood(f.Slots, f.uncast) {
			return f.Slots[:len(f.values)]
		}
	}
	if copySlots(f.Slots, f.copies) && (f.leavesCasts() && copySlots(f.Slots, f.uncast) || f.castSlots()) {
		f.evaluate(f.computed)
	} else {
		f.evaluate(f.all)
	}
	return f.values
}

func (f *filler) leavesCasts() bool { return f.Leeway&format.CastsNumbers != 0 && f.uncast != nil }

func (f *filler) evaluate(holes []int) {
	for _, i := range holes {
		h := &f.holes[i]
		f.values[i] = f.Arena.AsData(h.Eval())
		if f.Err != nil {
			f.Blame(h.name, h.pos)
			return
		}
	}
}

// explain fails the frame if an encoder has rejected the latest values for a cast that was left to it.
func (f *filler) explain() {
	if f.leavesCasts() {
		f.evaluate(f.cast)
	}
}

func areData(values []value.Value) bool {
	for i := range values {
		if values[i].Kind() >= value.Element {
			return false
		}
	}
	return true
}

func (c *slotCopy) takes(v value.Value) bool {
	return c.least <= v.Kind() && v.Kind() <= c.most && !v.Has(c.unwanted)
}

func areGood(slots []value.Value, copies []slotCopy) bool {
	for i := range copies {
		if c := &copies[i]; !c.takes(slots[c.slot]) {
			return false
		}
	}
	return true
}

// copySlots reports whether all values were good. Of XML, only a plain leaf is.
func copySlots(slots []value.Value, copies []slotCopy) bool {
	for i := range copies {
		c := &copies[i]
		v := slots[c.slot]
		if v.IsPlainLeaf() {
			v = value.NewString(v.Raw())
		}
		if !c.takes(v) {
			return false
		}
		*c.hole = v
	}
	return true
}

// castSlots fills such holes, unless one fails. The holes before that one then have to be evaluated first.
func (f *filler) castSlots() bool {
	for i := 0; i < len(f.casts); i++ {
		i += f.Apply(f.casts[i:])
		if i == len(f.casts) {
			break
		}
		f.evaluate(f.cast[i : i+1])
		if f.Err != nil {
			f.Err = nil
			return false
		}
	}
	return true
}
