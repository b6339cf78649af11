package jsruntime_test

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/restamp/restamp/jsruntime"
	"github.com/restamp/restamp/pipeline"
)

func compile(t testing.TB, source string, options jsruntime.Options) *jsruntime.Program {
	t.Helper()
	program, err := jsruntime.Compile(jsruntime.Script{Name: "s.js", Source: source}, options)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return program
}

// run returns the resulting events, one a line. It wipes the input afterwards, as a reused buffer would be.
func run(t testing.TB, program *jsruntime.Program, input string) (string, error) {
	t.Helper()
	buffer := []byte(input)
	events, err := program.Run(t.Context(), buffer)
	if string(buffer) != input {
		t.Errorf("the input was changed to %s", buffer)
	}
	clear(buffer)
	return string(bytes.Join(events, []byte("\n"))), err
}

// Each way of compiling a script that takes another path through the runtime.
var modes = map[string]string{"plain": "", "stateful": "if (!__e) C.state;", "assigning": "if (!__e) __e = {};"}

func TestWhatComesOut(t *testing.T) {
	const odd = `{"z":1.10,"10":1e2,"id":123456789012345678901234567890,"s":"caf\u00e9 \/","a":[-0,2.50],"o":{"k":1e400}}`
	for _, c := range []struct{ name, script, in, want string }{
		{"untouched", ``, odd, odd},
		{"read", `JSON.stringify(__e); for (const k in __e) __e[k]; __e.a[1]`, odd, odd},
		{"written back", `const walk = (o) => { for (const k in o) o[k] = typeof o[k] === 'object' ? walk(o[k]) : o[k]; return o }; walk(__e)`, odd, odd},
		{"a sort is stable", `__e.a.sort((x, y) => -(x.k - y.k)); __e.a.note = 2`, `{"a":[{"k":1,"n":1},{"k":1,"n":2}]}`, `{"a":[{"k":1,"n":1},{"k":1,"n":2}]}`},
		{"new keys go last", `__e.x = 1; __e[0] = 2`, `{"b":1.0}`, `{"b":1.0,"x":1,"0":2}`},
		{"frozen", `Object.freeze(__e.o); Object.freeze(__e.a); Object.freeze(__e)`, odd, odd},
		{"edited once ordinary", `__e[Symbol()] = 1; __e.a.note = 1; __e.a.push(1); delete __e.x; __e.x = 1; __e.b = 2`, `{"x":0,"9":1.0,"a":[1.50]}`, `{"9":1.0,"a":[1.50,1],"x":1,"b":2}`},
		{"a delete under a repeated key", `delete __e.u.pw`, `{"u":{"pw":1},"u":{"n":1}}`, `{"u":{"n":1}}`},
		{"nested write", `__e.a.b.c = 2`, `{"a":{"p":1.50,"b":{"c":1,"q":1E3}}}`, `{"a":{"p":1.50,"b":{"c":2,"q":1E3}}}`},
		{"write in an array", `__e.a[0].k++; __e.a.push(3)`, `{"a":[{"k":1,"p":1.0},2.0]}`, `{"a":[{"k":2,"p":1.0},2.0,3]}`},
		{"sorted", `__e.a.sort(); __e.b = __e.b.filter((n) => n > 1)`, `{"a":[2.0,1.0],"b":[1.0,2.0]}`, `{"a":[1.0,2.0],"b":[2.0]}`},
		{"an equal neighbour", `__e.a[0] = 2`, `{"a":[1,2.0]}`, `{"a":[2,2.0]}`},
		{"moved", `__e.b = __e.a; __e.p = __e.o; delete __e.a; delete __e.o`, `{"a":[1.0],"o":{"k":1.0}}`, `{"b":[1.0],"p":{"k":1.0}}`},
		{"copied by spread", `const {x, ...rest} = __e; __e = rest; emit({...rest})`, `{"x":1,"n":0.12345678901234567890}`, "{\"n\":0.12345678901234567890}\n{\"n\":0.12345678901234567890}"},
		{"alias", `__e.b = __e.a; __e.b.n = 2`, `{"a":{"n":1}}`, `{"a":{"n":2},"b":{"n":2}}`},
		{"wrapped", `__e = {inner: __e}`, `{"n":1.0}`, `{"inner":{"n":1.0}}`},
		{"long integers", `__e.t = [typeof __e.a, typeof __e.b, typeof __e.c]; __e.b++`, `{"a":9007199254740992,"b":9007199254740993,"c":-9007199254740993}`,
			`{"a":9007199254740992,"b":9007199254740994,"c":-9007199254740993,"t":["number","bigint","bigint"]}`},
		{"long integers in text", `__e.s = JSON.stringify(JSON.parse(__e.s), null, 1)`, `{"s":"[9007199254740995]"}`, `{"s":"[\n 9007199254740995\n]"}`},
		{"new values", `Object.assign(__e, {d: new Date(0), gone: undefined, f() {}, nan: NaN, big: 1e21, small: 1e-7, z: -0, s: '"\n\x01😀', h: [, undefined]})`, `{"gone":1}`,
			`{"d":"1970-01-01T00:00:00.000Z","nan":null,"big":1e+21,"small":1e-7,"z":0,"s":"\"\n\u0001😀","h":[null,null]}`},
		{"a parsed value is new", `__e.p = JSON.parse(__e.p)`, `{"p":"{\"a\": 1.0,\n\"a\": 1.50}"}`, `{"p":{"a":1.5}}`},
		{"repeated keys", `__e.n = __e.pw.length; delete __e.pw; __e.o.k = 3`, `{"pw":"a","o":{"k":1},"pw":"bb","o":{"k":1,"k":2}}`, `{"o":{"k":3},"n":2}`},
		{"no __proto__ is inherited", `__e.seen = [__e.k in __e, __e.k in {}]`, `{"k":"__proto__"}`, `{"k":"__proto__","seen":[false,false]}`},
		{"keys like built-ins", `__e.seen = [__e.constructor, __e.__proto__.x]; __e.o.__proto__ = 1; __e.toString = 2`, `{"__proto__":{"x":1},"constructor":1,"o":{}}`,
			`{"__proto__":{"x":1},"constructor":1,"o":{"__proto__":1},"seen":[1,1],"toString":2}`},
		{"stray bytes", `__e.s = __e.s.replace('open', 'shut'); __e.v = Object.values(__e)[1]`, "{\"s\":\"caf\xe9 open\\n\",\"k\xe9\":1}", "{\"s\":\"caf\xe9 shut\\n\",\"k\xe9\":1,\"v\":1}"},
		{"keys that differ in a stray byte", `for (const k in __e) __e[k] += 1; __e.copy = Object.assign(Object.create(null), __e)`, "{\"p\xe9\":1,\"p\xe8\":2}",
			"{\"p\xe9\":2,\"p\xe8\":3,\"copy\":{\"p\xe9\":2,\"p\xe8\":3}}"},
		{"keys that differ in half a pair", `for (const k of Object.keys(__e)) __e[k] = 0`, `{"\ud83d":1,"\ud83e":2}`, `{"\ud83d":0,"\ud83e":0}`},
		{"a copy keeps its order", `__e = {...__e, x: 1}`, `{"b":1.0,"10":2,"2":3}`, `{"b":1.0,"10":2,"2":3,"x":1}`},
		{"groups in a look-ahead", `__e.m = __e.s.match(/^(?=.*user=(\w+))(?=.*id=(\d+))/); __e.m.pad = 1`, `{"s":"é id=7 user=bob"}`, `{"s":"é id=7 user=bob","m":["","bob","7"]}`},
		{"classes of surrogates", `__e.s = __e.s.replace(/[\ud800-\uDBFF][\udc00-\udfff]|[\u2000-\u3300]/g, '')`, `{"s":"a😀b✓"}`, `{"s":"ab"}`},
		{"a choice of emoji", `__e.s = __e.s.replace(/🎉|😀/g, '1').replace(/\ud83c[\udf00-\udfff]|\ud83d[\udc00-\ude4f]/g, '2')`, `{"s":"😀🎉💩🌍🚚"}`, `{"s":"1122🚚"}`},
		{"a long match", `__e.ok = /^"(?:[^"\\]|\\.)*"$/.test('"' + 'a'.repeat(1e5) + '"')`, `{}`, `{"ok":true}`},
		{"a long array", `__e.a = JSON.parse('[' + '1,'.repeat(5e4) + '2]'); __e.n = __e.a.length; __e.a.push(3); __e.a = __e.a.slice(-2)`, `{}`, `{"a":[2,3],"n":50001}`},
		{"half a pair", `__e.a = __e.s.slice(1); __e.u += '!'`, `{"s":"💩","u":"\udc80\ud83d\ude00"}`, `{"s":"💩","u":"\udc80😀!","a":"\udca9"}`},
		{"indented input", `__e.c = 1`, "{\n  \"a\": [\n    \"x y\"\n  ]\n}\n", `{"a":["x y"],"c":1}`},
		{"dropped", `return drop()`, `{}`, ``},
		{"emitted as it was", `const row = {}; for (row.r of __e.rows) emit(row); emit(__e); delete __e.rows`, `{"rows":[1,2]}`, "{}\n{\"r\":1}\n{\"r\":2}\n{\"rows\":[1,2]}"},
		{"emit inside toJSON", `__e.a = 'x'; __e.b = {toJSON() { emit({n: 1}); return 'y' }}`, `{}`, "{\"a\":\"x\",\"b\":\"y\"}\n{\"n\":1}"},
		{"replaced in a closure", `[1].forEach(() => { ({a: __e} = __e) }); return 5`, `{"a":{"b":1}}`, `{"b":1}`},
	} {
		for mode, prefix := range modes {
			program := compile(t, prefix+c.script, jsruntime.Options{})
			for range 2 { // the second event gets recycled objects
				if got, err := run(t, program, c.in); got != c.want || err != nil {
					t.Errorf("%s (%s):\n got %s, %v\nwant %s", c.name, mode, got, err, c.want)
				}
			}
		}
	}
}

