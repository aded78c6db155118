package logical_test

import (
	"encoding/binary"
	"math"
	"math/big"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/logical"
)

func TestSpellings(t *testing.T) {
	a := new(value.Arena)
	interval := func(months, days, millis uint32) value.Value {
		raw, _ := binary.Append(nil, binary.LittleEndian, []uint32{months, days, millis})
		return logical.Interval(a, raw)
	}
	cases := []struct {
		got  value.Value
		want string
	}{
		{logical.Int(a, math.MinInt64), `-9223372036854775808`},
		{logical.Unsigned(a, math.MaxUint64), `18446744073709551615`},
		{logical.Float(a, float64(float32(0.1)), 32), `0.1`},
		{logical.Float(a, math.Copysign(0, -1), 64), `-0`},
		{logical.Float(a, 1e21, 64), `1e+21`},
		{logical.Float(a, math.NaN(), 64), `"NaN"`},
		{logical.Float(a, math.Inf(-1), 32), `"-Infinity"`},
		{logical.Half(a, 0xc100), `-2.5`},
		{logical.Half(a, 0x7bff), `65504`},
		{logical.Half(a, 1), `5.9604645e-08`},
		{logical.Half(a, 0x7c00), `"Infinity"`},
		{logical.Half(a, 0x7e00), `"NaN"`},
		{logical.Decimal(a, -5, 3), `-0.005`},
		{logical.Decimal(a, 0, 2), `0.00`},
		{logical.Decimal(a, 12, -3), `12e3`},
		{logical.Date(a, -719162), `"0001-01-01"`},
		{logical.Date(a, 2932897), `"10000-01-01"`},
		{logical.Instant(a, -1, time.Nanosecond), `"1969-12-31T23:59:59.999999999Z"`},
		{logical.Instant(a, 1706695200120, time.Millisecond), `"2024-01-31T10:00:00.12Z"`},
		{logical.TimeOfDay(a, 3723000050, time.Microsecond), `"01:02:03.00005"`},
		{logical.TimeOfDay(a, 86400000, time.Millisecond), `"24:00:00"`},
		{logical.TimeOfDay(a, -1500, time.Millisecond), `"-00:00:01.5"`},
		{interval(0, 0, 0), `"PT0S"`},
		{interval(0, 0, 5400000), `"PT1H30M"`},
		{interval(14, 3, 250), `"P1Y2M3DT0.25S"`},
		{logical.UUID(a, []byte("0123456789abcdef")), `"30313233-3435-3637-3839-616263646566"`},
	}
	for _, c := range cases {
		if got := string(a.AppendJSON(nil, c.got)); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestWideDecimalIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		units := rapid.SliceOfN(rapid.OneOf(rapid.Byte(), rapid.Just[byte](0xff)), 1, 40).Draw(t, "units")
		places := rapid.IntRange(0, 50).Draw(t, "places")
		n := big.NewInt(int64(int8(units[0])))
		for _, b := range units[1:] {
			n.Lsh(n, 8)
			n.Add(n, big.NewInt(int64(b)))
		}
		unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil)
		want := new(big.Rat).SetFrac(n, unit).FloatString(places)
		got, err := logical.WideDecimal(new(value.Arena), units, places)
		if err != nil || got.Raw() != want {
			t.Fatalf("got %s, %v; want %s", got.Raw(), err, want)
		}
	})
}
