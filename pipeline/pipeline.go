// Package pipeline runs steps in order on one event or on a whole stream. A step is a
// script, in JavaScript or TypeScript, or a timestamp conversion that runs no JavaScript.
//
// A mistake in a script or a pipeline file is reported as a [*jsruntime.Error].
package pipeline

import (
	"context"
	"time"

	"github.com/restamp/restamp/internal/engine"
	"github.com/restamp/restamp/internal/engine/convert"
	"github.com/restamp/restamp/internal/engine/load"
	"github.com/restamp/restamp/internal/js"
	"github.com/restamp/restamp/jsruntime"
)

// Options are the clock, zone, limits, files, logger and functions that every step shares.
type Options = jsruntime.Options

// Pipeline is a compiled list of steps. It is safe for concurrent use.
type Pipeline struct{ engine *engine.Engine }

// Load compiles a file: .js and .ts are scripts, and .yaml, .yml and .json are pipelines.
// It and the files that it names are read from Options.FS, or else from the disk.
func Load(path string, options Options) (*Pipeline, error) {
	return loaded(load.File(path, forEngine(options)))
}

// Compile is [Load] for text in memory. The extension of name gives the language, which is
// JavaScript if there is none. Imports and script files are read only from Options.FS, starting in name's folder.
func Compile(name, source string, options Options) (*Pipeline, error) {
	return loaded(load.Source(name, source, forEngine(options)))
}

// Conversion describes a timestamp conversion without a pipeline file.
type Conversion struct {
	// Field is the path of the timestamp, and Into that of the result. The default is in place.
	// With no Field, the event's own time is written to Into, or else to _time.
	Field, Into string
	// From and To are each a strftime pattern or the name of a format, such as "rfc3339" or
	// "unix_milli". The defaults are "auto" and "rfc3339_nano".
	From, To string
	// FromZone is the zone of text that names none, by default that of the Options, or else UTC.
	// ToZone is that of the result, by default UTC.
	FromZone, ToZone *time.Location
}

// Convert returns a pipeline with a step for each conversion. Its streams fail if no event has had one's field.
func Convert(options Options, conversions ...Conversion) (*Pipeline, error) {
	specs := make([]convert.Spec, len(conversions))
	for i, c := range conversions {
		specs[i] = convert.Spec(c)
	}
	return loaded(load.Conversions(forEngine(options), specs))
}

func forEngine(options Options) engine.Options { return engine.Options{Options: js.Options(options)} }

func loaded(e *engine.Engine, err error) (*Pipeline, error) {
	if err != nil {
		return nil, exported(err)
	}
	return &Pipeline{e}, nil
}

// Stateful reports whether a script uses C.state. Calls then take turns, and a stream has one worker.
func (p *Pipeline) Stateful() bool { return p.engine.Stateful() }

// Files returns the paths of the files that were read to compile the pipeline, imports included.
func (p *Pipeline) Files() []string { return p.engine.Files() }

// Check finds the mistakes that compile but are wrong whatever the events hold, such as a
// misspelt built-in or a bad zone name. Installed packages are not judged.
func (p *Pipeline) Check() (mistakes []*jsruntime.Error, _ error) {
	found, err := p.engine.Check()
	for _, e := range found {
		mistakes = append(mistakes, scriptError(e))
	}
	return mistakes, exported(err)
}

// Result is what a pipeline made of one event.
type Result struct {
	// Events holds JSON objects: none if the event was dropped, several if a script emitted some.
	Events [][]byte
	// Unconverted holds a [*ValueError] for each value that a conversion could not read.
	// The event went on without that conversion.
	Unconverted []error
}

// Run runs the steps on one JSON object. The input is not changed or kept. Its errors
// are those of [jsruntime.Program.Run].
func (p *Pipeline) Run(ctx context.Context, input []byte) (Result, error) {
	return result(p.engine.Run(ctx, input))
}

// RunText is [Pipeline.Run] for a line of a log, which the steps see as the field _raw.
func (p *Pipeline) RunText(ctx context.Context, text []byte) (Result, error) {
	return result(p.engine.RunText(ctx, text))
}

func result(r engine.Result, err error) (Result, error) {
	exportEach(r.Unconverted)
	return Result(r), exported(err)
}

func exportEach(errs []error) {
	for i, err := range errs {
		errs[i] = exported(err)
	}
}
