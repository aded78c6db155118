package typed

import (
	"encoding/binary"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// The functions of this file take JSON numbers.

// DigitsInWord is how many decimal digits always fit 64 bits.
const DigitsInWord = 18

func withoutSign(digits string) string {
	if digits[0] == '-' {
		return digits[1:]
	}
	return digits
}

// numeral is any number taken apart. Its value is significant × 10^exponent.
type numeral struct {
	isNegative  bool
	significant string // without zeros at either end, and so empty for 0
	exponent    int
	places      int // how many digits follow the point if it is written out as it is spelt
}

func numeralOf(digits string) numeral {
	const farthest = 1 << 28 // past any type, and safe to add to
	mantissa, isNegative := strings.CutPrefix(digits, "-")
	exponent := 0
	if e := strings.IndexAny(mantissa, "eE"); e >= 0 {
		exponent, _ = strconv.Atoi(mantissa[e+1:]) // or the nearest int
		exponent = max(-farthest, min(exponent, farthest))
		mantissa = mantissa[:e]
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	exponent -= len(fraction)
	n := numeral{isNegative: isNegative, places: max(0, -exponent)}
	all := strings.TrimLeft(whole+fraction, "0")
	if all != "" {
		n.significant = strings.TrimRight(all, "0")
		n.exponent = exponent + len(all) - len(n.significant)
	}
	return n
}

// whole returns how many digits are before the point.
func (n numeral) whole() int { return max(0, len(n.significant)+n.exponent) }

// unscaled returns n × 10^scale, if that is a whole number of at most precision digits.
func (n numeral) unscaled(precision, scale int) (*big.Int, bool) {
	zeros := n.exponent + scale
	if n.significant == "" {
		return new(big.Int), true
	}
	if zeros < 0 || len(n.significant)+zeros > precision {
		return nil, false
	}
	unscaled, _ := new(big.Int).SetString(n.significant+strings.Repeat("0", zeros), 10)
	if n.isNegative {
		unscaled.Neg(unscaled)
	}
	return unscaled, true
}

// Integer returns a number that is whole and fits 64 bits, however it is spelt.
func Integer(digits string) (int64, bool) {
	switch n, places, ok := number.Unscaled(digits); {
	case ok && places == 0:
		return n, true
	case ok:
		return n / number.PowerOfTen(places), n%number.PowerOfTen(places) == 0
	}
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return n, true
	}
	n, ok := numeralOf(digits).unscaled(DigitsInWord+1, 0)
	if !ok {
		return 0, false
	}
	return n.Int64(), n.IsInt64()
}

// Unscaled returns a number × 10^scale, if that is whole and has at most DigitsInWord digits.
func Unscaled(digits string, scale int) (int64, bool) {
	if n, ok := shortUnscaled(digits, DigitsInWord, scale); ok {
		return n, true
	}
	n, ok := numeralOf(digits).unscaled(DigitsInWord, scale)
	if !ok {
		return 0, false
	}
	return n.Int64(), true
}

func shortUnscaled(digits string, precision, scale int) (int64, bool) {
	n, places, ok := number.Unscaled(digits)
	if !ok {
		return 0, false
	}
	return rescaled(n, scale-places, precision)
}

// rescaled returns n with some more zeros, if it then has at most precision digits and surely fits a word.
func rescaled(n int64, zeros, precision int) (int64, bool) {
	room := min(precision, DigitsInWord) - zeros
	if zeros < 0 || room < 0 || max(n, -n) >= number.PowerOfTen(room) {
		return 0, false
	}
	return n * number.PowerOfTen(zeros), true
}

// DecimalSize returns how many bytes hold every decimal of a precision.
func DecimalSize(precision int) int {
	const bitsInDigit = math.Ln10 / math.Ln2
	return int(math.Ceil((float64(precision)*bitsInDigit + 1) / 8))
}

// AppendDecimal appends a number × 10^scale as size bytes of two's complement, the highest first.
// It fails unless that is a whole number of at most precision digits, which size has to hold.
func AppendDecimal(dst []byte, digits string, precision, scale, size int) ([]byte, bool) {
	if n, ok := shortUnscaled(digits, precision, scale); ok {
		return AppendBigEndian(dst, n, size), true
	}
	n, ok := numeralOf(digits).unscaled(precision, scale)
	if !ok {
		return dst, false
	}
	if n.Sign() < 0 {
		n.Add(n, new(big.Int).Lsh(big.NewInt(1), uint(8*size)))
	}
	dst = append(dst, make([]byte, size)...)
	n.FillBytes(dst[len(dst)-size:])
	return dst, true
}

// AppendBigEndian appends n as size bytes of two's complement, the highest first, which have to hold it.
func AppendBigEndian(dst []byte, n int64, size int) []byte {
	const word = 8
	for range size - word {
		dst = append(dst, byte(n>>63))
	}
	var low [word]byte
	binary.BigEndian.PutUint64(low[:], uint64(n))
	return append(dst, low[max(0, word-size):]...)
}

// NearestFloat returns the float of 32 or 64 bits that is nearest to a number, or that "NaN" and the like stand for.
func NearestFloat(digits string, bits int) float64 {
	f, _ := number.Float(digits, bits) // or an infinity
	return f
}

// FitsFloat reports whether the nearest float of 32 or 64 bits is read as the same number.
func FitsFloat(digits string, bits int) bool {
	alwaysKept := number.PowerOfTen(digitsInDouble)
	if bits == 32 {
		alwaysKept = number.PowerOfTen(6)
	}
	n, places, ok := number.Unscaled(digits)
	if ok && (max(n, -n) < alwaysKept || bits == 64 && number.IsShortestDouble(n, places)) {
		return true
	}
	f, err := strconv.ParseFloat(digits, bits)
	if err != nil {
		return false
	}
	var buffer [32]byte
	shortest := value.View(strconv.AppendFloat(buffer[:0], f, 'g', -1, bits))
	return shortest == digits || numeralOf(shortest).significant == numeralOf(digits).significant
}
