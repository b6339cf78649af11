package cli

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/restamp/restamp/internal/diag/termtext"
	"github.com/restamp/restamp/internal/stream"
	"github.com/restamp/restamp/internal/stream/input"
)

// longRun is when a run starts to show its progress.
const longRun = 500 * time.Millisecond

// progress shows how far a long run has come. Off a terminal it does nothing.
//
// While it has a bar it stands in for standard error, so that a message first clears that.
type progress struct {
	app      *app
	terminal io.Writer // nil if standard error is not one
	started  time.Time

	mu  sync.Mutex               // keeps the bar out of the middle of a message
	bar *progressbar.ProgressBar // nil if there is no room for one
}

func (a *app) startProgress(sources []input.Source, toFile bool) *progress {
	p := &progress{app: a, started: time.Now()}
	if !termtext.IsTerminal(a.stderr) {
		return p
	}
	p.terminal = a.stderr
	total := totalSize(sources)
	// Events on the same screen would break the bar up, as would those that `tail -f | restamp | grep` prints.
	screenIsFree := toFile || !termtext.IsTerminal(a.stdout) && (total >= 0 || !isPipe(a.stdout))
	if screenIsFree && os.Getenv("TERM") != "dumb" {
		const braille = 14
		p.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(p.terminal), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionUseANSICodes(true),
			progressbar.OptionFullWidth(), progressbar.OptionShowBytes(true), progressbar.OptionClearOnFinish(),
			progressbar.OptionSpinnerType(braille), progressbar.OptionSetSpinnerChangeInterval(0),
		)
		a.stderr = p
	}
	return p
}

// totalSize returns -1 if some source is a pipe.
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

func (p *progress) update(s stream.Stats, offset int64) {
	if p.bar == nil || time.Since(p.started) < longRun {
		return
	}
	description := termtext.Count(s.Read, "event")
	if s.Rejected > 0 {
		description += ", " + termtext.Number(s.Rejected) + " rejected"
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.bar.Describe(description)
	_ = p.bar.Set64(offset) // it fails only to write, or if a file has grown
}

// Write prints a message where the bar was. The next update draws the bar below it.
func (p *progress) Write(message []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = p.bar.Clear() // the message would fail too
	return p.terminal.Write(message)
}

func (p *progress) stop() {
	if p.bar != nil {
		_, _ = p.Write(nil)
	}
}

// summarise closes a long run on a terminal.
func (p *progress) summarise(s stream.Stats) {
	took := time.Since(p.started)
	if p.terminal == nil || took < longRun {
		return
	}
	summary := fmt.Sprintf("%s read, %s written", termtext.Count(s.Read, "event"), termtext.Number(s.Written+s.Emitted))
	if s.Emitted > 0 {
		summary += fmt.Sprintf(" (%s of them emitted)", termtext.Number(s.Emitted))
	}
	if s.Dropped > 0 {
		summary += fmt.Sprintf(", %s dropped", termtext.Number(s.Dropped))
	}
	if s.Rejected > 0 {
		summary += fmt.Sprintf(", %s rejected", termtext.Number(s.Rejected))
	}
	p.app.say("%s in %v", summary, took.Round(100*time.Millisecond))
}
