package parse

import (
	"net/netip"
	"strings"

	"github.com/restamp/restamp/timelib"
)

// RFC 3164 describes `TIME HOST TAG: MESSAGE`, and requires none of it. So each part is
// taken only if it has the shape of one, and whatever is not taken stays in the message.

// readTraditional reads what follows the priority, if there is one.
func (s *Syslog) readTraditional(text string, times TimeReader) bool {
	if rest, ok := s.cutTime(text, times); ok {
		// rsyslog can write RFC 5424 without its priority and version.
		if !isDigit(text[0]) || !s.readStructured(rest, false) {
			s.readAfterTime(rest, times)
		}
		return true
	}
	if s.readLabelled(text, times) {
		return true
	}
	if s.facility == "" {
		return false
	}
	if rest, ok := s.cutTime(strings.TrimPrefix(text, "["), times); ok {
		s.readAfterTime(strings.TrimPrefix(rest, "]"), times)
		return true
	}
	word, afterWord := cutWord(text)
	if isHost(word) {
		if rest, ok := s.cutTime(afterWord, times); ok {
			s.host = word
			s.readAfterTime(rest, times)
			return true
		}
		// With no time before it, only a tag shows that a word is a host and not the start of the message.
		afterWord, _ = cutColon(afterWord)
		if tag, _ := cutTag(afterWord); tag.found() || ciscoID(afterWord) != "" {
			s.host, text = word, afterWord
		}
	}
	s.readTagged(text)
	if strings.Contains(word, "=") && !opensSecurityEvent(word) { // a firewall's fields, with the time among them
		s.Time, s.TimeErr = times(timelib.Find, text)
		s.HasTime = s.TimeErr == nil
	}
	return true
}

// readLabelled reads Cisco's header, whose labels each end in a colon: counters, the host, a
// card or task, and the time or the uptime. `412: gw1: *Mar  5 10:20:30.250: %SYS-5-CONFIG_I: saved`
func (s *Syslog) readLabelled(text string, times TimeReader) bool {
	const mostLabels = 5
	var host, task string
	isSyslog := s.facility != ""
	for range mostLabels {
		if ciscoID(text) != "" {
			s.host, s.app = host, task
			s.readTagged(text)
			return true
		}
		label, rest, ok := cutLabel(text)
		switch {
		case !ok:
			return false
		case isUptime(label):
			isSyslog = isSyslog || isNumber(label)
		case strings.HasPrefix(label, "*"):
			task = label[1:]
		case host == "" && !strings.Contains(label, "/"):
			host = label
		}
		text = rest
		timed := *s
		if rest, ok := timed.cutTime(text, times); ok {
			timed.host, timed.app = host, task
			timed.readAfterLabels(rest, times)
			if !isSyslog && timed.id == "" {
				return false
			}
			// `<13>backup: 2024-03-05 10:20:30 done` has a tag, and a time in its message.
			if timed.id == "" && isHost(host) && text[0] != '*' && !strings.HasPrefix(rest, ":") && timed.pid == "" {
				s.Time, s.HasTime, s.TimeErr = timed.Time, timed.HasTime, timed.TimeErr
				s.app, s.message = host, text
				return true
			}
			*s = timed
			return true
		}
	}
	return false
}

// cutLabel reads `label:`, where the label may be empty.
func cutLabel(text string) (label, rest string, ok bool) {
	word, rest := cutWord(text)
	if label, ok := strings.CutSuffix(word, ":"); ok && (isUptime(label) || isAddress(label)) {
		return label, rest, true
	}
	if n := span(rest, isDigit); isNumber(word) && n > 0 && strings.HasPrefix(rest[n:], ": ") {
		return word, rest, true // an uptime in days and hours: `1 2:`
	}
	if isHost(word) && (strings.HasPrefix(rest, "RP/") || strings.HasPrefix(rest, "LC/")) {
		return word, rest, true // IOS XR has no colon between the host and the card
	}
	n := span(text, func(c byte) bool { return isHostByte(c) && c != ':' || c == '*' })
	if byteAt(text, n) != ':' || opensSecurityEvent(text) {
		return "", "", false
	}
	return text[:n], skipSpace(text[n+1:]), true
}

