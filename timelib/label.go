package timelib

import (
	"bytes"
	"strings"
)

// A label is what the key or word before a number says that it is.
type label uint8

const (
	noLabel    label = iota
	timeLabel        // ts=, "created_at":, EdgeStartTimestamp
	otherLabel       // order_id=, size:, version
	thingLabel       // order, user: an id if it is the last word, but not in order_placed
)

const (
	maxLabelGapBytes  = 6 // enough for `\" : \"`
	maxLabelWords     = 4
	maxLabelWordBytes = 24
)

// labelBefore classifies the key that leads up to i, never as thingLabel. The
// last of its words that means something decides: time_id is an id, and
// order_time a time.
func labelBefore(text string, i int) label {
	end := skipLabelGap(text, i)
	isLast := true
	for range maxLabelWords {
		start := labelWordStart(text, end)
		if start == end {
			break
		}
		var buffer [maxLabelWordBytes]byte
		word := lowerInto(buffer[:], text[start:end])
		switch l := classify(word); {
		case l == timeLabel, l == otherLabel:
			return l
		case l == thingLabel && isLast:
			return otherLabel
		}
		isLast = isLast && isFiller(word)
		switch before := byteAt(text, start-1); {
		case before == '_' || before == '.' || before == '-':
			end = start - 1
		case before == ' ' && isFiller(word):
			end = skipLabelGap(text, start)
		default:
			end = start
		}
	}
	return noLabel
}

func skipLabelGap(text string, i int) int {
	for range maxLabelGapBytes {
		switch byteAt(text, i-1) {
		case ' ', '=', ':', '"', '\'', '\\', '(', '[', '>', '#':
			i--
		default:
			return i
		}
	}
	return i
}

// followsWord reports whether the last word of the label before i is word, in any case.
func followsWord(text string, i int, word string) bool {
	end := skipLabelGap(text, i)
	return strings.EqualFold(text[labelWordStart(text, end):end], word)
}

// labelWordStart finds the start of the word that ends at end. A capital opens
// a word, as in camelCase, and a run of capitals is one.
func labelWordStart(text string, end int) int {
	start, limit := end, end-maxLabelWordBytes
	if isUpper(byteAt(text, end-1)) {
		for start > limit && isUpper(byteAt(text, start-1)) {
			start--
		}
		return start
	}
	for start > limit && isLower(byteAt(text, start-1)) {
		start--
	}
	if start > limit && isUpper(byteAt(text, start-1)) {
		start--
	}
	return start
}

func isFiller(word []byte) bool {
	return string(word) == "is" || string(word) == "was" || string(word) == "of"
}

func classify(word []byte) label {
	switch string(word) {
	case "ts", "t", "time", "timestamp", "at", "date", "datetime", "dt", "epoch", "when", "since", "until", "now", "clock",
		"created", "updated", "modified", "started", "ended", "start", "end", "expires", "expiry",
		"exp", "iat", "nbf", "rt", "audit", "unix", "millis":
		return timeLabel
	case "ids", "serial", "sn", "seq", "sequence", "number", "num", "no", "nr", "ref", "reference", "code",
		"inode", "ino", "offset", "lsn", "address", "addr", "seed", "nonce",
		"hash", "crc", "checksum", "ean", "upc", "isbn", "sku", "imei", "pin",
		"len", "length", "total", "limit", "quota", "capacity", "mem", "rss", "heap",
		"amount", "balance", "duration", "elapsed", "latency", "timeout", "uptime", "runtime", "took",
		"phone", "telephone", "tel", "fax", "mobile", "msisdn", "caller", "dial", "dialled", "dialed",
		"version", "ver", "v", "rev", "revision", "firmware":
		return otherLabel
	case "user", "job", "task", "item", "product", "member", "device", "trace", "span", "order", "invoice",
		"account", "acct", "customer", "ticket", "tracking", "session", "transaction", "txn", "key", "token",
		"card", "block", "sector", "handle", "call", "build", "release", "free", "used",
		"thread", "channel", "cookie", "spi", "ssrc", "ack", "cksum", "pos", "position", "iteration",
		"rows", "lines", "packets", "sum", "price":
		return thingLabel
	case "paid", "valid", "invalid":
		return noLabel
	}
	endsIn := func(suffix string) bool { return string(word[max(len(word)-len(suffix), 0):]) == suffix }
	switch {
	case endsIn("id"), endsIn("size"), endsIn("bytes"), endsIn("count"), endsIn("memory"):
		return otherLabel
	case endsIn("time"), endsIn("stamp"), bytes.HasPrefix(word, []byte("time")):
		return timeLabel
	}
	return noLabel
}
