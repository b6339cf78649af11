package eventtime

import (
	"slices"
	"strings"
	"unicode"
)

// A sense is a set of meanings that the words of a name have.
type sense uint16

const (
	ofDate sense = 1 << iota
	ofClock
	ofNotation // says only how a time is written
	ofHappening
	ofCreation
	ofStart
	ofArrival
	ofLater
	ofUnrelated
	ofThing    // something that an event mentions, and that has times of its own
	ofQuantity // makes a number a measure
	ofIdentity // makes the value a label, if it is the last word
	ofExcluded
	ofUnknown

	ofTime = ofDate | ofClock
)

// vocabulary gives the words of each sense. A * stands for any ending.
var vocabulary = map[sense]string{
	ofDate: "date dates day datum fecha dia tarih дата 日期 日付 on",
	ofClock: "time timestamp tstamp stamp ts t tm dt dttm datetime at when epoch instant clock hour " +
		"zeit uhrzeit zeitstempel zeitpunkt heure horodatage hora ora orario tijd tijdstip tid czas godzina saat время 时间 時間 時刻 日時",
	ofNotation: "utc gmt local iso rfc unix posix ms msec milli* us usec micro* ns nano* s sec secs second seconds " +
		"str string text raw value long int formatted derived readable in of the real system",
	ofHappening: "event evt occur* happen* log logged record recorded activity action audit detect* generat* observ* trigger* " +
		"publish* emit* raised fired alert incident request message msg transaction measur* sampl*",
	ofCreation: "creat* ctime erstell*",
	ofStart:    "start* begin* began first opened sent issued rt",
	ofArrival:  "receiv* receipt recv rcvd arriv* report* seen server backend",
	ofLater: "ingest* insert* index* collect* processed processing upload* import* export* sync* stored saved written persist* analy* fetch* forward* enqueue* " +
		"updat* mod modif* mtime chang* edit* end ended ending finish* stop* clos* resol* complet* acknowledg* last latest recent",
	ofUnrelated: "boot* install* compil* build built passw* pwd regist* enrol* join* signup hire* prev* preced* prior old next schedul* planned releas* since",
	ofThing:     "user account actor owner customer member device host agent asset machine endpoint file process parent image session policy rule",
	ofQuantity:  "duration elapsed taken took spent latency timeout up total cpu wait response offset zone count size bytes interval delta diff",
	ofIdentity:  "id ids uid uuid guid key number num no nr serial seq sequence code hash phone account konto iban",
	ofExcluded: "expir* exp ttl deadline due until valid validity nbf notafter notbefore renew* retention ablauf* " +
		"birth* dob born bday geburt* naissance nacimiento nascita nascimento geboorte* version cert certs certificate* x509",
}

type stem struct {
	prefix string
	sense  sense
}

var wordSenses, stems = func() (words map[string]sense, stems []stem) {
	words = map[string]sense{}
	for s, list := range vocabulary {
		for word := range strings.FieldsSeq(list) {
			if prefix, open := strings.CutSuffix(word, "*"); open {
				stems = append(stems, stem{prefix, s})
			} else {
				words[word] |= s
			}
		}
	}
	return words, stems
}()

func senseOf(word string) sense {
	s := wordSenses[word]
	for _, st := range stems {
		if strings.HasPrefix(word, st.prefix) {
			s |= st.sense
		}
	}
	if s == 0 {
		return ofUnknown
	}
	return s
}

// words splits a key at punctuation, digits and capitals, and gives the parts in lower case.
func words(key string) (parts []string) {
	for _, run := range strings.FieldsFunc(key, func(r rune) bool { return !unicode.IsLetter(r) }) {
		letters, start := []rune(run), 0
		for i := 1; i <= len(letters); i++ {
			if i == len(letters) || opensWord(letters, i) {
				parts = appendUnglued(parts, strings.ToLower(string(letters[start:i])))
				start = i
			}
		}
	}
	return parts
}

// opensWord is true for the T of eventTime and of UTCTime.
func opensWord(letters []rune, i int) bool {
	return unicode.IsUpper(letters[i]) && (unicode.IsLower(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1]))
}

// appendUnglued parts a word for time from what is written on to it, as in "expirydate" and "timegenerated".
func appendUnglued(parts []string, word string) []string {
	if wordSenses[word] != 0 || slices.Contains([]string{"update", "validate", "candidate", "mandate", "runtime", "lifetime", "downtime"}, word) {
		return append(parts, word)
	}
	for _, glued := range []string{"timestamp", "datetime", "time", "date", "datum", "zeit", "时间", "時間", "日期", "日時"} {
		if rest, found := strings.CutSuffix(word, glued); found {
			return append(appendUnglued(parts, rest), glued)
		}
		if rest, found := strings.CutPrefix(word, glued); found {
			return appendUnglued(append(parts, glued), rest)
		}
	}
	for _, glued := range []string{"last", "first"} {
		if rest, found := strings.CutPrefix(word, glued); found {
			return appendUnglued(append(parts, glued), rest)
		}
	}
	for _, glued := range []string{"at", "utc"} {
		if rest, found := strings.CutSuffix(word, glued); found && (strings.HasSuffix(rest, "ed") || strings.HasSuffix(rest, "time")) {
			return append(appendUnglued(parts, rest), glued)
		}
	}
	if rest, found := strings.CutPrefix(word, "of"); found && senseOf(rest) != ofUnknown {
		return append(parts, rest)
	}
	return append(parts, word)
}
