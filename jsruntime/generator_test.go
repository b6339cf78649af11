package jsruntime_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// author writes random scripts that make helpers, classes, tables and patterns, give them
// the names of built-ins and of each other, and then read, change and compare them.
type author struct {
	editor
	names []string
}

// misleadingNames are ones that an optimiser might take for a built-in's.
var misleadingNames = strings.Fields("match replace test exec push map filter keys has get add freeze split length Math parseInt Date assign keep reuse iterate spread")

// The templates have these holes: VAL a value, NAME a variable, NEW a new variable, PROP a property and KEY a key.
var (
	valueTemplates = []string{
		`1`, `'a'`, `__e.n`, `__e.s`, `__e.list`, `__e.o`, `__e`, `NAME`, `NAME`, `JSON.parse(__e.json)`, `__e.s.split(' ')`,
		`[]`, `({})`, `[1, 2]`, `['b', 'a']`, `[VAL, VAL]`, `[[1], [2]]`, `({a: 1, PROP: 2})`, `({a: VAL, PROP: VAL})`, `({[KEY]: VAL, ...VAL})`,
		`new Set([1, 'a'])`, `new Set([VAL])`, `new Map([['a', VAL]])`, `Object.freeze({a: 1})`, `Object.freeze([VAL])`,
		`/\d+/`, `/\d+/g`, `/\w/y`, `/(?<a>\d)(x)?/g`, `new RegExp('\\d', 'g')`, `/(?<a>\d)/.exec(__e.s)`,
		`((x) => x)`, `(() => NAME)`, `((x) => x.PROP)`, `((x) => ++x.lastIndex)`, `((x) => x.a = (x.a ?? 0) + 1)`, `(() => VAL)`, `(([a, b]) => [b, a])`,
		`(function (x) { return this })`, `({PROP(x) { return x.a = (x.a ?? 0) + 1 }})`, `({PROP: (re, s) => re.exec(s)?.[0]})`, `({n: 0, set a(v) { this.n += v }})`,
	}
	declarationTemplates = []string{
		`const NEW = VAL`, `const NEW = VAL`, `const NEW = VAL`, `let NEW = VAL`, `var NEW = VAL`, `const NEW = NAME`, `const {a: NEW = VAL} = {}`, `const [NEW] = [VAL]`,
		`function NEW(x) { return VAL }`, `function NEW(x) { ACT }`, `function* NEW() { yield VAL }`, `const NEW = (x) => { ACT }`,
		`class NEW { constructor(x) { this.a = x } PROP() { return VAL } static PROP() { return this.a = (this.a ?? 0) + 1 } }`,
		`class NEW { #n = VAL; a = VAL; PROP(x) { return #n in Object(x) } }`, `class NEW extends Error { constructor() { super('m'); this.name = 'mine' } }`,
	}
	actionTemplates = []string{
		`see(NAME)`, `see(NAME)`, `see(VAL)`, `see(NAME[KEY])`, `see(NAME.PROP)`, `see(NAME(VAL))`, `see(NAME(NAME))`, `see(new NAME(VAL))`, `see(new NAME().PROP(VAL))`,
		`see(NAME.PROP(VAL, __e.s))`, `see(NAME.PROP(/\d+/g, __e.s))`, `see(NAME.test(__e.s))`, `see(NAME.has(1))`, `see(__e.s.replace(NAME, '<$&>'))`, `see(__e.s.match(NAME))`,
		`see(NAME === NAME)`, `see(NAME() === NAME())`, `see(KEY in NAME)`, `see([...NAME])`, `see({...NAME})`, `see(__e.list.map(NAME))`, `see(Object.entries(NAME))`,
		`see(new Set([0, 1].map(() => VAL)).size)`, `for (const k in NAME) see(k)`, `for (const x of NAME) { see(x); break }`, `for (const [a, b] of Object.entries(NAME)) see(a)`,
		`const [a, b = 1] = NAME; see(b)`, `const {a: {a = 2}, b} = NAME; see([a, b])`, `see('<' + NAME + VAL)`, `see([VAL, ...NAME, VAL])`, `see([...__e.s.matchAll(NAME)])`, `const {a, ...rest} = NAME; see(rest)`, `see(Object.isFrozen(NAME))`, `see(JSON.stringify(NAME))`,
		`NAME[KEY] = __e.n`, `NAME.PROP = VAL`, `NAME.a = (NAME.a ?? 0) + 1`, `NAME.a.a = __e.n`, `NAME[0][0] = __e.n`, `NAME.prototype.a = __e.n`, `NAME.lastIndex++`, `NAME = VAL`,
		`delete NAME[KEY]`, `delete NAME?.a?.[KEY]`, `({n: NAME[KEY]} = __e)`, `for (NAME.a of [__e.n]);`, `NAME.length = 3`,
		`NAME.push(__e.n)`, `NAME.add(__e.n)`, `NAME.set(__e.n, 1)`, `NAME.get('a').a = __e.n`, `NAME.reverse()`, `NAME.shift()`, `NAME.unshift(1, 2)`, `NAME.splice(0, 1, 1, 2)`, `NAME.fill(__e.n)`,
		`[].push.call(NAME, __e.n)`, `[__e.n].forEach(new Set().add, NAME)`, `NAME.forEach((v, k, all) => all.a = __e.n)`, `NAME.compile('x')`,
		`Object.assign(NAME, {[KEY]: __e.n})`, `Object.defineProperty(NAME, KEY, {value: __e.n})`, `Object.freeze(NAME)`, `Object.setPrototypeOf(NAME, {b: __e.n})`,
		`Reflect.set(NAME, KEY, __e.n)`, `Reflect.deleteProperty(NAME, KEY)`, `new Proxy(NAME, {})[KEY] = __e.n`, `Object.create(NAME)[KEY] = __e.n`,
		`__e.o.b = Object.isExtensible(NAME)`, `{ const NAME = VAL; ACT }`, `if (__e.n % 2) { ACT }`, `for (let i = 0; i < 2; i++) { ACT }`,
	}
)

