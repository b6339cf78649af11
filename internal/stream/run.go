package stream

import (
	"context"
	"errors"
	"io"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/restamp/restamp/internal/input"
	"github.com/restamp/restamp/internal/output"
)

// run is what the goroutines of one call to Run share.
type run struct {
	Config
	ctx context.Context // done when the run ends, for any reason
	dst *output.Destination

	queue   chan *job // from the feeder to the workers
	ordered chan *job // from the feeder to the writer, in input order
	written chan int  // from the writer to the feeder: the size of each job that it is done with

	firstTable input.Origin // the feeder's, until it closes ordered

	working atomic.Int64 // workers that have started and not left, and 1 for the run itself
	idle    chan struct{}
}

// Run passes every event of the sources through a Transform and writes the results to dst,
// which the caller then commits or aborts. It returns what it counted even with an error.
//
// If ctx is cancelled, Run returns at once. A read or an Apply that is under way ends in its
// own time, and nothing more is written or reported.
func Run(ctx context.Context, sources []input.Source, dst *output.Destination, c Config) (Stats, error) {
	if err := c.Input.Validate(); err != nil {
		return Stats{}, err
	}
	if c.Workers <= 0 {
		c.Workers = runtime.GOMAXPROCS(0)
	}
	c.Workers = min(c.Workers, maxWorkers)
	// Jobs beyond one for each worker keep them busy while the oldest is unfinished.
	inFlight := c.Workers + min(c.Workers, 8) + 2
	runCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := &run{
		Config: c, ctx: runCtx, dst: dst, idle: make(chan struct{}),
		queue: make(chan *job, inFlight), ordered: make(chan *job, inFlight), written: make(chan int, inFlight),
	}
	r.working.Store(1)
	go (&feeder{run: r}).feed(sources)

	w := writer{run: r, breaker: breaker{policy: c.OnError}}
	err := w.writeAll()
	if err == nil && w.stats.Read == 0 {
		dst.KeepHeader(r.firstTable)
	}
	cancel()
	r.leave()
	select {
	case <-r.idle:
	case <-ctx.Done():
	}
	return w.stats, err
}

const maxWorkers = 1024

// join counts a new worker, unless the run is over.
func (r *run) join() bool {
	for {
		if n := r.working.Load(); n == 0 || r.working.CompareAndSwap(n, n+1) {
			return n > 0
		}
	}
}

func (r *run) leave() {
	if r.working.Add(-1) == 0 {
		close(r.idle)
	}
}

// writer takes finished jobs in input order.
type writer struct {
	*run
	stats      Stats
	breaker    breaker
	strayBytes bool
}

func (w *writer) writeAll() error {
	for {
		j, err := w.next()
		if j == nil {
			return err
		}
		for j.partial {
			if err := w.write(j); err != nil {
				return err
			}
			j.clearResults()
			j.resume <- struct{}{}
			if err := w.await(j); err != nil {
				return err
			}
		}
		if err := w.write(j); err != nil {
			return err
		}
		if err := w.finish(j); err != nil {
			return err
		}
	}
}

// next returns the next job once it is ready, or nil after the last.
func (w *writer) next() (*job, error) {
	select {
	case j := <-w.ordered:
		if j == nil {
			return nil, context.Cause(w.ctx)
		}
		if err := w.await(j); err != nil {
			return nil, err
		}
		return j, nil
	case <-w.ctx.Done():
		return nil, context.Cause(w.ctx)
	}
}

func (w *writer) await(j *job) error {
	select {
	case <-j.ready:
	case <-w.ctx.Done():
	}
	// An event that failed because the run was cancelled is not to be reported.
	return context.Cause(w.ctx)
}

func (w *writer) finish(j *job) error {
	err := j.err
	w.stats.Bytes = max(w.stats.Bytes, j.offset)
	w.written <- j.size
	j.release()
	if w.Progress != nil {
		w.Progress(w.stats)
	}
	return err
}

// write reports a job's failures and writes its results, as far as any failure that ends the run.
func (w *writer) write(j *job) error {
	if j.strayBytes != "" && !w.strayBytes {
		w.strayBytes, j.notices = true, append(j.notices, j.strayBytes)
	}
	for ; len(j.notices) > 0 && w.Notice != nil; j.notices = j.notices[1:] {
		w.Notice(j.notices[0])
	}
	var end error
	for i := 0; i < len(j.notes) && end == nil; i++ {
		n := &j.notes[i]
		n.Event = w.stats.Read + n.stats.Read
		if end = w.report(n); end == nil && !n.Unconverted {
			if reason := w.breaker.trip(n, n.Event); reason != "" {
				end = &StopError{File: n.File, Line: n.Line, Reason: reason, Err: n.Err}
			}
		}
		if end != nil {
			j.batch.Rewind(n.mark)
			j.stats = n.stats
		}
	}
	if err := w.dst.Write(&j.batch); err != nil {
		return err
	}
	w.stats.add(j.stats)
	return end
}

func (w *writer) report(n *note) error {
	var rest *remainder
	if n.overflow {
		rest = &remainder{writer: w, more: true}
		n.Rest = rest
	}
	if n.overflow && n.Kept { // it is alone in its job, so this keeps the order
		if err := w.dst.WriteVerbatim(io.MultiReader(strings.NewReader(n.Input), rest)); err != nil {
			return err
		}
	}
	if w.Report != nil {
		if err := w.Report(n.Failure); err != nil {
			return err
		}
	}
	if rest == nil {
		return nil
	}
	_, err := io.Copy(io.Discard, rest)
	return err
}

// remainder reads the jobs that hold the rest of an event that is too large.
type remainder struct {
	writer *writer
	job    *job
	unread []byte
	more   bool
	err    error
}

func (r *remainder) Read(p []byte) (int, error) {
	for len(r.unread) == 0 && r.err == nil {
		r.err = r.advance()
	}
	if len(r.unread) == 0 {
		return 0, r.err
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *remainder) advance() (err error) {
	if r.job != nil {
		if err := r.writer.finish(r.job); err != nil {
			return err
		}
	}
	if !r.more {
		return io.EOF
	}
	if r.job, err = r.writer.next(); r.job == nil {
		return errors.Join(err, io.ErrUnexpectedEOF)
	}
	if c := r.job.chunk; c != nil {
		r.unread, r.more = c.Continuation(), c.Continues()
	}
	return nil
}
