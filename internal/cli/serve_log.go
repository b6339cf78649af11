package cli

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/restamp/restamp/internal/stream"
)

// shownNotices is how many different notices about its input a server gives in its life.
const shownNotices = 10

// serveLog writes a server's messages, and bounds them so that clients cannot flood the log.
type serveLog struct {
	app *app

	mu       sync.Mutex
	notices  []string
	minute   time.Time // when the current one began
	failures int       // in that minute
}

func (l *serveLog) failure(f stream.Failure) {
	l.limited(func() { l.app.printFailure(f) })
}

// Write takes one message from a log.Logger.
func (l *serveLog) Write(message []byte) (int, error) {
	l.limited(func() { l.app.say("%s", strings.TrimSpace(string(message))) })
	return len(message), nil
}

func (l *serveLog) limited(describe func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now := time.Now(); now.Sub(l.minute) >= time.Minute {
		l.minute, l.failures = now, 0
	}
	l.failures++
	switch {
	case l.failures <= shownFailures:
		describe()
	case l.failures == shownFailures+1:
		l.app.say("only %d failures a minute are shown; the replies list them, and /metrics counts them", shownFailures)
	}
}

func (l *serveLog) notice(notice error) {
	text := notice.Error()
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.notices) < shownNotices && !slices.Contains(l.notices, text) {
		l.notices = append(l.notices, text)
		l.app.note(notice)
	}
}