// observer describes a value, with what JSON would hide.
const observer = `const seen = [];
function describe(v, depth) {
	if (v !== Object(v)) return String(v);
	if (typeof v === 'function' && isNaN.toString.call(v).includes('[native code]') || depth > 2) return typeof v;
	const own = Reflect.ownKeys(v).filter((k) => !['stack', 'constructor'].includes(k));
	return [Array.isArray(v), String(v.b === 1), v instanceof Set || v instanceof Map ? [...v].map((x) => describe(x, depth + 1)) : 0,
		own.map((k) => [String(k), describe(Object.getOwnPropertyDescriptor(v, k).value, depth + 1)]).sort((x, y) => x[0] < y[0] ? -1 : 1)];
}
function see(v) { seen.push(describe(v, 0)) }
`

func (a *author) fill(template string, depth int) string {
	for _, hole := range []string{"ACT", "VAL", "NAME", "PROP", "KEY", "NEW"} {
		parts := strings.Split(template, hole)
		template = parts[0]
		for _, part := range parts[1:] {
			template += a.filling(hole, depth) + part
		}
	}
	return template
}

func (a *author) filling(hole string, depth int) string {
	switch {
	case hole == "PROP":
		return a.pick("a", "a", "match", "test", "has", "map", "replace")
	case hole == "KEY":
		return a.pick(`'a'`, `0`, `'1'`, `4`, `-1`, `'constructor'`, `Symbol.iterator`, `'😀'[0]`, `__e.s`)
	case hole == "NEW":
		a.names = append(a.names[1:], a.names[0])
		return a.names[len(a.names)-1]
	case hole == "NAME" && a.IntN(12) == 0: // perhaps one that is declared later
		return a.pick(a.names...)
	case hole == "NAME":
		return a.names[len(a.names)-1-a.IntN(2)*a.IntN(2)]
	case depth == 0:
		return "1"
	case hole == "ACT":
		return a.fill(a.pick(actionTemplates...), depth-1)
	}
	return a.fill(a.pick(valueTemplates...), depth-1)
}

func (a *author) program() string {
	a.names = nil
	for _, i := range a.Perm(len(misleadingNames))[:2+a.IntN(4)] {
		a.names = append(a.names, misleadingNames[i])
	}
	var script strings.Builder
	for i := range len(a.names) {
		declaration := a.pick(declarationTemplates...)
		if i == 0 { // so that most scripts get past their first line
			declaration = strings.ReplaceAll(strings.Replace(declaration, "VAL", a.pick(valueTemplates...), 1), "NAME", "1")
		}
		script.WriteString(a.fill(declaration, 1+min(i, 1)) + ";\n")
		for range a.IntN(5) {
			fmt.Fprintf(&script, "try { %s } catch (e) { seen.push(e.name) }\n", a.filling("ACT", 2))
		}
	}
	return observer + script.String() + "__e = {seen, list: describe(__e.list, 0), o: describe(__e.o, 0)}"
}

var authorsEvents = []string{
	`{"n":1,"s":"id 12 34","list":[3,"x",[1]],"o":{"a":{"a":1}},"json":"{\"a\":[1]}"}`,
	`{"n":2,"s":"7 up","list":[{"a":1}],"o":{"a":[2]},"json":"[[1],2]"}`,
	`{"n":3,"s":"id 12 34","list":[],"o":{},"json":"{}"}`,
}

func FuzzProgramsAgreeWithPlainGoja(f *testing.F) {
	for seed := range uint64(300) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		a := author{editor: editor{rand.New(rand.NewPCG(seed, 1))}}
		compareWithPlainGoja(t, a.program(), authorsEvents...)
	})
}
