package timeline

import "time"

// A clock writes times in UTC. Most are in the minute of the one before.
type clock struct {
	minute int64  // since 1970
	prefix []byte // that minute, up to its last colon
}

func (c *clock) appendSeconds(dst []byte, t time.Time) []byte {
	seconds := t.Unix()
	second := (seconds%60 + 60) % 60
	if minute := (seconds - second) / 60; minute != c.minute || c.prefix == nil {
		c.minute, c.prefix = minute, t.UTC().AppendFormat(c.prefix[:0], "2006-01-02T15:04:")
	}
	return append(append(dst, c.prefix...), '0'+byte(second/10), '0'+byte(second%10))
}

// appendExact is RFC 3339 with as many fraction digits as the time needs.
func (c *clock) appendExact(dst []byte, t time.Time) []byte {
	dst = c.appendSeconds(dst, t)
	if nanos := uint32(t.Nanosecond()); nanos != 0 {
		dst = append(dst, '.')
		for ; nanos != 0; nanos = nanos % 1e8 * 10 {
			dst = append(dst, '0'+byte(nanos/1e8))
		}
	}
	return append(dst, 'Z')
}

// appendMillis is RFC 3339 with three fraction digits.
func (c *clock) appendMillis(dst []byte, t time.Time) []byte {
	millis := t.Nanosecond() / 1e6
	return append(c.appendSeconds(dst, t), '.', '0'+byte(millis/100), '0'+byte(millis/10%10), '0'+byte(millis%10), 'Z')
}
