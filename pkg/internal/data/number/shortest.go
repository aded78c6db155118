package number

import (
	"math"
	"strconv"
)

// AppendShortest appends the shortest JSON number that is a finite float of 32 or 64 bits.
func AppendShortest(dst []byte, f float64, bits int) []byte {
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, bits)
}
