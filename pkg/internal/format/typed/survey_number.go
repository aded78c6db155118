package typed

import (
	"math"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// numberSurvey is what is known of the numbers of one field.
type numberSurvey struct {
	whole        int // the most digits before the point
	places       int // the most after it
	fewestPlaces int
	traits       traits
}

// traits is a set of what some number has shown.
type traits uint8

const (
	anyNumber  traits = 1 << iota
	pastInt32         // or is not spelt as an integer
	pastInt64         // likewise
	pastFloat         // only looked for where that is promised
	pastDouble        // the nearest is read as another number
	// spelledAsDecimal is for 19.90, and for an integer too long for 64 bits. No program prints a float so.
	spelledAsDecimal
	spelledAsFloat // with an exponent
)

func (s *numberSurvey) has(some traits) bool { return s.traits&some != 0 }

func (s *numberSurvey) add(digits string, promised value.Type) {
	var one numberSurvey
	units, places, isShort := number.Unscaled(digits)
	if isShort {
		one = surveyOfShort(digits, units, places)
	} else {
		one = surveyOfLong(digits)
	}
	if promised == value.FloatType && !FitsFloat(digits, 32) {
		one.traits |= pastFloat
	}
	fitsDouble := isShort && (len(digits) <= digitsInDouble || number.IsShortestDouble(units, places))
	if !fitsDouble && !s.has(pastDouble) && !FitsFloat(digits, 64) {
		one.traits |= pastDouble
	}
	s.merge(one)
}

// covers reports whether adding n would change nothing, unless a float is promised.
func (s *numberSurvey) covers(n Scaled) bool {
	units, places := n.units(), n.places()
	return s.fewestPlaces <= places && places <= s.places &&
		max(units, -units) < number.PowerOfTen(min(s.whole+places, DigitsInWord)) &&
		traitsOfShort(units, places)&^s.traits == 0
}

func surveyOfShort(digits string, units int64, places int) numberSurvey {
	s := numberSurvey{places: places, fewestPlaces: places, traits: traitsOfShort(units, places)}
	if unsigned := withoutSign(digits); unsigned[0] != '0' {
		s.whole = len(unsigned) - places - min(places, len("."))
	}
	return s
}

func traitsOfShort(units int64, places int) traits {
	switch {
	case places > 1 && units%10 == 0:
		return anyNumber | pastInt32 | pastInt64 | spelledAsDecimal
	case places > 0:
		return anyNumber | pastInt32 | pastInt64
	case !fitsInt32(units):
		return anyNumber | pastInt32
	}
	return anyNumber
}

func surveyOfLong(digits string) numberSurvey {
	n := numeralOf(digits)
	s := numberSurvey{whole: n.whole(), places: n.places, fewestPlaces: n.places, traits: anyNumber | pastInt32}
	switch {
	case strings.ContainsAny(digits, "eE"):
		s.traits |= pastInt64 | spelledAsFloat
	case n.places > 1 && strings.HasSuffix(digits, "0"):
		s.traits |= pastInt64 | spelledAsDecimal
	case n.places > 0:
		s.traits |= pastInt64
	default:
		if _, err := strconv.ParseInt(digits, 10, 64); err != nil {
			s.traits |= pastInt64 | spelledAsDecimal
		}
	}
	return s
}

func (s *numberSurvey) merge(other numberSurvey) {
	if !other.has(anyNumber) {
		return
	}
	if !s.has(anyNumber) {
		s.fewestPlaces = math.MaxInt
	}
	s.whole = max(s.whole, other.whole)
	s.places = max(s.places, other.places)
	s.fewestPlaces = min(s.fewestPlaces, other.fewestPlaces)
	s.traits |= other.traits
}

// promised returns the type that was promised, if it keeps every number.
func (s *numberSurvey) promised(p *promise, able Abilities) *Type {
	switch {
	case p.Type == value.Int32Type && !s.has(pastInt32):
		return &Type{Kind: Int32}
	case p.Type == value.IntType && !s.has(pastInt64):
		return &Type{Kind: Int64}
	case p.Type == value.FloatType && !s.has(pastFloat):
		return &Type{Kind: Float}
	case p.Type == value.DoubleType && !s.has(pastDouble):
		return &Type{Kind: Double}
	case p.Type == value.NumberType:
		return s.promisedDecimal(p, able)
	}
	return nil
}

func (s *numberSurvey) promisedDecimal(p *promise, able Abilities) *Type {
	holdsAll := s.places <= p.Scale && s.whole <= p.Precision-p.Scale
	if holdsAll && 0 < p.Precision && p.Precision <= able.MostDigits {
		return &Type{Kind: Decimal, Precision: p.Precision, Scale: p.Scale}
	}
	return s.decimal(able)
}

// fitting returns the type that keeps every number, and as much of their spelling as any does.
func (s *numberSurvey) fitting(able Abilities) *Type {
	if !s.has(pastInt64) {
		return &Type{Kind: Int64}
	}
	decimal := s.decimal(able)
	isUneven := s.fewestPlaces != s.places || s.has(spelledAsFloat) // so a decimal would give 2.5 back as 2.500
	looksLikeFloats := isUneven && !s.has(spelledAsDecimal)
	switch {
	case !s.has(pastDouble) && (looksLikeFloats || decimal == nil):
		return &Type{Kind: Double}
	case decimal != nil:
		return decimal
	}
	return &Type{Kind: JSON}
}

// decimal returns a decimal that holds every number, or nil. It has room to spare, so that like inputs give one type.
func (s *numberSurvey) decimal(able Abilities) *Type {
	const digitsInTwoWords = 38
	needed := s.whole + s.places
	switch {
	case needed > able.UsualDigits:
		return nil
	case needed <= DigitsInWord:
		return &Type{Kind: Decimal, Precision: DigitsInWord, Scale: s.places}
	}
	return &Type{Kind: Decimal, Precision: max(needed, digitsInTwoWords), Scale: s.places}
}
