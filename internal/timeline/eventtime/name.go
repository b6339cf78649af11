package eventtime

import (
	"slices"
	"strings"
)

// A rank says how likely a field is, by its name, to hold the time at which the event happened.
type rank int

const (
	rankNever     rank = 0   // id, birthDate, expires
	rankUnrelated rank = 10  // bootTime, lastLogin: the time of something else
	rankLater     rank = 25  // updatedAt, ingest_time, endTime
	rankArrival   rank = 30  // receivedAt
	rankUnknown   rank = 40  // the name says nothing
	rankTime      rank = 50  // clickTime
	rankStart     rank = 58  // startTime, first_seen
	rankCreation  rank = 64  // createdAt
	rankHappening rank = 70  // occurred, detectionTime
	rankBare      rank = 80  // time_utc, isoTimestamp
	rankUsual     rank = 100 // the first of usualNames; each later one is 1 less
)

// usualNames are spelt without case or separators, apart from the first two.
var usualNames = []string{"_time", "@timestamp", "timestamp", "eventtime", "eventtimestamp", "eventdatetime", "time", "ts", "datetime", "eventdate", "date"}

// A name is what a key says of its value.
type name struct {
	key  string
	rank rank
	// saysTime is set if a number under this name may be an epoch.
	saysTime bool
	// saysClock is set if the value may be the time of day that goes with a date.
	saysClock bool
	// saysDate is set if the name speaks of a day, and not of a time of day.
	saysDate bool
	// subject is the name without its words for time: "start" for StartDate and for start_time.
	subject string
	// asParent is added to the rank of the fields of an object that has this name.
	asParent rank
	// hidesChildren is set if no field inside can be the event's time.
	hidesChildren bool
}

// readName works out what a key says.
func readName(key string) *name {
	n := &name{key: strings.Clone(key), rank: rankUnknown}
	parts := words(n.key)
	var all, last sense
	for i, word := range parts {
		last = senseOf(word)
		if len(word) <= 2 && last&ofTime != 0 && word != "ts" && word != "dt" && i < len(parts)-1 {
			last = ofUnknown // The "on" of on_call, the "t" of t_shirt.
		}
		if i > 0 && parts[i-1] == "not" {
			last = ofExcluded // A certificate's notBefore and notAfter.
		}
		if word == "since" && slices.Contains(parts[i:], "epoch") {
			last = ofNotation
		}
		if last&(ofTime|ofNotation) == 0 {
			n.subject += word
		}
		all |= last
	}
	n.hidesChildren = all&ofExcluded != 0
	switch {
	case all&(ofThing|ofUnrelated|ofLater) != 0:
		n.asParent = -15
	case all&ofHappening != 0:
		n.asParent = 3
	}
	if n.hidesChildren || last&ofIdentity != 0 {
		n.rank = rankNever
		return n
	}
	n.rank = rankOf(all, parts)
	// Alone, or as the last word, "created" and "first_seen" say as much as "created_at".
	isVerb := last&(ofCreation|ofStart|ofArrival|ofLater|ofHappening) != 0 && isTimeWithoutSaying(parts[len(parts)-1])
	n.saysTime = (all&ofTime != 0 || isVerb) && all&ofQuantity == 0
	n.saysClock = all&ofClock != 0 && all&ofQuantity == 0
	n.saysDate = all&ofTime == ofDate
	if !n.saysTime {
		n.rank = min(n.rank, rankUnknown)
	}
	if all == ofUnknown && strings.HasSuffix(parts[len(parts)-1], "ed") {
		n.rank = rankTime // A date under "placed" is as good as one under "paid_at".
	}
	place := slices.Index(usualNames, key)
	if place < 0 {
		place = slices.Index(usualNames, strings.Join(parts, ""))
	}
	if place >= 0 {
		n.rank = rankUsual - rank(place)
	}
	return n
}

// isTimeWithoutSaying reports whether a word that tells of an event stands for its time, as a participle does.
func isTimeWithoutSaying(word string) bool {
	return strings.HasSuffix(word, "ed") || slices.Contains([]string{"start", "begin", "end", "seen", "rt", "creation", "ctime", "mtime"}, word)
}

func rankOf(all sense, parts []string) rank {
	// Among several times of one kind, that of the event itself comes first, and that of a thing in it last.
	var nuance rank
	if slices.Contains(parts, "event") {
		nuance += 2
	}
	if all&ofUnknown != 0 {
		nuance--
	}
	switch {
	case all&ofUnrelated != 0, all&ofThing != 0 && all&(ofCreation|ofLater|ofArrival) != 0:
		return rankUnrelated + nuance
	case all&ofLater != 0:
		return rankLater + nuance
	case all&ofStart != 0 && all&ofThing == 0:
		return rankStart + nuance
	case all&ofArrival != 0 && slices.Contains(parts, "request"):
		return rankStart // For a server, that is the event.
	case all&ofArrival != 0:
		return rankArrival + nuance
	case all&ofThing != 0 && all&ofHappening == 0:
		return rankTime - 2
	case all&ofCreation != 0 && !slices.Contains(parts, "event"): // An event is created when it happens.
		return rankCreation + nuance
	case all&ofHappening != 0:
		return rankHappening + nuance
	case slices.Equal(parts, []string{"epoch"}):
		return rankBare - 1 // It is also the word for a generation of a table or a cluster.
	case all != 0 && all&^(ofTime|ofNotation) == 0:
		return rankBare
	}
	return rankTime
}

// SaysTime reports whether a key says that its value is a time, so that a number there may be an epoch.
func SaysTime(key string) bool {
	if n := readName(key); !n.hidesChildren {
		return n.saysTime
	}
	// An expiry is a time too, though never the event's.
	return slices.ContainsFunc(words(key), func(word string) bool {
		return senseOf(word)&ofTime != 0 || word == "exp" || word == "nbf" || strings.HasPrefix(word, "expir")
	})
}
