package cli

import (
	"fmt"

	"github.com/restamp/restamp/internal/diag/termtext"
	"github.com/restamp/restamp/internal/stream"
)

// shownFailures is how many failed events, and how many unconverted values, are described on standard error.
const shownFailures = 10

// failureLog describes failures.
type failureLog struct {
	app                 *app
	events, unconverted int
}

func (l *failureLog) report(f stream.Failure) error {
	count := &l.events
	if f.Unconverted {
		count = &l.unconverted
	}
	*count++
	if *count <= shownFailures {
		l.app.printFailure(f)
	}
	return nil
}

func (a *app) printFailure(f stream.Failure) {
	a.printError(fmt.Sprintf("%s:%d: ", f.File, f.Line), f.Err)
}

// summarise counts each kind of failure that there was.
func (l *failureLog) summarise(s stream.Stats, rejectsPath string) {
	if s.Rejected > 0 {
		where := ""
		if rejectsPath != "" {
			where = "; replay with --format rejects " + rejectsPath
		}
		l.app.say("%s of %s rejected%s%s", termtext.Number(s.Rejected), termtext.Count(s.Read, "event"), onlySomeShown(l.events), where)
	}
	if s.Kept > 0 {
		l.app.say("%s of %s failed and passed on unchanged%s", termtext.Number(s.Kept), termtext.Count(s.Read, "event"), onlySomeShown(l.events))
	}
	if s.Unconverted > 0 {
		l.app.say("%s not converted, and left unchanged%s", termtext.Count(s.Unconverted, "value"), onlySomeShown(l.unconverted))
	}
}

func onlySomeShown(failures int) string {
	if failures <= shownFailures {
		return ""
	}
	return fmt.Sprintf(" (the first %d are shown)", shownFailures)
}
