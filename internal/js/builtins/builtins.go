// Package builtins is what restamp adds to JavaScript: C, drop, emit and console. Each
// entry is declared once, and its help, types and example tests come from that.
package builtins

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/cache"
	"github.com/restamp/restamp/internal/diag/notice"
	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/js/value"
	"github.com/restamp/restamp/internal/parse"
	"github.com/restamp/restamp/internal/parse/lookup"
	"github.com/restamp/restamp/internal/series"
	"github.com/restamp/restamp/timelib"
)

// Entry is one function or value that scripts can use.
type Entry struct {
	Name string // in full: "C.Time.strptime"
	// Type is TypeScript: a parameter list and result for a function, which opens with "(".
	Type     string
	Doc      string // Markdown; the first sentence is the summary
	Examples []Example
	Checks   Checks
	// Members, for a class, declare in TypeScript what its instances have.
	Members []string
	// Web is set for what browsers and Node have too. A module may replace it, and their types may declare it.
	Web bool

	call func(*Env, value.Args) goja.Value
	// define, for a value, puts it on its owner.
	define func(env *Env, owner *goja.Object, name string)
}

// Example is an expression and its value: JSON, "undefined", or "Date " and ISO text.
type Example struct{ Code, Result string }

// IsFunction reports whether the entry is a function.
func (e *Entry) IsFunction() bool { return e.call != nil }

// Entries returns everything that is declared, in the order of the manual.
func Entries() []Entry {
	return slices.Concat(eventEntries, metaEntries, endEntries, lookupEntries, readEntries, writeEntries, parseEntries, logEntries, fieldEntries,
		maskEntries, encodingEntries, netEntries, []Entry{urlEntry, searchParamsEntry, textEncoderEntry, textDecoderEntry}, webEntries, consoleEntries)
}

// Settings are the same for every runtime of a program.
type Settings struct {
	Zone          *time.Location // "local time"
	Vars          map[string]string
	Stateful      bool
	Notices       *notice.Board
	Host          map[string]HostFunc // by full name
	Tables        lookup.Files
	UsesEventTime bool
}

// Env is the state of the built-ins in one runtime.
type Env struct {
	*value.Codec
	*Settings
	Log func(level slog.Level, line string)
	// Await runs a host's function, with a context that ends when the event's time is up.
	Await func(func(context.Context))

	// These belong to the event in hand.
	Source    *event.Source
	Series    *series.Part
	InputZone *time.Location // what the user gave for the event's input, or nil
	Defaults  timelib.Defaults
	Dropped   bool
	Emitted   []string
	meta      metaState

	// OnEnd is what C.onEnd was last given, or nil.
	OnEnd value.Native

	dissects, groks cache.Cache[pattern]
	accessLog       parse.AccessLog
	tables          []openTable
	classes         map[string]interface{ isClass() }
	names, cells    []string // reused from call to call

	formats cache.Cache[*timelib.Format]
	offsets timelib.OffsetCache
	zones   cache.Cache[*time.Location]
	finders cache.Cache[goja.Value]
	scratch []byte
}

// Install defines the built-ins in the runtime, where they cannot be changed.
func (env *Env) Install() {
	env.installDate()
	global := env.VM.GlobalObject()
	namespaces := map[string]*goja.Object{}
	var define func(*goja.Object, string, goja.Value)
	var ownerOf func(path string) (*goja.Object, string)
	ownerOf = func(path string) (*goja.Object, string) {
		dot := strings.LastIndexByte(path, '.')
		if dot < 0 {
			return global, path
		}
		if namespaces[path[:dot]] == nil {
			namespaces[path[:dot]] = env.VM.NewObject()
			owner, name := ownerOf(path[:dot])
			define(owner, name, namespaces[path[:dot]])
		}
		return namespaces[path[:dot]], path[dot+1:]
	}
	for _, entry := range append(Entries(), hostEntries(env.Host)...) {
		define = constant
		if entry.Web {
			define = replaceable
		}
		owner, name := ownerOf(entry.Name)
		if call := entry.call; call != nil {
			define(owner, name, env.Function(name, func(c goja.FunctionCall) goja.Value { return call(env, c.Arguments) }))
		} else {
			entry.define(env, owner, name)
		}
	}
	for _, namespace := range namespaces {
		env.seal(namespace)
	}
}

// seal stops properties from being added to o.
func (env *Env) seal(o *goja.Object) {
	value.NativeOf(value.Lookup(env.VM, "Object", "preventExtensions"))(goja.FunctionCall{Arguments: []goja.Value{o}})
}

func constant(owner *goja.Object, name string, v goja.Value) {
	value.Must(owner.DefineDataProperty(name, v, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_TRUE))
}

// scalarText returns the text of a string, a number or a BigInt.
func (env *Env) scalarText(v goja.Value) (string, bool) {
	if text, ok := env.ASCII(v); ok {
		return text, true
	}
	if goja.IsString(v) || goja.IsNumber(v) || goja.IsBigInt(v) {
		return env.Text(v), true
	}
	return "", false
}

// text returns b, which was appended to scratch, as a JavaScript string.
func (env *Env) text(b []byte) goja.Value {
	env.scratch = b[:0]
	return env.String(event.View(b))
}
