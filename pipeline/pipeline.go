// Package pipeline runs steps in order on one event or on a whole stream. A step is a
// script, in JavaScript or TypeScript, or a timestamp conversion that runs no JavaScript.
// The command line, the server and the plugins all go through this package.
//
// A mistake in a script or a pipeline file is reported as a [*jsruntime.Error].
package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/notice"
	"github.com/restamp/restamp/internal/pool"
	"github.com/restamp/restamp/jsruntime"
)

// Options are the clock, zone, limits, logger and functions that every step shares.
type Options = jsruntime.Options

// Pipeline is a compiled list of steps. It is safe for concurrent use.
type Pipeline struct {
	options Options
	notices *notice.Board
	steps   []step
	files   []string
	workers *pool.Pool[worker]
}

// step has either a script or a conversion.
type step struct {
	condition  *jsruntime.Program // drops the events that the step is to skip
	script     *jsruntime.Program
	conversion *conversion
}

// Load compiles a file: .js and .ts are scripts, and .yaml, .yml and .json are pipelines.
func Load(path string, options Options) (*Pipeline, error) {
	if languageOf(path) == unknown {
		return nil, fmt.Errorf("%s is not a script (.js, .ts) or a pipeline (.yaml, .yml, .json)", path)
	}
	return build(options, func(p *Pipeline) error {
		source, err := p.readFile(path)
		if err != nil {
			return err
		}
		return p.addSource(path, source)
	})
}

// Compile is [Load] for text in memory. The extension of name gives the language, which
// is JavaScript if there is none. Imports and script files are found from name's folder.
func Compile(name, source string, options Options) (*Pipeline, error) {
	return build(options, func(p *Pipeline) error { return p.addSource(name, source) })
}

func build(options Options, addSteps func(*Pipeline) error) (*Pipeline, error) {
	options.MaxEventSize = cmp.Or(options.MaxEventSize, jsruntime.DefaultMaxEventSize)
	p := &Pipeline{options: options, notices: notice.NewBoard(options.Logger)}
	if err := addSteps(p); err != nil {
		return nil, err
	}
	p.workers = pool.New(p.Stateful(), p.newWorker)
	return p, nil
}

type language uint8

const (
	unknown language = iota
	javaScript
	typeScript
	stepList
)

func languageOf(name string) language {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".js", ".mjs":
		return javaScript
	case ".ts", ".mts":
		return typeScript
	case ".yaml", ".yml", ".json":
		return stepList
	}
	return unknown
}

func (p *Pipeline) addSource(name, source string) error {
	if languageOf(name) == stepList {
		return p.addStepList(name, source)
	}
	program, err := p.compileScript(jsruntime.Script{Name: name, Source: source}, filepath.Dir(name), languageOf(name))
	p.steps = append(p.steps, step{script: program})
	return err
}

func (p *Pipeline) readFile(path string) (string, error) {
	p.files = append(p.files, path)
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return decodeSource(content)
}

// Stateful reports whether a script uses C.state. Calls then take turns, and a stream has one worker.
func (p *Pipeline) Stateful() bool {
	return slices.ContainsFunc(p.steps, func(s step) bool {
		return s.script != nil && s.script.Stateful() || s.condition != nil && s.condition.Stateful()
	})
}

// Files returns the paths of the files that were read to compile the pipeline, imports included.
func (p *Pipeline) Files() []string { return slices.Compact(slices.Sorted(slices.Values(p.files))) }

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
	w, err := p.workers.Get(ctx)
	if err != nil {
		return Result{}, err
	}
	defer p.workers.Put(w)
	if err := w.event.ParseInput(input, p.options.MaxEventSize); err != nil {
		return Result{}, err
	}
	w.results = collector{}
	if err := w.Apply(ctx, &w.event, &w.noSource, &w.results); err != nil {
		return Result{}, err
	}
	return Result{Events: w.results.events, Unconverted: w.results.unconverted}, nil
}

type collector struct {
	events      event.Results
	unconverted []error
}

func (c *collector) Write(ev *event.Object) error {
	c.events.Add(ev)
	return nil
}

func (c *collector) Emit(ev *event.Object) error { return c.Write(ev) }
func (c *collector) Unconverted(err error)       { c.unconverted = append(c.unconverted, err) }
