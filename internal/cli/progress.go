package cli

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/restamp/restamp/internal/input"
	"github.com/restamp/restamp/internal/stream"
	"github.com/restamp/restamp/internal/termtext"
)

const (
	// longRun is when a run starts to show its progress.
	longRun        = 500 * time.Millisecond
	redrawEvery    = 100 * time.Millisecond
	brailleSpinner = 14
	eraseToEnd     = "\x1b[K"
)

// progress shows how far a long run has come. Off a terminal it does nothing.
//
// While it is in use it stands in for standard error, so that a message first erases the bar.
type progress struct {
	app      *app
	terminal io.Writer // nil if standard error is not one
	started  time.Time
	total    int64                    // bytes of input, or -1 for a pipe
	bar      *progressbar.ProgressBar // nil if there is no room for one

	mu      sync.Mutex
	drawn   time.Time
	showing bool
}

func (a *app) startProgress(sources []input.Source, toFile bool) *progress {
	p := &progress{app: a, started: time.Now()}
	if !termtext.IsTerminal(a.stderr) {
		return p
	}
	p.terminal, p.total = a.stderr, totalSize(sources)
	// Events on the same screen would break the bar up, as would those that `tail -f | restamp | grep` prints.
	screenIsFree := toFile || !termtext.IsTerminal(a.stdout) && (p.total >= 0 || !isPipe(a.stdout))
	if screenIsFree && os.Getenv("TERM") != "dumb" {
		p.bar = progressbar.NewOptions64(p.total,
			progressbar.OptionSetWriter(io.Discard), // update draws it, so that it never lands in the middle of a message
			progressbar.OptionSetRenderBlankState(true), progressbar.OptionSetWidth(20), progressbar.OptionShowBytes(true),
			progressbar.OptionSpinnerType(brailleSpinner), progressbar.OptionSetSpinnerChangeInterval(0),
		)
		a.stderr = p
	}
	return p
}

func totalSize(sources []input.Source) (total int64) {
	for _, source := range sources {
		size, known := source.Size()
		if !known {
			return -1
		}
		total += size
	}
	return total
}

func isPipe(w io.Writer) bool {
	f, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := f.Stat()
	return err == nil && info.Mode()&fs.ModeNamedPipe != 0
}

func (p *progress) update(s stream.Stats) {
	if p.bar == nil || time.Since(p.started) < longRun {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.drawn) < redrawEvery {
		return
	}
	description := counted(s.Read, "event")
	if s.Rejected > 0 {
		description += ", " + grouped(s.Rejected) + " rejected"
	}
	p.bar.Describe(description)
	if p.total > 0 {
		s.Bytes = min(s.Bytes, p.total-1) // a file may grow, and a full bar is not drawn
	}
	_ = p.bar.Set64(s.Bytes) // it can fail only to write
	fmt.Fprint(p.terminal, termtext.Shorten(p.bar.String(), termtext.Width(p.terminal)-1), eraseToEnd)
	p.drawn, p.showing = time.Now(), true
}

func (p *progress) erase() {
	if p.showing {
		fmt.Fprint(p.terminal, "\r", eraseToEnd)
		p.showing = false
	}
}

// Write prints a message where the bar was. The next update draws the bar below it.
func (p *progress) Write(message []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	return p.terminal.Write(message)
}

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
}

// summarise closes a long run on a terminal.
func (p *progress) summarise(s stream.Stats) {
	took := time.Since(p.started)
	if p.terminal == nil || took < longRun {
		return
	}
	summary := fmt.Sprintf("%s read, %s written", counted(s.Read, "event"), grouped(s.Written+s.Emitted))
	if s.Emitted > 0 {
		summary += fmt.Sprintf(" (%s of them emitted)", grouped(s.Emitted))
	}
	if s.Dropped > 0 {
		summary += fmt.Sprintf(", %s dropped", grouped(s.Dropped))
	}
	if s.Rejected > 0 {
		summary += fmt.Sprintf(", %s rejected", grouped(s.Rejected))
	}
	p.app.say("%s in %v", summary, took.Round(100*time.Millisecond))
}
