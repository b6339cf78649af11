package timelib

import (
	"math"
	"strings"
	"time"
)

const (
	maxAbbreviationBytes = 5

	// rivalMeanings stands for the offset of an abbreviation that has several.
	rivalMeanings = math.MinInt32
)

// abbreviationOffset returns the seconds east of UTC that name stands for at a
// wall time: as zone uses it, or else as it is commonly meant.
func abbreviationOffset(name string, wallSeconds int64, zone *time.Location) (int, error) {
	if zone != time.UTC && name != "UTC" {
		// The other seasons count too: people write CST all year round.
		instant := resolveSeconds(wallSeconds, zone)
		for _, days := range [...]int64{0, 1, -1, 91, -91, 182, -182} {
			used, offset := time.Unix(instant+days*secondsPerDay, 0).In(zone).Zone()
			if strings.EqualFold(used, name) {
				return offset, nil
			}
		}
	}
	switch minutes, known := lookUpAbbreviation(name); {
	case !known:
		return 0, ErrNoMatch
	case minutes == rivalMeanings:
		return 0, ErrAmbiguousZone
	default:
		return minutes * secondsPerMinute, nil
	}
}

func isUniversal(name string) bool {
	minutes, known := lookUpAbbreviation(name)
	return known && minutes == 0 && len(name) == 3 && !strings.EqualFold(name, "WET")
}

// lookUpAbbreviation returns the minutes east of UTC of a common abbreviation
// in any case. It leaves out those that logs use as words, such as GET.
func lookUpAbbreviation(name string) (minutes int, known bool) {
	var buffer [maxAbbreviationBytes]byte
	switch string(lowerInto(buffer[:], name)) {
	case "ist", "sst", "gst", "amt", "amst", "bdt":
		return rivalMeanings, true
	case "almt", "irkt", "krat", "novt", "omst", "samt", "vlat", "yakt", "yekt":
		return rivalMeanings, true // Each has changed its offset since 2010.
	case "hst":
		return -10 * 60, true
	case "akst", "hdt":
		return -9 * 60, true
	case "pst", "akdt":
		return -8 * 60, true
	case "mst", "pdt":
		return -7 * 60, true
	case "cst", "mdt":
		return -6 * 60, true
	case "est", "cdt", "cot":
		return -5 * 60, true
	case "ast", "edt", "clt":
		return -4 * 60, true
	case "nst":
		return -3*60 - 30, true
	case "adt", "brt", "art", "clst", "uyt":
		return -3 * 60, true
	case "ndt":
		return -2*60 - 30, true
	case "brst":
		return -2 * 60, true
	case "utc", "gmt", "uct", "ut", "z", "wet":
		return 0, true
	case "cet", "met", "mez", "bst", "west", "wat":
		return 1 * 60, true
	case "cest", "mest", "mesz", "eet", "sast", "cat":
		return 2 * 60, true
	case "eest", "msk", "idt", "eat", "trt":
		return 3 * 60, true
	case "irst":
		return 3*60 + 30, true
	case "msd", "azt":
		return 4 * 60, true
	case "irdt":
		return 4*60 + 30, true
	case "pkt", "uzt", "tjt", "mvt":
		return 5 * 60, true
	case "npt":
		return 5*60 + 45, true
	case "kgt":
		return 6 * 60, true
	case "wib", "ict":
		return 7 * 60, true
	case "hkt", "sgt", "awst", "wita", "myt", "pht", "bjt", "bnt", "ulat":
		return 8 * 60, true
	case "acwst":
		return 8*60 + 45, true
	case "jst", "kst", "wit":
		return 9 * 60, true
	case "acst":
		return 9*60 + 30, true
	case "aest", "chst", "pgt":
		return 10 * 60, true
	case "acdt":
		return 10*60 + 30, true
	case "aedt":
		return 11 * 60, true
	case "nzst", "fjt":
		return 12 * 60, true
	case "nzdt":
		return 13 * 60, true
	}
	return 0, false
}
