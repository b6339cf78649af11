// Package jsruntime runs JavaScript on JSON events. A script is compiled once and then
// called from any number of goroutines. It sees the event as __e, with C.Time and the
// other built-ins, and whatever it does not change comes out byte for byte.
//
// Nothing global changes unless the host calls [ConfigureProcess].
package jsruntime

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/builtins"
	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/jsast"
	"github.com/restamp/restamp/internal/notice"
	"github.com/restamp/restamp/internal/pool"
)

// Script is JavaScript to compile.
type Script struct {
	// Name stands for the script in errors.
	Name string
	// Source is the body of a function that runs once for each event.
	Source string

	// Module is for bundlers. If it is set, Source instead runs once for each worker,
	// and passes the function for events to __main.
	Module bool
	// Locate, if set, maps a position in generated or embedded Source to the one that the user wrote.
	Locate func(Position) Position
}

// Program is a compiled script. It is safe for concurrent use.
type Program struct {
	script   Script
	options  Options
	tree     *jsast.Tree
	code     *goja.Program
	needs    jsast.Rewritten
	settings builtins.Settings

	workers *pool.Pool[Worker]
	first   atomic.Pointer[Worker] // made by Compile, and not yet handed out
}

// Compile prepares a script. A mistake in it is reported as an [*Error].
func Compile(script Script, options Options) (*Program, error) {
	script.Source = strings.TrimPrefix(script.Source, "\uFEFF")
	script.Name = cmp.Or(script.Name, "script")
	p := &Program{script: script, options: options.withDefaults()}
	p.settings = builtins.Settings{
		Zone:      cmp.Or(options.Zone, time.Local),
		ZoneGiven: options.Zone != nil,
		Vars:      options.Vars,
		Notices:   notice.NewBoard(p.options.Logger),
		Host:      map[string]builtins.HostFunc{},
	}
	for name, function := range options.Functions {
		p.settings.Host["C."+name] = builtins.HostFunc(function)
	}
	if err := builtins.CheckHostNames(p.settings.Host); err != nil {
		return nil, err
	}
	if err := p.compile(); err != nil {
		if syntax, ok := errors.AsType[*jsast.SyntaxError](err); ok {
			return nil, p.compileError(syntax)
		}
		return nil, err
	}
	// Modules run now, so that their mistakes show before any event is read.
	first, err := p.NewWorker()
	if err != nil {
		return nil, err
	}
	p.first.Store(first)
	p.workers = pool.New(p.Stateful(), p.NewWorker)
	return p, nil
}

func (p *Program) compile() (err error) {
	if p.tree, err = jsast.Parse(p.script.Name, p.script.Source, p.script.Module); err != nil {
		return err
	}
	p.settings.Stateful = p.tree.UsesState
	entries := builtins.Entries()
	p.needs = p.tree.Rewrite(func(name string) bool {
		return strings.HasPrefix(name, "C.") &&
			slices.ContainsFunc(entries, func(e builtins.Entry) bool { return e.Name == name && e.IsFunction() })
	}, len(p.settings.Host) > 0)
	p.code, err = p.tree.Compile()
	return err
}

// Stateful reports whether the script uses C.state. Calls to such a program take turns.
func (p *Program) Stateful() bool { return p.settings.Stateful }

// Run runs the script on one JSON object, and returns the resulting events: none if it
// was dropped, several if the script emitted some. The input is not changed or kept.
//
// The error is an [*Error] if the script failed, [ErrInvalidEvent] if the input is at
// fault, or that of ctx. There are then no results.
func (p *Program) Run(ctx context.Context, input []byte) ([][]byte, error) {
	w, err := p.workers.Get(ctx)
	if err != nil {
		return nil, err
	}
	defer p.workers.Put(w)
	if err := w.event.ParseInput(input, p.options.MaxEventSize); err != nil {
		return nil, err
	}
	outcome, err := w.Apply(ctx, &w.event, &event.Source{})
	if err != nil {
		return nil, err
	}
	var results event.Results
	if !outcome.Dropped {
		results.Add(&w.event)
	}
	for _, text := range outcome.Emitted {
		results = append(results, []byte(text))
	}
	return results, nil
}

// ErrInvalidEvent is wrapped by errors for input that is not a JSON object within the limits.
var ErrInvalidEvent = event.ErrInvalid
