package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"

	"github.com/restamp/restamp/internal/input"
	"github.com/restamp/restamp/internal/output"
	"github.com/restamp/restamp/internal/stream"
)

// StreamOptions say how [Pipeline.Stream] reads, and what it does about failures.
type StreamOptions struct {
	// Name stands for the reader in failures and in C.source. Its extension can give the format.
	Name string
	// Format is "ndjson", "json", "lines", "mixed", "csv" or "tsv". By default it is found from the name and the text.
	Format string
	// Workers is how many events are worked on at once. The default is one for each core.
	Workers int
	// OnFailure is called, in input order, for each failure; the stream goes on if it
	// returns nil. By default the first failure ends the stream, so that none goes unseen.
	OnFailure func(*Failure) error
}

// Failure is an event that was left out of a stream, or a value in one that was not converted.
type Failure struct {
	File string
	Line int
	// Input is the text of an event that was left out, or its start if it is over
	// Options.MaxEventSize. It is empty if Err is a [*ValueError].
	Input string
	Err   error
}

func (f *Failure) Error() string { return fmt.Sprintf("%s:%d: %v", f.File, f.Line, f.Err) }

// Unwrap returns f.Err.
func (f *Failure) Unwrap() error { return f.Err }

// Stats counts the events of a stream. Read is always Written + Dropped + Rejected.
type Stats struct {
	Read, Written, Dropped, Rejected int64
	// Emitted events are written too, but not counted in Written.
	Emitted int64
	// Unconverted counts values, not events.
	Unconverted int64
}

// Stream runs every event of r through the steps, on all cores and in flat memory, and
// writes the results to w as NDJSON, in input order. It reads what the command line
// reads, gzip and zstd included.
func (p *Pipeline) Stream(ctx context.Context, w io.Writer, r io.Reader, o StreamOptions) (Stats, error) {
	config := stream.Config{
		Workers: o.Workers,
		Input:   input.Options{Format: input.Format(o.Format)},
		Notice:  func(text string) { cmp.Or(p.options.Logger, slog.Default()).Warn(text) },
		Report: func(f stream.Failure) error {
			failure := &Failure{File: f.File, Line: f.Line, Input: f.Input, Err: f.Err}
			if o.OnFailure == nil {
				return failure
			}
			return o.OnFailure(failure)
		},
	}
	if err := config.Input.Validate(); err != nil {
		return Stats{}, err
	}
	destination, err := output.Open(output.Options{}, w, nil)
	if err != nil {
		return Stats{}, err
	}
	defer destination.Abort()
	s, err := p.Process(ctx, []input.Source{input.FromReader(cmp.Or(o.Name, "input"), r)}, destination, config)
	if err == nil {
		err = destination.Commit()
	}
	return Stats{Read: s.Read, Written: s.Written, Dropped: s.Dropped, Rejected: s.Rejected, Emitted: s.Emitted, Unconverted: s.Unconverted}, err
}

// Process is what [Pipeline.Stream] is built on. It takes restamp's internal sources and
// destinations, and so is for its own commands; other programs call Stream.
func (p *Pipeline) Process(ctx context.Context, sources []input.Source, destination *output.Destination, config stream.Config) (stream.Stats, error) {
	if p.Stateful() {
		config.Workers = 1
	}
	destination.ExpectColumns(p.addedFields())
	config.Input.MaxEventSize = p.options.MaxEventSize
	config.NewTransform = func(giveUp func(error)) (stream.Transform, error) {
		w, err := p.workers.Get(ctx)
		if err != nil {
			return nil, err
		}
		w.onStuck(func(err error) {
			p.workers.Put(nil)
			giveUp(err)
		})
		return w, nil
	}
	config.Release = func(t stream.Transform) {
		w, fit := t.(*worker)
		if fit {
			w.onStuck(nil)
		}
		p.workers.Put(w)
	}
	return stream.Run(ctx, sources, destination, config)
}