func TestNothingCarriesOver(t *testing.T) {
	program := compile(t, `
		var seen; __e.seen = [seen, __e.inherited, ({}).polluted, /a/g.lastIndex]; seen = 1;
		if (__e.key) { Object.setPrototypeOf(__e, {inherited: 1}); const o = {}; (o[__e.key] ??= {}).polluted = 1 }`, jsruntime.Options{})
	if _, err := run(t, program, `{"key":"__proto__"}`); err != nil {
		t.Fatal(err)
	}
	if got, _ := run(t, program, `{}`); got != `{"seen":[null,null,null,0]}` {
		t.Errorf("got %s", got)
	}
}

func TestKeysFromAnEventCannotChangeBuiltins(t *testing.T) {
	program := compile(t, `
		for (const key of Object.keys(__e).filter((k) => k.includes('.'))) {
			const path = key.split('.'), last = path.pop();
			path.reduce((o, part) => o[part] ??= {}, __e)[last] = __e[key];
			delete __e[key];
		}
		__e.seen = [__e.role, __e.toString.role, ''.role]`, jsruntime.Options{})
	for _, key := range []string{"constructor.prototype.role", "constructor.keys", "constructor.prototype.toString", "toString.role", "s.constructor.prototype.role", "s.split.constructor.prototype.role"} {
		if got, err := run(t, program, `{"s":"","`+key+`":"admin"}`); err == nil {
			t.Errorf("%s gave %s", key, got)
		}
		if got, err := run(t, program, `{"a.valueOf":1}`); got != `{"a":{"valueOf":1},"seen":[null,null,null]}` {
			t.Errorf("after %s: %s, %v", key, got, err)
		}
	}
}

