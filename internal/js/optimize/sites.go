package optimize

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/restamp/restamp/internal/js/syntax"
)

// site is an expression that has no effect but to make a function, a class, a pattern or a table,
// from constants and from the variables that are its inputs. Package value keeps what it
// makes for later events, for as long as nothing writes to that.
type site struct {
	inputs []ast.Expression
	name   *ast.Identifier // that the function or class takes from its variable, or nil
}

// siteFinder tells which expressions are sites.
type siteFinder struct {
	*optimizer
	// open holds the functions and classes that use something of the event in hand.
	open map[ast.Node]bool
	// steady holds the variables that have the same value in each event, if their own sites last.
	steady map[*syntax.Variable]bool
}

func (o *optimizer) findSites() {
	f := siteFinder{optimizer: o, open: map[ast.Node]bool{}, steady: map[*syntax.Variable]bool{}}
	syntax.Walk(o.Top, f.noteOpen)
	for _, statement := range o.Main.Body.List {
		if b := bindingOf(statement); b != nil && o.Scopes.Variable(b.Target) != nil {
			f.steady[o.Scopes.Variable(b.Target)] = !o.Scopes.Variable(b.Target).Assigned && f.isInert(b.Initializer)
		}
	}
	o.sites = map[ast.Node]site{}
	syntax.Walk(o.Top, func(node ast.Node, parents []ast.Node) {
		value, ok := node.(ast.Expression)
		if !ok || !slices.ContainsFunc(parents, syntax.IsFunction) || !isWorthKeeping(value, syntax.Parent(parents, 1)) || !f.isInert(value) {
			return
		}
		var s site
		syntax.Walk(node, func(part ast.Node, above []ast.Node) {
			if slices.ContainsFunc(above, func(n ast.Node) bool { return syntax.IsFunction(n) || is[*ast.FieldDefinition](n) }) {
				return
			}
			delete(o.sites, part) // the whole is kept
			if v := o.Scopes.Variable(part); f.steady[v] {
				s.inputs = append(s.inputs, identifier(v.Name, part))
			}
		})
		if binding, ok := syntax.Parent(parents, 1).(*ast.Binding); ok && (syntax.IsFunction(node) || is[*ast.ClassLiteral](node)) {
			s.name = binding.Target.(*ast.Identifier)
		}
		o.sites[node] = s
	})
}

// isWorthKeeping leaves out what is empty, which is made to be filled, and functions whose name would be lost.
func isWorthKeeping(value ast.Expression, parent ast.Node) bool {
	switch value := value.(type) {
	case *ast.ArrayLiteral:
		return len(value.Value) > 0
	case *ast.ObjectLiteral:
		return len(value.Value) > 0
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassLiteral:
		binding, declared := parent.(*ast.Binding)
		return declared && is[*ast.Identifier](binding.Target) || is[*ast.CallExpression](parent) || is[*ast.NewExpression](parent) || is[*ast.ArrayLiteral](parent)
	}
	return is[*ast.RegExpLiteral](value) || is[*ast.NewExpression](value) || is[*ast.CallExpression](value)
}

// noteOpen marks what lies between a use and the thing that it uses, unless that lasts from event to event.
func (f siteFinder) noteOpen(node ast.Node, parents []ast.Node) {
	var provides func(ast.Node) bool
	if private, ok := node.(*ast.PrivateDotExpression); ok {
		node = &private.Identifier
	}
	switch v := f.Scopes.Variable(node); {
	case isContextual(node):
		provides = hasOwnContext
	case is[*ast.PrivateIdentifier](node):
		provides = func(around ast.Node) bool { return declaresPrivate(around, node.(*ast.PrivateIdentifier)) }
	case v != nil && f.outside[v] == 0 && !f.Scopes.Declares(node.(*ast.Identifier)) && (v.Scope != f.Body() || v.Scope == ast.Node(f.Main.Body)):
		provides = func(around ast.Node) bool { return around == v.Scope }
	default:
		return
	}
	for i := len(parents) - 1; i >= 0 && !provides(parents[i]); i-- {
		f.open[parents[i]] = true
	}
}

func declaresPrivate(node ast.Node, name *ast.PrivateIdentifier) bool {
	class, ok := node.(*ast.ClassLiteral)
	return ok && slices.ContainsFunc(class.Body, func(element ast.ClassElement) bool {
		key, _ := keyOfElement(element).(*ast.PrivateIdentifier)
		return key != nil && key.Name == name.Name
	})
}

// keyOfElement returns nil for an element that runs code when its class is made, and for a private method, on which no write could be seen.
func keyOfElement(element ast.ClassElement) ast.Expression {
	if method, ok := element.(*ast.MethodDefinition); ok && !method.Computed && !is[*ast.PrivateIdentifier](method.Key) {
		return method.Key
	}
	if field, ok := element.(*ast.FieldDefinition); ok && !field.Computed && !field.Static {
		return field.Key
	}
	return nil
}

// isPlainClass reports whether node is a class that runs none of its own code when it is made.
func isPlainClass(node ast.Node) bool {
	class, ok := node.(*ast.ClassLiteral)
	return ok && (class.SuperClass == nil || is[*ast.Identifier](class.SuperClass)) &&
		!slices.ContainsFunc(class.Body, func(element ast.ClassElement) bool { return keyOfElement(element) == nil })
}

// isInert reports whether an expression has no effect, and gives the same value for the same inputs.
func (f siteFinder) isInert(node ast.Expression) bool {
	switch node := node.(type) {
	case *ast.Identifier:
		name := f.Scopes.Global(node)
		return f.steady[f.Scopes.Variable(node)] || name != "" && name != syntax.Event && !isContextual(node)
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return !f.open[node] && node != ast.Expression(f.Main)
	case *ast.ClassLiteral:
		return !f.open[node] && isPlainClass(node) && (node.SuperClass == nil || f.isInert(node.SuperClass))
	}
	return is[*ast.RegExpLiteral](node) || isConstant(node) || f.isTable(node, f.isInert)
}

// reuse turns a site, which has been rewritten as now, into `Reuse(number, inputs) ?? Keep(now)`.
func (o *optimizer) reuse(was, now ast.Node) ast.Node {
	s, ok := o.sites[was]
	if !ok {
		return now
	}
	value := now.(ast.Expression)
	if s.name != nil { // `{f: () => …}.f` names a function as `const f` does
		property := &ast.PropertyKeyed{Key: text(s.name), Kind: ast.PropertyKindValue, Value: value, Computed: s.name.Name == "__proto__"}
		value = &ast.DotExpression{Left: &ast.ObjectLiteral{LeftBrace: was.Idx0(), RightBrace: was.Idx0(), Value: []ast.Property{property}}, Identifier: *s.name}
	}
	o.numbered++
	var kept ast.Expression
	if number := integer(o.numbered-1, was); len(s.inputs) > 0 {
		kept = o.call(Reuse, was, append([]ast.Expression{number}, s.inputs...)...)
	} else { // which takes half the time of a call
		kept = &ast.BracketExpression{Left: o.helper(Kept, was), Member: number, LeftBracket: was.Idx0(), RightBracket: was.Idx0()}
	}
	return &ast.BinaryExpression{Operator: token.COALESCE, Left: kept, Right: o.call(Keep, was, value)}
}
