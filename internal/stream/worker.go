package stream

import (
	"fmt"
	"sync"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/stream/input"
	"github.com/restamp/restamp/internal/stream/output"
)

// worker parses, transforms and encodes the events of one job after another. It is the Results of its Transform.
type worker struct {
	*run
	transform Transform
	times     output.TimeReader // the transform, if it is one
	ev        *event.Object
	job       *job
	spoilt    bool    // the transform has had a fatal failure
	breaker   breaker // for this job alone; it spares the wait for results that the writer would discard

	// The event in hand, and what it takes to undo it.
	record  *input.Record
	mark    output.Mark
	notes   int
	written int64
	emitted int64
}

var objects = sync.Pool{New: func() any { return new(event.Object) }}

// startWorker is given the size of the job for which one is needed.
func (r *run) startWorker(size int) {
	if size >= longJob {
		keepApart()
	}
	w := &worker{run: r, ev: objects.Get().(*event.Object)}
	w.work(true)
}

// work does one job after another, beginning with any that the worker has. Once a job holds
// the failure that will end the run, there is no point in going on.
func (w *worker) work(goOn bool) {
	defer w.survivePanic()
	for w.job != nil || goOn && w.take() {
		goOn = goOn && w.process()
		w.job.ready <- struct{}{}
		w.job = nil
	}
	if w.transform != nil && w.Release != nil {
		if w.spoilt {
			w.transform = nil
		}
		w.Release(w.transform)
	}
	objects.Put(w.ev)
	w.leave()
}

// survivePanic turns a bug in a Transform into the end of one run, and not of the process.
func (w *worker) survivePanic() {
	if w.record == nil {
		return
	}
	if fault := recover(); fault != nil {
		if w.Release != nil {
			w.Release(nil)
		}
		w.giveUp(fmt.Errorf("%w: %v", errInternal, fault))
	}
}

func (w *worker) take() bool {
	select {
	case w.job = <-w.queue:
	case <-w.ctx.Done():
	}
	w.breaker = breaker{policy: w.OnError}
	return w.job != nil
}

// giveUp fails the event in hand, and leaves all that its Transform can reach to a goroutine that may be stuck.
func (w *worker) giveUp(err error) {
	next := *w
	w.job.batch.Times = nil
	next.transform, next.ev, next.record = nil, new(event.Object), w.job.chunk.Detach()
	go func() {
		goOn := next.fail(err)
		next.record = nil
		next.work(goOn)
	}()
}

// process goes through the rest of the job. It reports false if the run is to end.
func (w *worker) process() bool {
	j := w.job
	j.batch.Expect(j.size)
	j.batch.AwaitEarlier = w.awaitEarlier
	for w.ctx.Err() == nil {
		if w.transform == nil {
			transform, err := w.NewTransform(w.giveUp)
			j.err = err
			if err != nil {
				return false
			}
			w.transform = transform
			w.times, _ = transform.(output.TimeReader)
		}
		j.batch.Times = w.times
		record := j.chunk.Next()
		if record == nil {
			return true
		}
		w.mark, w.notes, w.written, w.emitted = j.batch.Mark(), len(j.notes), 0, 0
		err := record.Parse(w.ev)
		w.record = record
		if err == nil {
			if j.notUTF8 == nil && record.HasInvalidUTF8(w.ev) {
				j.notUTF8 = input.NotUTF8(record.Source.File, record.Source.Line)
			}
			err = w.transform.Apply(w.ctx, w.ev, &record.Source, record.Series, w)
		}
		if err != nil && output.IsWriteError(err) { // such as a partition that exists, which is no fault of the event's
			j.clearResults()
			j.err, w.record = err, nil
			return false
		}
		goOn := err == nil || w.fail(err)
		if err == nil {
			w.succeed()
		}
		w.record = nil
		if !goOn || j.batch.Size() > batchLimit && !w.yield() {
			return false
		}
	}
	return false
}

// awaitEarlier returns once the jobs before the worker's own are done, or the run has ended.
func (w *worker) awaitEarlier() {
	select {
	case <-w.job.oldest:
		w.job.oldest <- struct{}{}
	case <-w.ctx.Done():
	}
}

// yield waits until the writer has taken the results so far. It reports false if the run ends first.
func (w *worker) yield() bool {
	w.job.partial = true
	w.job.ready <- struct{}{}
	select {
	case <-w.job.resume:
		w.job.partial, w.breaker.timeouts = false, 0
		return true
	case <-w.ctx.Done():
		w.job = newJob() // the writer may still be looking at the other
		return false
	}
}

func (w *worker) succeed() {
	j := w.job
	written := min(w.written, 1)
	j.stats.Read++
	j.stats.Written += written
	j.stats.Dropped += 1 - written
	j.stats.Emitted += w.emitted + w.written - written
	for i := w.notes; i < len(j.notes); i++ {
		j.stats.Unconverted++
		j.notes[i].mark, j.notes[i].stats = j.batch.Mark(), j.stats
	}
}

// fail undoes the event in hand and notes why. It reports whether the run may go on.
func (w *worker) fail(err error) bool {
	j, record := w.job, w.record
	j.batch.Rewind(w.mark)
	n := note{entry: record.Reject(), rereadable: record.Origin().Rereadable, overflow: j.chunk.Continues()}
	n.Failure = Failure{File: record.Source.File, Line: record.Source.Line, Err: err, Input: n.entry.Input}
	w.spoilt = w.transform != nil && n.Fatal() != ""
	n.Kept = w.OnError == Keep && n.Fatal() == "" && w.keep(n.overflow)
	j.stats.Read++
	if n.Kept {
		j.stats.Written++
		j.stats.Kept++
		w.place()
	} else {
		j.stats.Rejected++
		if w.target.stores(record.Origin()) {
			_ = record.Parse(w.ev) // one that is broken leaves it empty
			n.series = record.Series.Snapshot(w.ev)
		}
	}
	n.mark, n.stats = j.batch.Mark(), j.stats
	j.notes = append(j.notes[:w.notes], n)
	return w.breaker.trip(&n.Failure, j.stats.Read) == nil
}

// keep passes on the event in hand as it came, and reports whether the output can take it.
func (w *worker) keep(overflow bool) bool {
	err := w.record.Parse(w.ev)
	switch {
	case err == nil:
		return w.target.Output.Encode(&w.job.batch, w.ev, w.record) == nil
	case !w.target.Output.TakesVerbatim() || !w.record.IsJSONLine():
		return false
	case !overflow: // otherwise the writer copies it, as the parts arrive
		w.job.batch.AddVerbatim(w.record.Text)
	}
	return true
}

// Write implements Results.
func (w *worker) Write(ev *event.Object) error { return w.encode(ev, &w.written) }

// Emit implements Results.
func (w *worker) Emit(ev *event.Object) error { return w.encode(ev, &w.emitted) }

func (w *worker) encode(ev *event.Object, count *int64) error {
	err := w.target.Output.Encode(&w.job.batch, ev, w.record)
	if err == nil {
		*count++
		w.place()
	}
	return err
}

// Unconverted implements Results.
func (w *worker) Unconverted(err error) {
	at := &w.record.Source
	w.job.notes = append(w.job.notes, note{Failure: Failure{File: at.File, Line: at.Line, Err: err, Unconverted: true}})
}
