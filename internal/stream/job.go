package stream

import (
	"sync"

	"golang.org/x/sys/cpu"

	"github.com/restamp/restamp/internal/series"
	"github.com/restamp/restamp/internal/stream/input"
	"github.com/restamp/restamp/internal/stream/output"
	"github.com/restamp/restamp/internal/stream/rejects"
)

// A job is one chunk on its way from the feeder, through a worker, to the writer. Only one of them has it at a time.
type job struct {
	chunk *input.Chunk // nil in a job that only carries notices or an error
	// original, for a pipe, is the chunk as it was read. Of its records, so many as are settled
	// need no rescue. These are the writer's alone.
	original *input.Chunk
	part     *series.Part
	settled  int64

	piped   bool
	size    int   // of the chunk
	offset  int64 // in all the sources, after the chunk
	notices []error
	err     error // ends the run after whatever else the job holds

	batch   output.Batch
	notes   []note
	stats   Stats
	notUTF8 error // the notice, if some bytes are not UTF-8

	oldest  chan struct{} // the writer tells the worker that all earlier jobs are done
	ready   chan struct{} // the worker hands the job to the writer
	partial bool          // only for its results so far: the worker waits to get it back
	resume  chan struct{}

	_ cpu.CacheLinePad // the job beside this one is another worker's
}

// A note is a failure, and the state of its job just after it.
type note struct {
	Failure
	series     *series.Snapshot // nil unless the event is to be stored
	entry      rejects.Entry
	rereadable bool // the event is still in its file
	overflow   bool // the text goes on in the next jobs
	mark       output.Mark
	stats      Stats
}

// batchLimit is the size at which a worker stops to have its results written. Without it, a
// script that makes much out of little would have a whole chunk's worth of that in memory.
const batchLimit = 1 << 20

var jobs = sync.Pool{New: func() any {
	return &job{oldest: make(chan struct{}, 1), ready: make(chan struct{}, 1), resume: make(chan struct{}, 1)}
}}

func newJob() *job { return jobs.Get().(*job) }

// clearResults is called once they are written.
func (j *job) clearResults() {
	if j.batch.Size() > 2*batchLimit {
		j.batch = output.Batch{} // one huge event should not pin its memory
	}
	j.batch.Rewind(output.Mark{})
	clear(j.notes)
	j.notes, j.stats = j.notes[:0], Stats{}
}

func (j *job) release() {
	if j.chunk != nil {
		j.chunk.Release()
	}
	j.clearResults()
	select {
	case <-j.oldest:
	default:
	}
	select {
	case <-j.ready: // more of an event that is too large is not awaited
	default:
	}
	j.batch.AwaitEarlier, j.batch.Times = nil, nil
	*j = job{batch: j.batch, notes: j.notes, oldest: j.oldest, ready: j.ready, resume: j.resume}
	jobs.Put(j)
}
