package parse

import "strings"

type tag struct{ app, pid string }

func (t tag) found() bool { return t != tag{} }

func isTagByte(c byte) bool {
	return c > ' ' && c != ':' && c != '[' && c != '=' && c != ',' && c != '"' && c != '|' && c != '{' && c != '<' && c != '%'
}

// cutTag reads `app:`, `app[pid]:` or `app[pid]`. If both a pid and a colon follow, there may be
// a space before the pid, and the name may be several words with capitals, as on macOS.
func cutTag(text string) (t tag, rest string) {
	const mostWords = 4
	end := span(text, isTagByte)
	if byteAt(text, end) == ':' {
		app, rest := text[:end], text[end+1:]
		// With no space after the colon it may be a time, an address, a path or a URL.
		isApart := rest == "" || isSpace(rest[0]) || strings.IndexByte(`/\:`, rest[0]) < 0 && !isDigit(rest[0]) && !isHexPair(app)
		if !isApart || isNumber(app) || opensSecurityEvent(text) {
			return tag{}, text
		}
		return tag{app: app}, skipSpace(rest)
	}
	words := 1
	for ; byteAt(text, end) == ' ' && words < mostWords; words++ {
		end += 1 + span(text[end+1:], isTagByte)
	}
	if byteAt(text, end) != '[' {
		return tag{}, text
	}
	pidEnd := end + 1 + span(text[end+1:], func(c byte) bool { return c > ' ' && c != ']' })
	if byteAt(text, pidEnd) != ']' {
		return tag{}, text
	}
	t = tag{app: strings.TrimRight(text[:end], " "), pid: text[end+1 : pidEnd]}
	rest, hasColon := strings.CutPrefix(text[pidEnd+1:], ":")
	isJoined := words == 1 && end > 0
	if isJoined && (hasColon || isNumber(t.pid)) || hasColon && isNumber(t.pid) && isTitle(t.app) {
		return t, skipSpace(rest)
	}
	return tag{}, text
}

// isTitle reports whether a name is one word, or several of which each has a capital.
func isTitle(name string) bool {
	for word := range strings.SplitSeq(name, " ") {
		if word != name && word == strings.ToLower(word) {
			return false
		}
	}
	return true
}

// isHexPair reports whether text could open a MAC address.
func isHexPair(text string) bool {
	_, ok := hexCode("x"+text[:min(len(text), 2)], 2)
	return ok && len(text) == 2
}

// ciscoID returns the FACILITY-5-MNEMONIC of a message that opens with one.
func ciscoID(message string) string {
	if byteAt(message, 0) != '%' {
		return ""
	}
	id := message[1 : 1+span(message[1:], func(c byte) bool { return isAlnum(c) || c == '_' || c == '-' })]
	for i := 1; i+3 < len(id); i++ {
		if id[i] == '-' && isDigit(id[i+1]) && id[i+2] == '-' {
			return id
		}
	}
	return ""
}
