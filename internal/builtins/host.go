package builtins

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/restamp/restamp/internal/jsvalue"
)

// HostFunc is a Go function that a host adds under C.
type HostFunc func(ctx context.Context, args ...any) (any, error)

// call reports a panic as an error, so that it gets the function's name and the script's position.
func (f HostFunc) call(ctx context.Context, args []any) (result any, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("panic: %v", fault)
		}
	}()
	return f(ctx, args...)
}

// CheckHostNames reports a name that is not a dotted path, or that clashes with another.
func CheckHostNames(host map[string]HostFunc) error {
	taken := Entries()
	for _, entry := range hostEntries(host) {
		if slices.ContainsFunc(strings.Split(entry.Name, "."), func(part string) bool { return !parser.IsIdentifier(part) }) {
			return fmt.Errorf("function name %q is not a dotted path such as Geo.country", entry.Name)
		}
		for _, other := range taken {
			if strings.HasPrefix(entry.Name+".", other.Name+".") || strings.HasPrefix(other.Name, entry.Name+".") {
				return fmt.Errorf("function %s clashes with %s", entry.Name, other.Name)
			}
		}
		taken = append(taken, entry)
	}
	return nil
}

func hostEntries(host map[string]HostFunc) []Entry {
	var entries []Entry
	for _, name := range slices.Sorted(maps.Keys(host)) {
		function := host[name]
		entries = append(entries, Entry{Name: name, call: func(env *Env, args jsvalue.Args) goja.Value {
			values := make([]any, len(args))
			for i, v := range args {
				values[i] = env.toGo(v)
			}
			result, err := function.call(env.Context, values)
			if err != nil {
				panic(env.VM.NewGoError(fmt.Errorf("%s: %w", name, err)))
			}
			return env.fromGo(result)
		}})
	}
	return entries
}

// toGo copies v, so that a host may keep it after the event.
func (env *Env) toGo(v goja.Value) (value any) {
	if t, ok := env.TimeOf(v); ok {
		return t
	}
	switch {
	case goja.IsString(v):
		return env.Text(v)
	case goja.IsNumber(v):
		return v.ToFloat()
	case goja.IsBigInt(v):
		return v.Export()
	}
	if text := env.AppendJSON(nil, v); len(text) > 0 {
		if err := json.Unmarshal(text, &value); err != nil {
			panic(env.VM.NewGoError(err))
		}
	}
	return value
}

func (env *Env) fromGo(value any) goja.Value {
	switch value := value.(type) {
	case string:
		return env.String(value)
	case nil, bool, float64, *big.Int:
		return env.VM.ToValue(value)
	case time.Time:
		return env.Date(value)
	}
	text, err := json.Marshal(value)
	if err != nil {
		panic(env.VM.NewGoError(err))
	}
	return env.Parse(string(text))
}