// isUptime reports whether a label is a counter, or a time since boot such as 00:01:02 or 1w2d.
func isUptime(label string) bool {
	isPart := func(c byte) bool { return isDigit(c) || strings.IndexByte(":ywdh", c) >= 0 }
	return label == "" || isDigit(label[0]) && span(label, isPart) == len(label)
}

// readAfterLabels passes over a zone that the device's owner has made up a name for.
func (s *Syslog) readAfterLabels(text string, times TimeReader) {
	if n := span(text, isLetter); byteAt(text, n) == ':' && ciscoID(skipSpace(text[n+1:])) != "" {
		text = text[n:]
	}
	s.readAfterTime(text, times)
}

// readAfterTime reads the host, and all that follows it.
func (s *Syslog) readAfterTime(text string, times TimeReader) {
	text, endsHeader := cutColon(strings.TrimPrefix(text, ","))
	text = s.cutLevel(skipSpace(text), true)
	text, isForwarded := strings.CutPrefix(text, "Message forwarded from ") // AIX
	word, rest := cutWord(text)
	next, _ := cutTag(rest)
	if !next.found() && !endsHeader {
		second := *s // a relay puts its own time first
		if after, ok := second.cutTime(text, times); ok {
			text, endsHeader = cutColon(after)
			word, rest = cutWord(text)
			next, _ = cutTag(rest)
		}
	}
	name, hasColon := strings.CutSuffix(word, ":")
	first, fields, hasComma := strings.Cut(word, ",")
	switch {
	case s.host != "":
	case hasComma && isAddress(first) && keyLength(fields) > 0:
		s.host, text = first, text[len(first)+1:]
	case isAddress(word), !hasColon && !endsHeader && isHost(word):
		s.host, text = word, rest
	case !hasColon && next.found() && !strings.ContainsAny(word, "=[:") && !opensSecurityEvent(word):
		s.host, text = word, rest
	case hasColon && isHost(name) && !opensSecurityEvent(word) && (isForwarded || isAddress(name) || next.pid != "" || ciscoID(rest) != ""):
		s.host, text = name, rest
	}
	text, _ = cutColon(text)
	if word, rest := cutWord(text); s.host != "" && isAddress(word) { // Infoblox follows the name with the address
		if next, _ := cutTag(rest); next.pid != "" {
			text = rest
		}
	}
	s.readTagged(s.cutLevel(text, false))
}

func cutColon(text string) (rest string, found bool) {
	if byteAt(text, 0) != ':' || byteAt(text, 1) == ':' {
		return text, false
	}
	return skipSpace(text[1:]), true
}

// readTagged reads the tag, if there is one, and the message.
func (s *Syslog) readTagged(text string) {
	if tag, rest := cutTag(text); tag.found() {
		s.app, s.pid, text = tag.app, tag.pid, rest
	} else if word, rest := cutWord(text); s.host != "" && isIdentifier(word) && isDigit(byteAt(rest, 0)) {
		s.app, text = word, rest
	}
	s.id, s.message = ciscoID(text), text
	const longestHeader = 96
	if i := strings.Index(text[:min(len(text), longestHeader)], ": %"); i >= 0 && s.id == "" { // a relay has kept Cisco's own header
		s.id = ciscoID(text[i+len(": "):])
	}
}

// isIdentifier reports whether a word is a name such as AUTH_Failed_Attempts. That is no word of
// prose, so before a serial number it is a tag even with no colon.
func isIdentifier(word string) bool {
	isPart := func(c byte) bool { return isAlnum(c) || c == '_' }
	return isLetter(byteAt(word, 0)) && span(word, isPart) == len(word) && strings.Contains(word, "_")
}

func isHostByte(c byte) bool {
	return isAlnum(c) || c >= 0x80 || c == '.' || c == '-' || c == '_' || c == '/' || c == '@' || c == ':'
}

func isHost(word string) bool {
	return word != "" && span(word, isHostByte) == len(word) && (!strings.Contains(word, ":") || isAddress(word))
}

func isAddress(word string) bool {
	mayBeV4 := isDigit(byteAt(word, 0)) && isDigit(word[len(word)-1])
	if !mayBeV4 && strings.Count(word, ":") < 2 {
		return false // spares the error that a failure allocates
	}
	_, err := netip.ParseAddr(word)
	return err == nil
}
