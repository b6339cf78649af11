package jsruntime_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/restamp/restamp/jsruntime"
)

func describe(t *testing.T, err error) string {
	t.Helper()
	e, ok := errors.AsType[*jsruntime.Error](err)
	if !ok {
		t.Fatalf("got %v, want a *jsruntime.Error", err)
	}
	return e.Error() + "\n" + e.Detail()
}

func TestCompileErrors(t *testing.T) {
	for source, want := range map[string]string{
		"let a = 1;\nlet é = ;\n":         "s.js:2:9: SyntaxError: Unexpected token ;\n    let é = ;\n            ^\n",
		"if (__e.a) {\n  drop()\n":        "s.js:2:9: SyntaxError: unexpected end",
		"}); (function () {":              "s.js:1:1: SyntaxError: this } closes nothing",
		"drop() }\n":                      "lack its partner",
		"let a;\nlet a;":                  "s.js:2:5: SyntaxError: Identifier 'a' has already been declared",
		"with (__e) {}":                   "s.js:1:1: SyntaxError: Strict mode",
		"\n[1].forEach(async () => {})":   "s.js:2:13: async and await are not supported",
		"({async m() {}})":                "async and await are not supported",
		"const a = await __e.a":           "async and await are not supported",
		"const __e = {}":                  "s.js:1:7: __e is the event",
		"/(/.test('')":                    "s.js:1:1: SyntaxError: Invalid regular expression",
		"#!/usr/bin/env restamp\r\n@\r\n": "s.js:2:1:",
	} {
		_, err := jsruntime.Compile(jsruntime.Script{Name: "s.js", Source: source}, jsruntime.Options{})
		if got := describe(t, err); !strings.Contains(got, want) {
			t.Errorf("%q:\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestAFailureNamesItsCauseAndSparesTheNextEvent(t *testing.T) {
	const secret = "4111-SECRET"
	input := `{"bad":true,"card":"` + secret + `","open":"(` + secret + `","k":8000000000,"ns":1709634030000000007,"n":1,` +
		`"deep":"` + strings.Repeat("[", 5000) + `","long":"` + strings.Repeat("x", 20_000) + `","digits":` + strings.Repeat("9", 20_000) + `}`
	for script, want := range map[string]string{
		"\n  __e.user.name":                  "s.js:2:12: TypeError: Cannot read property 'name' of undefined",
		"\n  __e.user.trim()":                "s.js:2:12: TypeError: Cannot read property 'trim' of undefined",
		"\n  __e.user.length":                "s.js:2:12: TypeError: Cannot read property 'length' of undefined",
		"\n  __e.n.trim()":                   "s.js:2:9: TypeError: Object has no member 'trim'",
		"\nfor (const t of __e.tags);":       "s.js:2:17: TypeError",
		"\nconst [a] = __e.n":                "s.js:2:13: TypeError",
		`throw new RangeError('mine')`:       "RangeError: mine",
		`throw null`:                         "the script threw null",
		`throw {toString() { throw 1 }}`:     "cannot be shown",
		`total = 1`:                          "C.state",
		`globalThis.total = 1`:               "C.state",
		`const m = Math; m.last = __e`:       "C.state",
		`C.total = 1`:                        "C.state",
		`C.Time.parse = null`:                "read only",
		`C.vars.a = 1`:                       "not extensible",
		`C['state'].a = 1`:                   "C.state in just those words",
		`new Promise(() => {})`:              "no promises",
		`__e = [1]`:                          "an event must be an object",
		`__e = undefined`:                    "call drop()",
		`emit('text')`:                       "emit: an event must be an object",
		`__e.n + __e.ns / 1e6`:               "Number(__e.ns)",
		`C.Time.strptime(undefined, '%Y%~')`: "%~",
		`new Date().toLocaleString('en-US', {timeZone: 'Asia/Tokyo'})`: "C.Time.strftime",

		`BigInt(__e.card)`:          "Cannot convert … to a BigInt",
		`__e.card()`:                "TypeError",
		`[1].map(__e.card)`:         "TypeError",
		`new __e.card()`:            "TypeError",
		`1 in __e.card`:             "TypeError",
		`__e.none[__e.card]`:        "TypeError",
		`__e.none[__e.card] = 1`:    "TypeError",
		`__e.card.x = 1`:            "TypeError",
		`new Map([__e.card])`:       "TypeError",
		`new WeakSet([__e.card])`:   "TypeError",
		`new RegExp(__e.open)`:      "Invalid regular expression",
		`new RegExp('', __e.card)`:  "Invalid flags",
		`JSON.parse(__e.card)`:      "JSON.parse: broken JSON at byte 5",
		`decodeURI('%' + __e.open)`: "URIError",

		`const a = [1]; a.push(a); a.flat(Infinity)`:                   "nested calls",
		`const a = new Proxy([], {}); a.push(a); a.flat(1e9)`:          "nested calls",
		`let a = []; for (let i = 0; i < 5e4; i++) a = [a]; String(a)`: "nested calls",
		`const a = [1]; a.push(a); a.flat({valueOf: () => Infinity})`:  "nested calls",
		`new Uint8Array({length: __e.k})`:                              "elements",
		`Reflect.construct(Array, {length: __e.k})`:                    "elements",
		`BigInt.asUintN(__e.k, -1n)`:                                   "elements",
		`[].concat(new Array(4e9))`:                                    "elements",
		"let s = 'x'; for (let i = 0; i < 40; i++) s = `${s}${s}`":     "characters",
		`let s = 'x'; for (let i = 0; i < 40; i++) s = s + s + ''`:     "characters",
		`let s = 'x'; for (let i = 0; i < 40; i++) s = '' + (s + s)`:   "characters",
		"__e.v = `a\n${Symbol()}`":                                     ":2:3: TypeError",
		`let s = 'x'; for (let i = 0; i < 40; i++) s = s.concat(s)`:    "characters",
		`const e = new Error(); e.message = e; String(e)`:              "nested calls",
		`String({toString: {}.toLocaleString})`:                        "nested calls",
		`new RegExp('('.repeat(2e6))`:                                  "longer than the limit",
		`const A = Array; new A(4e9).fill(0)`:                          "elements",
		`__e.self = __e`:                                               "contains itself",
		`__e.a = []; __e.a.push({a: __e.a})`:                           "contains itself",
		`for (let i = 0; i < 2000; i++) __e.a = [__e.a]`:               "limit of 1000 levels",
		`JSON.parse(__e.deep)`:                                         "limit of 1000 levels",
		`const f = () => f(); f()`:                                     "nested calls",
		`const f = () => { try { [1].map(f) } catch {} }; f()`:         "nested calls",
		`__e.digits`:                                                                                      "limit of 10000 digits",
		`'x'.repeat(__e.k)`:                                                                               "characters",
		`'x'.repeat([__e.k])`:                                                                             "characters",
		`'x'.padEnd('' + __e.k)`:                                                                          "characters",
		`__e.long.replaceAll('', __e.long)`:                                                               "characters",
		`__e.long.replace(/x/g, "$'")`:                                                                    "characters",
		`__e.long.replace(/x/g, () => __e.long)`:                                                          "characters",
		`let a = [1]; for (let i = 0; i < 40; i++) a = a.concat(a)`:                                       "elements",
		`__e.long.split('').join(__e.long)`:                                                               "characters",
		`let s = 'x'; for (let i = 0; i < 40; i++) s += s; s.indexOf('y')`:                                "characters",
		`const f = (s, n) => n ? f(s + s, n - 1) : s; f('x', 40).indexOf('y')`:                            "characters",
		`let a = [__e.long]; for (let i = 0; i < 40; i++) a = [a, a]; __e.a = a`:                          "characters",
		`__e.long.split('').reduce((all, c) => all + __e.long + c).trim()`:                                "characters",
		`const o = {s: ''}; for (const c of __e.long) o.s = o.s + __e.long + 1; o.s.trim()`:               "characters",
		`__e.long.split('').map((c) => __e.long + c).join('')`:                                            "characters",
		`JSON.stringify(JSON.parse('['.repeat(900) + '1,'.repeat(2e4) + '1' + ']'.repeat(900)), null, 8)`: "characters",
		`JSON.parse('[' + '{},'.repeat(1e6) + '1]')[0]`:                                                   "raise option MaxMemory",
		`Math.max.apply(null, {length: __e.k})`:                                                           "elements",
		`[1].with(__e.k, 1)`:                                                                              "Invalid index …",
		`'a'.localeCompare('b', undefined, {numeric: true})`:                                              "no Intl",
		`__e.n.toLocaleString('en-US')`:                                                                   "no Intl",
		`for (;;) emit(__e)`:                                                                              "characters",
		`new Array(2 ** 32 - 1).indexOf(1)`:                                                               "elements",
		`const a = []; a[4e9] = 1; a.includes(2)`:                                                         "elements",
		`const a = []; a[4e9] = 1; __e.a = a`:                                                             "elements",
		`const a = []; a.length = 4e9; [...a]`:                                                            "elements",
		`Array.from({length: __e.k})`:                                                                     "elements",
		`new ArrayBuffer(__e.k)`:                                                                          "elements",
		`new Float64Array(__e.k)`:                                                                         "elements",
	} {
		program := compile(t, "if (__e.bad) {"+script+"\n}", jsruntime.Options{MaxMemory: 64 << 20, Timeout: time.Minute})
		out, err := run(t, program, input)
		if err == nil {
			t.Errorf("%s: no error", script)
		} else if got := describe(t, err); !strings.Contains(got, want) || strings.Contains(got, secret) || out != "" {
			t.Errorf("%s:\n got %s\nwant %s", script, got, want)
		}
		if out, err := run(t, program, `{"n":1}`); out != `{"n":1}` {
			t.Errorf("%s: the next event gave %s, %v", script, out, err)
		}
	}
}

func TestTimeoutCannotBeCaught(t *testing.T) {
	program := compile(t, "while (__e.bad) {\n  try { for (;;); } catch {} finally { continue }\n}", jsruntime.Options{Timeout: 200 * time.Millisecond})
	for range 2 {
		_, err := run(t, program, `{"bad":true}`)
		if got := describe(t, err); !errors.Is(err, jsruntime.ErrTimeout) || !strings.HasPrefix(got, "s.js:") || !strings.Contains(got, "200ms") {
			t.Errorf("got %s", got)
		}
		if out, err := run(t, program, `{}`); out != `{}` {
			t.Errorf("the next event gave %s, %v", out, err)
		}
	}
}

func TestContextCancelsAScript(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	program := compile(t, `C.started(); for (;;);`, jsruntime.Options{Timeout: time.Hour, Functions: map[string]jsruntime.Func{
		"started": func(context.Context, ...any) (any, error) { cancel(); return nil, nil },
	}})
	for range 2 { // while running, and before starting
		if _, err := program.Run(ctx, []byte(`{}`)); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

func TestCancellationCannotBeCaught(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	program := compile(t, `try { C.wait() } catch {}`, jsruntime.Options{Functions: map[string]jsruntime.Func{
		"wait": func(ctx context.Context, _ ...any) (any, error) { cancel(); return nil, ctx.Err() },
	}})
	if _, err := program.Run(ctx, []byte(`{}`)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestInvalidEvents(t *testing.T) {
	program := compile(t, ``, jsruntime.Options{MaxEventSize: 16})
	for _, input := range []string{``, `[1]`, `{"a":`, `{"a":"0123456789"}`} {
		if _, err := run(t, program, input); !errors.Is(err, jsruntime.ErrInvalidEvent) {
			t.Errorf("%q: got %v", input, err)
		}
	}
}
