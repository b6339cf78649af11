package js

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"slices"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/js/builtins"
	"github.com/restamp/restamp/internal/js/value"
	"github.com/restamp/restamp/internal/series"
	"github.com/restamp/restamp/timelib"
)

// maxCallDepth lets a recursive script walk the deepest event, at several calls a level.
const maxCallDepth = 10 * event.MaxDepth

// Worker is one JavaScript runtime, for one goroutine at a time.
type Worker struct {
	program *Program
	env     builtins.Env
	watch   watch

	main     value.Native // the script's body
	release  value.Native // lets go of variables that outlive the body; may be nil
	exchange value.Native // sets __e and returns what it was
	current  goja.Value   // __e
	// replaces is set if the script may assign to __e.
	replaces bool

	target    *event.Object
	original  event.Object  // what target was, in case the script has to give way and start again
	runTarget func()        // applyToTarget, bound once
	pause     func() func() // watch.pause, likewise
	arguments [1]goja.Value
}

// Outcome is what a script did, apart from editing the event.
type Outcome struct {
	Dropped bool
	// Emitted holds JSON objects.
	Emitted []string
}

// NewWorker returns a runtime with the script loaded.
func (p *Program) NewWorker() (*Worker, error) {
	if w := p.first.Swap(nil); w != nil {
		return w, nil
	}
	return p.newWorker(false)
}

// NewScout returns a runtime for looking ahead. Its console is silent, and a call to a host's function throws.
func (p *Program) NewScout() (*Worker, error) { return p.newWorker(true) }

func (p *Program) newWorker(scout bool) (*Worker, error) {
	vm := goja.New()
	vm.SetMaxCallStackSize(maxCallDepth)
	if p.options.Now != nil {
		vm.SetTimeSource(p.options.Now)
	}
	features := value.Features{Retains: p.needs.Retains, RunsUnseenCode: p.needs.RunsUnseenCode}
	w := &Worker{program: p, replaces: p.needs.ReplacesEvent}
	w.runTarget, w.pause = w.applyToTarget, w.watch.pause
	w.watch = watch{vm: vm, timeout: p.options.Timeout, retains: p.needs.Retains}
	w.env = builtins.Env{
		Codec:    value.New(vm, p.options.valueLimits(), features, &w.watch),
		Settings: &p.settings,
		Log:      w.log,
		Await:    w.watch.await,
		Source:   &event.Source{},
		Series:   new(series.Part),
		Defaults: timelib.Defaults{Year: p.options.Year, Order: p.options.DateOrder},
	}
	if scout {
		w.env.Log = func(slog.Level, string) {}
		w.env.Await = func(func(context.Context)) { w.env.Throw("Error", "a look ahead calls no function of the host's") }
	}
	if err := w.guarded(context.Background(), w.load); err != nil {
		return nil, err
	}
	w.watch.turn.repeatable = !p.Stateful() && len(p.options.Functions) == 0
	return w, nil
}

func (w *Worker) load() {
	env, vm := &w.env, w.env.VM
	env.Install()
	if env.Stateful {
		env.Exempt(value.Lookup(vm, "C"), "state")
	}
	var helpers []goja.Value
	for _, name := range w.program.needs.Helpers {
		helpers = append(helpers, env.Helper(name))
	}
	setMain := vm.ToValue(func(call goja.FunctionCall) goja.Value {
		w.main, w.release = value.NativeOf(call.Argument(0)), value.NativeOf(call.Argument(1))
		return nil
	})
	env.Load(func() {
		outer, err := vm.RunProgram(w.program.code)
		value.Must(err)
		top := value.NativeOf(value.Call(value.NativeOf(outer), helpers...))
		w.exchange = value.NativeOf(value.Call(top, goja.Undefined(), setMain))
	})
	if w.main == nil || w.exchange == nil {
		env.Throw("TypeError", "the module did not pass a function to __main")
	}
}

