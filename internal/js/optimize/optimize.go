// Package optimize rewrites a script's syntax tree for speed and safety, without changing what it computes.
//
// Each change is proven from the script's resolved variables, or calls a helper that checks
// at run time. Package value supplies the helpers.
package optimize

import (
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/restamp/restamp/internal/js/syntax"
)

// Helper names a function that a rewritten script calls. Each name has a space in it, so that no script can spell it.
type Helper string

// The guards return their last argument.
const (
	WriteOwner Helper = "helper write owner" // (x) comes before x.name = … and delete x[key]
	WriteKey   Helper = "helper write key"   // (x, key) comes before x[key] = …
	Ordinary   Helper = "helper ordinary"    // (x) comes before x is asked for, or given, a private name
	OwnKeys    Helper = "helper own keys"    // (x) comes before goja itself copies the properties of x
	CheckText  Helper = "helper check text"  // (x) throws for a string that is too long
)

// The other helpers stand in for syntax.
const (
	ArrayLiteral Helper = "helper array literal"
	// ArraySpread builds [a, ...more], up to and including one spread. It takes the array so far or
	// null, then items, and last whatever is spread. ArrayEnd is the same without that.
	ArraySpread Helper = "helper array spread"
	ArrayEnd    Helper = "helper array end"
	// Sum is + for two operands, one of them a string, and then any more strings. Template converts as a template does.
	Sum      Helper = "helper sum"
	Template Helper = "helper template"
	// ObjectLiteral builds {a: 1, ...more}, up to and including one spread. It takes the object
	// so far or null, then pairs of a key and a value, and last whatever is spread.
	ObjectLiteral Helper = "helper object literal"
	ObjectRest    Helper = "helper object rest"  // (source, ...other keys) is the rest of {a, b, ...rest} = source
	PropertyKey   Helper = "helper property key" // converts a computed key
	// Iterate returns its argument, or a cheaper iterator over the same items, which must go straight
	// to a loop.
	Iterate   Helper = "helper iterate"
	Take      Helper = "helper take"      // (x, n) is an array that opens with the first n items of x
	Spread    Helper = "helper spread"    // is Iterate, and throws for a list that is too long to copy
	Enumerate Helper = "helper enumerate" // returns an iterator over the keys that for-in gives
	MatchAll  Helper = "helper match all" // is Iterate(x.matchAll(pattern))
	Assign    Helper = "helper assign"    // (x, key, value) is x[key] = value, with its guard
	// Fields is no function: Fields.name = x is __e.name = x, without a search of the prototype.
	Fields Helper = "helper fields"
	Length Helper = "helper length of"
	Method Helper = "helper method " // followed by a name: (x, ...arguments) is x.name(...arguments)
	// Reuse takes the number of a site and its inputs. If it has no value, one is made and passed through Keep.
	Reuse Helper = "helper reuse"
	Kept  Helper = "helper kept" // is no function: Kept[number] is Reuse for a site with no inputs
	Keep  Helper = "helper keep"
)

// Result says how to run a rewritten script.
type Result struct {
	// Helpers are the arguments of the compiled function.
	Helpers []Helper
	// Retains is set unless it is proven that no value outlives its event.
	Retains bool
	// RunsUnseenCode is set if the script uses eval or the Function constructor.
	RunsUnseenCode bool
	// ReplacesEvent is set if the script may assign to __e.
	ReplacesEvent bool
}

type optimizer struct {
	*syntax.Tree
	Result
	evals      bool // so that any variable may be read or written unseen
	modulesRun bool // they do more than declare constants and confined values
	helpers    map[Helper]bool
	// globals holds what the main function uses of the built-ins that are looked up once, by dotted name.
	globals map[string]bool
	// outside holds the variables that are moved out of the main function; see hoist.go.
	outside  map[*syntax.Variable]placement
	sites    map[ast.Node]site
	numbered int // the sites so far
}

// Rewrite changes the tree. isBuiltin tells restamp's own functions by their full names.
func Rewrite(tree *syntax.Tree, isBuiltin func(name string) bool) Result {
	o := &optimizer{Tree: tree, helpers: map[Helper]bool{}, globals: map[string]bool{}}
	o.evals = tree.Globals["eval"]
	o.RunsUnseenCode = o.evals || tree.CompilesFunctions
	o.ReplacesEvent = o.evals || tree.Scopes.AssignsGlobal(syntax.Event)
	moves := o.Main != nil && !o.evals
	if moves {
		o.normalize()
	}
	o.modulesRun = o.Main == nil || !o.modulesHoldNothing()
	o.Retains = tree.UsesState || o.RunsUnseenCode || o.modulesRun
	if moves {
		o.placeVariables()
	}
	if !o.Retains {
		o.findSites()
	}
	syntax.Replace(o.Top, func(node ast.Node, parents []ast.Node) ast.Node {
		if moves && slices.Contains(parents, ast.Node(o.Main)) {
			o.bindGlobal(node, isBuiltin)
		}
		o.unpack(node)
		return o.reuse(node, o.lighten(o.shorten(o.guard(o.join(node), parents), parents), parents))
	})
	if moves {
		o.moveVariables()
	}
	o.Helpers = slices.Sorted(maps.Keys(o.helpers))
	for _, name := range append(slices.Clone(o.Helpers), scratch) {
		o.Outer.ParameterList.List = append(o.Outer.ParameterList.List, &ast.Binding{Target: identifier(string(name), o.Outer)})
	}
	return o.Result
}

// commonGlobals are worth looking up once for each runtime, rather than at each use. They are frozen by then.
var commonGlobals = strings.Fields(`Array BigInt Boolean C Date Error Infinity JSON Map Math NaN Number Object RegExp Set String
	decodeURIComponent drop emit encodeURIComponent isFinite isNaN parseFloat parseInt undefined`)

// commonFunctions are too. They make no use of this, unless a module has put others in their place.
var commonFunctions = strings.Fields(`Array.isArray Date.now Date.parse JSON.parse JSON.stringify Math.abs Math.ceil Math.floor Math.imul Math.max
	Math.min Math.round Math.trunc Number.isFinite Number.isInteger Object.assign Object.entries Object.fromEntries Object.hasOwn Object.keys Object.values`)

func (o *optimizer) bindGlobal(node ast.Node, isBuiltin func(string) bool) {
	if name := o.Scopes.Global(node); slices.Contains(commonGlobals, name) && !o.Scopes.AssignsGlobal(name) {
		o.globals[name] = true
	}
	if call, ok := node.(*ast.CallExpression); ok {
		_, method := call.Callee.(*ast.DotExpression)
		path := o.Scopes.GlobalPath(call.Callee)
		if method && (strings.HasPrefix(path, "C.") && isBuiltin(path) || !o.modulesRun && slices.Contains(commonFunctions, path)) {
			o.globals[path], call.Callee = true, identifier(path, call.Callee)
		}
	}
}
