package parse

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

var facilities = [...]string{
	"kern", "user", "mail", "daemon", "auth", "syslog", "lpr", "news", "uucp", "cron", "authpriv", "ftp",
	"ntp", "security", "console", "clock", "local0", "local1", "local2", "local3", "local4", "local5", "local6", "local7",
}

// cutLevel reads the priority in words that some daemons write to their files: `daemon.warn`,
// `<auth.info>`, or a severity alone. That could be the first word of the message, so it counts
// only before a tag, or in capitals where the host would be.
func (s *Syslog) cutLevel(text string, beforeHost bool) (rest string) {
	const longest = len("<authpriv.information>")
	word, rest := cutWord(text)
	if len(word) > longest {
		return text
	}
	name, facility := strings.TrimSuffix(strings.TrimPrefix(word, "<"), ">"), -1
	if beforeHost && s.facility == "" {
		name = strings.TrimSuffix(name, ":") // `Info: imap-login: …`
	}
	if dot := strings.IndexAny(name, ".:"); dot >= 0 {
		first, _, _ := strings.Cut(name[:dot], "|") // AIX has auth|security
		facility = slices.IndexFunc(facilities[:], func(known string) bool { return strings.EqualFold(known, first) })
		if facility < 0 {
			return text
		}
		name = name[dot+1:]
	}
	severity := severityNamed(name)
	if severity == "" {
		return text
	}
	switch next, _ := cutTag(rest); {
	case facility >= 0:
		s.facility = cmp.Or(s.facility, strconv.Itoa(facility))
	case beforeHost && (word == strings.ToUpper(word) || next.found() && s.facility == ""):
		s.host = cmp.Or(s.host, "-") // an application's own line, which has none
	case beforeHost || !next.found():
		return text
	}
	s.severity = cmp.Or(s.severity, severity)
	return rest
}

// severityNamed returns the usual name for a severity, or "" if the word is none.
func severityNamed(word string) string {
	for i, names := range severityNames {
		for _, name := range names {
			if len(name) == len(word) && strings.EqualFold(name, word) {
				return severities[i]
			}
		}
	}
	return ""
}

var severityNames = [len(severities)][]string{
	{"emerg", "emergency", "panic"}, {"alert"}, {"crit", "critical"}, {"err", "error"},
	{"warning", "warn"}, {"notice"}, {"info", "information"}, {"debug"},
}
