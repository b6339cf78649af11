package timelib

import (
	"fmt"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // For hosts with no zone files.
)

const (
	maxZoneNameBytes = 64
	maxCachedZones   = 2048 // over three times the number of real names
)

type loadedZone struct {
	zone *time.Location
	err  error
}

// zoneCache holds misses too, since names can come from the data and each
// attempt searches the file system.
var zoneCache struct {
	sync.RWMutex
	byName map[string]loadedZone
}

// LoadZone returns the zone with an IANA name or link, such as Europe/Berlin,
// US/Eastern, UTC or GMT. Unlike [time.LoadLocation] it refuses abbreviations
// (EST would ignore daylight saving) and names whose meaning depends on the
// host. Results are cached, and zone data is embedded in the program.
func LoadZone(name string) (*time.Location, error) {
	if len(name) > maxZoneNameBytes {
		return nil, unknownZoneError(name[:maxZoneNameBytes] + "…")
	}
	zoneCache.RLock()
	loaded, ok := zoneCache.byName[name]
	zoneCache.RUnlock()
	if ok {
		return loaded.zone, loaded.err
	}

	key := strings.Clone(name) // The name may point into a buffer that is reused.
	loaded.zone, loaded.err = loadZone(key)
	zoneCache.Lock()
	defer zoneCache.Unlock()
	if zoneCache.byName == nil || len(zoneCache.byName) >= maxCachedZones {
		zoneCache.byName = map[string]loadedZone{}
	}
	zoneCache.byName[key] = loaded
	return loaded.zone, loaded.err
}

func loadZone(name string) (*time.Location, error) {
	if _, known := lookUpAbbreviation(name); known && !isUniversal(name) {
		return nil, fmt.Errorf("time zone %q is an abbreviation: use an IANA name such as Europe/Berlin or America/New_York", name)
	}
	if !isZoneName(name) {
		return nil, unknownZoneError(name)
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, unknownZoneError(name)
	}
	return zone, nil
}

func unknownZoneError(name string) error {
	return fmt.Errorf("unknown time zone %q: use an IANA name such as Europe/Berlin, or UTC", name)
}

// isZoneName tells IANA names, each part of which is capitalised, from the
// other files in a zone folder: localtime, posixrules, right/UTC.
func isZoneName(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if !isUpper(byteAt(part, 0)) {
			return false
		}
	}
	return name != "Local" && name != "Factory"
}

// Resolve reads the UTC fields of wall as a wall clock in zone. A time that
// daylight saving skips moves forward by the gap, and one that it repeats is
// the earlier instant; [time.Date] promises neither. The result is in zone.
func Resolve(wall time.Time, zone *time.Location) time.Time {
	return time.Unix(resolveSeconds(wall.Unix(), zone), int64(wall.Nanosecond())).In(zone)
}

// resolveSeconds walks forward through the zone's periods of constant offset,
// from before the earliest instant that could show wallSeconds.
func resolveSeconds(wallSeconds int64, zone *time.Location) int64 {
	if zone == time.UTC {
		return wallSeconds
	}
	var previous int64
	for start := wallSeconds - secondsPerDay; ; {
		period := time.Unix(start, 0).In(zone)
		_, offset := period.Zone()
		_, end := period.ZoneBounds()
		candidate := wallSeconds - int64(offset)
		switch {
		case candidate < start && start > wallSeconds-secondsPerDay:
			// Too late for the last period and too early for this one.
			return previous
		case end.IsZero() || candidate < end.Unix():
			return candidate
		case end.Unix() <= start:
			// ZoneBounds ends a leap year a day early where it works from a
			// rule and not from a table. No rule changes the offset that day.
			return candidate
		}
		previous, start = candidate, end.Unix()
	}
}

// AdjustZone reads the UTC fields of t as a wall clock in from, and returns
// the time whose UTC fields show the wall clock in to at that instant.
func AdjustZone(t time.Time, to, from *time.Location) time.Time {
	seconds := resolveSeconds(t.Unix(), from)
	_, offset := time.Unix(seconds, 0).In(to).Zone()
	return time.Unix(seconds+int64(offset), int64(t.Nanosecond())).UTC()
}
