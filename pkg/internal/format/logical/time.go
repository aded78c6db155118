package logical

import (
	"encoding/binary"
	"strconv"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/timestamp"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

const secondsInDay = 24 * 60 * 60

// Date returns the date that is so many days after the first of 1970.
func Date(a *value.Arena, days int32) value.Value {
	midnight := time.Unix(int64(days)*secondsInDay, 0)
	return plain(a, AppendDate(a.Buffer(), midnight)).With(value.Dated)
}

// AppendDate appends the day that begins at a midnight in UTC.
func AppendDate(dst []byte, midnight time.Time) []byte {
	dst = timestamp.Append(dst, midnight) // which is quicker than any other layout
	return dst[:len(dst)-len("T00:00:00Z")]
}

// Instant returns the time that is so many units after the start of 1970, in UTC.
func Instant(a *value.Arena, count int64, unit time.Duration) value.Value {
	perSecond := int64(time.Second / unit)
	return InstantAt(a, time.Unix(count/perSecond, count%perSecond*int64(unit)))
}

// InstantAt returns a time in UTC.
func InstantAt(a *value.Arena, t time.Time) value.Value {
	return plain(a, timestamp.Append(a.Buffer(), t)).With(value.Dated)
}

// TimeOfDay returns the time that is so many units after midnight.
func TimeOfDay(a *value.Arena, count int64, unit time.Duration) value.Value {
	return plain(a, AppendTimeOfDay(a.Buffer(), count, unit)).With(value.Dated)
}

// AppendTimeOfDay appends hours, minutes and seconds. A time outside the day keeps its sign and its hours.
func AppendTimeOfDay(dst []byte, count int64, unit time.Duration) []byte {
	size := uint64(count)
	if count < 0 {
		dst = append(dst, '-')
		size = -size
	}
	perSecond := uint64(time.Second / unit)
	seconds := size / perSecond
	dst = appendPadded(dst, seconds/3600)
	dst = append(dst, ':')
	dst = appendPadded(dst, seconds/60%60)
	dst = append(dst, ':')
	dst = appendPadded(dst, seconds%60)
	return appendFraction(dst, size%perSecond, perSecond)
}

// IntervalSize is the length of the raw form of an interval.
const IntervalSize = 12

// Interval returns months, days and milliseconds, each of four bytes with the lowest first, as an ISO 8601 duration.
func Interval(a *value.Arena, raw []byte) value.Value {
	months := uint64(binary.LittleEndian.Uint32(raw))
	days := uint64(binary.LittleEndian.Uint32(raw[4:]))
	millis := uint64(binary.LittleEndian.Uint32(raw[8:]))
	if months|days|millis == 0 {
		return value.NewString("PT0S")
	}
	dst := append(a.Buffer(), 'P')
	dst = appendPart(dst, months/12, 'Y')
	dst = appendPart(dst, months%12, 'M')
	dst = appendPart(dst, days, 'D')
	if millis > 0 {
		dst = append(dst, 'T')
	}
	seconds := millis / 1000
	dst = appendPart(dst, seconds/3600, 'H')
	dst = appendPart(dst, seconds/60%60, 'M')
	if millis%60_000 > 0 {
		dst = strconv.AppendUint(dst, seconds%60, 10)
		dst = appendFraction(dst, millis%1000, 1000)
		dst = append(dst, 'S')
	}
	return plain(a, dst)
}

func appendPart(dst []byte, count uint64, letter byte) []byte {
	if count == 0 {
		return dst
	}
	dst = strconv.AppendUint(dst, count, 10)
	return append(dst, letter)
}

func appendPadded(dst []byte, n uint64) []byte {
	if n < 10 {
		dst = append(dst, '0')
	}
	return strconv.AppendUint(dst, n, 10)
}

// appendFraction appends part/whole from the point on, without trailing zeros. whole is a power of ten.
func appendFraction(dst []byte, part, whole uint64) []byte {
	if part > 0 {
		dst = append(dst, '.')
	}
	for part > 0 {
		whole /= 10
		dst = append(dst, byte('0'+part/whole))
		part %= whole
	}
	return dst
}
