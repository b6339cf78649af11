package stream

import (
	"errors"
	"io"

	"github.com/restamp/restamp/internal/stream/input"
)

// inFlightBytes bounds the input that is between the feeder and the writer when events are huge.
// It is the default limit on one, so more workers do not need more memory than one such event does.
const inFlightBytes = 16 << 20

// feeder cuts the sources into jobs, and starts workers as they are needed.
type feeder struct {
	*run
	opener    opener
	workers   int
	jobs      int // not yet written
	bytes     int // in those jobs
	offset    int64
	continued bool // the next chunk is more of an event that is too large
}

func (f *feeder) feed(sources []input.Source) {
	defer close(f.ordered)
	defer close(f.queue)
	f.opener = opener{sources: sources, options: f.Input, width: min(f.Workers, mostOpenedAhead)}
	defer f.opener.close()
	for _, src := range sources {
		if err := f.read(src); err != nil {
			j := newJob()
			j.err = err
			f.send(j, false)
			return
		}
	}
}

func (f *feeder) read(src input.Source) error {
	if err := f.ctx.Err(); err != nil {
		return err
	}
	rescues := f.rescues && src.IsPipe()
	if rescues {
		src = src.Halting(f.ctx.Done())
	}
	r, err := f.opener.next(src)
	if err != nil {
		return err
	}
	defer r.Close()
	if f.firstTable.Table == nil {
		f.firstTable = r.Origin()
	}
	if notices := r.Notices(); len(notices) > 0 {
		j := newJob()
		j.notices = notices
		f.send(j, false)
	}
	for rescues || f.ctx.Err() == nil {
		chunk, err := r.Next()
		if errors.Is(err, io.EOF) {
			f.offset += r.Offset()
			return nil
		} else if err != nil {
			return err
		}
		j := newJob()
		j.chunk, j.size, j.offset = chunk, chunk.Size(), f.offset+r.Offset()
		j.piped = src.IsPipe()
		if rescues {
			j.original, j.part = chunk.Copy(), chunk.Part()
		}
		hasRecords := !f.continued
		f.continued = chunk.Continues()
		f.send(j, hasRecords)
	}
	return f.ctx.Err()
}

// send queues a job for the writer, by way of a worker if it has records.
func (f *feeder) send(j *job, hasRecords bool) {
	// The writer holds the start of an event that is too large until it has had the rest,
	// so the rest must not wait for it.
	for f.ctx.Err() == nil && (f.jobs == cap(f.ordered) || len(f.written) > 0 || hasRecords && f.jobs > 0 && (f.bytes+j.size > inFlightBytes || !f.target.Output.Settled())) {
		select {
		case size := <-f.written:
			f.jobs, f.bytes = f.jobs-1, f.bytes-size
		case <-f.ctx.Done():
		}
	}
	if f.ctx.Err() != nil { // it is only for the rescue
		select {
		case f.ordered <- j:
		case <-f.over:
		}
		return
	}
	f.jobs, f.bytes = f.jobs+1, f.bytes+j.size
	if !hasRecords {
		j.ready <- struct{}{}
		f.ordered <- j
		return
	}
	size := j.size
	f.ordered <- j
	f.queue <- j
	if f.workers < min(f.jobs, f.Workers) && f.join() {
		f.workers++
		go f.startWorker(size)
	}
}
