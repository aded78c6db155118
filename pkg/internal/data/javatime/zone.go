package javatime

import (
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/timestamp"
)

// shortIDs are the zones that Java's ZoneId also knows by three letters.
//
//nolint:misspell // ECT is one of them
const shortIDs = " ACT=Australia/Darwin AET=Australia/Sydney AGT=America/Argentina/Buenos_Aires ART=Africa/Cairo" +
	" AST=America/Anchorage BET=America/Sao_Paulo BST=Asia/Dhaka CAT=Africa/Harare CNT=America/St_Johns" +
	" CST=America/Chicago CTT=Asia/Shanghai EAT=Africa/Addis_Ababa ECT=Europe/Paris EST=-05:00 HST=-10:00" +
	" IET=America/Indiana/Indianapolis IST=Asia/Kolkata JST=Asia/Tokyo MIT=Pacific/Apia MST=-07:00" +
	" NET=Asia/Yerevan NST=Pacific/Auckland PLT=Asia/Karachi PNT=America/Phoenix PRT=America/Puerto_Rico" +
	" PST=America/Los_Angeles SST=Pacific/Guadalcanal VST=Asia/Ho_Chi_Minh"

// Zone returns the zone with one of Java's IDs: an IANA name, a short ID, or an offset with or without GMT before it.
func Zone(id string) (*time.Location, error) {
	if _, after, isShort := strings.Cut(shortIDs, " "+id+"="); isShort {
		id, _, _ = strings.Cut(after, " ")
	}
	if id == "Z" {
		return time.UTC, nil
	}
	for _, prefix := range []string{"GMT", "UTC", "UT"} {
		if offset, found := strings.CutPrefix(id, prefix); found && strings.IndexAny(offset, "+-") == 0 {
			id = offset
		}
	}
	return timestamp.Zone(id)
}

// cutZone reads the abbreviation or offset that text begins with, or both, as in GMT+01:00.
func cutZone(text string) (zone *time.Location, rest string, found bool) {
	rest = strings.TrimLeft(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	if strings.IndexAny(rest, "+-") == 0 {
		rest = strings.TrimLeft(rest[1:], "0123456789:")
	}
	name := text[:len(text)-len(rest)]
	epoch, err := timestamp.Parse("1970-01-01 00:00:00 "+name, time.UTC)
	if name == "" || err != nil {
		return time.UTC, text, false
	}
	return time.FixedZone("", -int(epoch.Unix())), rest, true
}