func (w *Worker) log(level slog.Level, line string) {
	defer w.watch.pause()()
	w.program.options.Logger.LogAttrs(w.watch.ctx, level, line, slog.Bool("console", true))
}

// Apply runs the script on ev and edits it. The edits and the outcome are good until
// the next call. After an error ev holds nothing useful.
func (w *Worker) Apply(ctx context.Context, ev *event.Object, source *event.Source, part *series.Part, defaults *timelib.Defaults) (Outcome, error) {
	env := &w.env
	env.Source, env.Series, env.InputZone, env.Defaults = source, part, defaults.Zone, *defaults
	part.Pause = w.pause
	w.target = ev
	w.original.Save(ev)
	if err := w.runInTurn(ctx); err != nil {
		return Outcome{}, err
	}
	return Outcome{Dropped: env.Dropped, Emitted: env.Emitted}, nil
}

// runInTurn runs the script on the target, and from the start again each time that it has had to give way.
func (w *Worker) runInTurn(ctx context.Context) error {
	for gaveWay := false; ; gaveWay = true {
		if gaveWay || memory.short.Load() {
			if err := memory.await(ctx, &w.watch.turn); err != nil {
				return err
			}
		}
		err := w.guarded(ctx, w.runTarget)
		if err == nil || !errors.Is(err, errGiveWay) {
			return err
		}
		w.target.CopyFrom(&w.original)
	}
}

func (w *Worker) applyToTarget() {
	w.env.Dropped, w.env.Emitted = false, w.env.Emitted[:0]
	opened := goja.Value(w.env.Open(w.target))
	if opened != w.current { // usually it is the same object, recycled
		w.swap(opened)
	}
	if w.replaces {
		w.current = nil
	}
	value.Call(w.main)
	if w.env.Dropped {
		return
	}
	result := opened
	if w.replaces {
		result = w.swap(opened)
	}
	if err := w.env.Commit(result, w.target); err != nil {
		w.env.Throw("TypeError", "__e was replaced, but %v; call drop() to leave it out", err)
	}
}

func (w *Worker) swap(next goja.Value) goja.Value {
	w.current, w.arguments[0] = next, next
	return value.Call(w.exchange, w.arguments[:]...)
}

// letGo overwrites __e and the slots of goja's stack, which would keep an event's values until the next event.
func (w *Worker) letGo() {
	if w.exchange != nil {
		w.env.Forget()
		w.swap(goja.Undefined())
		value.Call(w.exchange, slices.Repeat([]goja.Value{w.current}, 1<<10)...)
	}
}

// guarded runs f under the watchdog, and turns whatever it throws into an error.
func (w *Worker) guarded(ctx context.Context, f func()) (err error) {
	w.watch.begin(ctx)
	defer func() {
		// goja panics past Try with what scripts may not catch.
		switch uncaught := recover().(type) {
		case nil:
		case *goja.InterruptedError:
			err = w.program.errorAt(uncaught.Stack(), "")
		case *goja.StackOverflowError:
			err = w.program.errorAt(uncaught.Stack(), fmt.Sprintf("RangeError: recursion went past the limit of %d nested calls", maxCallDepth))
		default:
			err = w.program.errorAt(nil, fmt.Sprint("internal error: ", uncaught))
		}
		abandoned, cause := w.watch.end()
		if abandoned {
			w.program.stuck.Add(-1)
			runtime.Goexit()
		}
		w.env.Close()
		queued := w.watch.turn.queued.Load()
		if (err != nil || queued) && w.release != nil {
			value.Call(w.release)
		}
		if queued {
			w.letGo()
		}
		if err != nil && cause != nil {
			err = w.stopped(err, cause)
		}
		if queued && !errors.Is(err, errGiveWay) {
			memory.leave(&w.watch.turn)
		}
	}()
	if thrown := w.env.VM.Try(f); thrown != nil {
		return w.thrownError(thrown)
	}
	return nil
}