func TestAModuleKeepsWhatItCaches(t *testing.T) {
	program, err := pipeline.Compile("s.js", `import {once, levels} from './lib.js'; __e = {who: __e.user.name, rank: once(levels)[__e.level]}`,
		jsruntime.Options{FS: fstest.MapFS{"lib.js": {Data: []byte(`
		export const once = (f) => f.value ??= f();
		export function levels() { return {INFO: 6, ERROR: 3} }`)}}})
	if err != nil {
		t.Fatal(err)
	}
	for level, rank := range map[string]int{"INFO": 6, "ERROR": 3} {
		if got, err := program.Run(t.Context(), []byte(`{"user":{"name":"a"},"level":"`+level+`"}`)); fmt.Sprintf("%s", got.Events) != fmt.Sprintf(`[{"who":"a","rank":%d}]`, rank) {
			t.Errorf("%s: got %s, %v", level, got.Events, err)
		}
	}
}

func TestStateKeepsEventsAndSurvivesFailures(t *testing.T) {
	program := compile(t, `
		C.state.first ??= __e; C.state.name ??= __e.user.name; C.state.n = (C.state.n ?? 0) + 1;
		if (__e.fail) throw new Error('no');
		if (__e.last) __e = {first: C.state.first, name: C.state.name, n: C.state.n}`, jsruntime.Options{})
	var got string
	for _, in := range []string{`{"user":{"name":"a","p":1.0},"tags":[{"t":1}]}`, `{"fail":true}`, `{"user":{"name":"b"}}`, `{"last":true}`} {
		got, _ = run(t, program, in)
	}
	if want := `{"first":{"user":{"name":"a","p":1.0},"tags":[{"t":1}]},"name":"a","n":4}`; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestManyGoroutines(t *testing.T) {
	const goroutines, each = 8, 200
	stateless := compile(t, `__e.o.twice = __e.o.n * 2`, jsruntime.Options{})
	counter := compile(t, `__e.n = C.state.n = (C.state.n ?? 0) + 1`, jsruntime.Options{})
	var wg sync.WaitGroup
	for g := range goroutines {
		wg.Go(func() {
			for i := g * each; i < (g+1)*each; i++ {
				got, err := run(t, stateless, fmt.Sprintf(`{"o":{"n":%d}}`, i))
				if want := fmt.Sprintf(`{"o":{"n":%d,"twice":%d}}`, i, 2*i); got != want {
					t.Errorf("got %s, %v; want %s", got, err, want)
				}
				if _, err := run(t, counter, `{}`); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	if got, _ := run(t, counter, `{}`); got != fmt.Sprintf(`{"n":%d}`, goroutines*each+1) {
		t.Errorf("the counter reads %s", got)
	}
}

func TestTheDeepestEventCanBeWalked(t *testing.T) {
	nested := func(leaf string) string { return strings.Repeat(`{"a":`, 1000) + leaf + strings.Repeat(`}`, 1000) }
	program := compile(t, `const walk = (o) => Object.keys(o).forEach((k) => typeof o[k] === 'object' ? walk(o[k]) : o[k]++); walk(__e)`, jsruntime.Options{})
	if got, err := run(t, program, nested("1")); got != nested("2") {
		t.Errorf("got %.60s, %v", got, err)
	}
}
