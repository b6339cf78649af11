package timelib

import "time"

// Level is the finest part of a partition path.
type Level uint8

// The levels.
const (
	Day Level = iota
	Hour
)

// AppendPartition appends a path such as 2024/04/23 or 2024/04/23/14, in UTC.
func AppendPartition(dst []byte, t time.Time, l Level) []byte {
	return appendPath(dst, t, l, func(dst []byte, _ pathPart, _ int) []byte { return dst })
}

// AppendHivePartition appends a path such as year=2024/month=04/day=23, in UTC.
func AppendHivePartition(dst []byte, t time.Time, l Level) []byte {
	return appendPath(dst, t, l, func(dst []byte, part pathPart, _ int) []byte {
		return append(dst, part.key...)
	})
}

// AppendS3Partition appends a path such as hjhg-2024/aj-04/ai-23, in UTC. The
// prefixes count down, so that a sorted listing starts with the newest: they
// are the digits of 10000−year, 13−month, 31−day and 23−hour as letters a–j.
func AppendS3Partition(dst []byte, t time.Time, l Level) []byte {
	return appendPath(dst, t, l, func(dst []byte, part pathPart, value int) []byte {
		start := len(dst)
		dst = appendPadded(dst, max(part.countDownFrom-value, 0), part.digits)
		for i := start; i < len(dst); i++ {
			dst[i] += 'a' - '0'
		}
		return append(dst, '-')
	})
}

type pathPart struct {
	key           string
	digits        int
	countDownFrom int
}

var pathParts = [...]pathPart{{"year=", 4, 10000}, {"month=", 2, 13}, {"day=", 2, 31}, {"hour=", 2, 23}}

func appendPath(dst []byte, t time.Time, l Level, appendPrefix func(dst []byte, part pathPart, value int) []byte) []byte {
	t = t.UTC()
	year, month, day := t.Date()
	values := []int{year, int(month), day, t.Hour()}
	if l == Day {
		values = values[:3]
	}
	for i, value := range values {
		if i > 0 {
			dst = append(dst, '/')
		}
		dst = appendPadded(appendPrefix(dst, pathParts[i], value), value, pathParts[i].digits)
	}
	return dst
}
