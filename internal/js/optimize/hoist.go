package optimize

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/restamp/restamp/internal/js/syntax"
)

// A script has nowhere to put its helpers and tables but in its body, where they would be made
// again for each event. Variables at the top of the body are therefore moved out of it.

type placement int

const (
	// hoisted is for a confined value, whose whole declaration moves.
	hoisted placement = iota + 1
	// lifted is for a variable that closures use, so that those can be kept. Its declaration stays behind
	// as an assignment. A closure that outlived its event would see the next one's value.
	lifted
)

// normalize gives each function, class, const and let at the top of the body a statement of the form `let x = …`.
func (o *optimizer) normalize() {
	foldEnums(o.Main.Body)
	var functions, others []ast.Statement
	for _, statement := range o.Main.Body.List {
		switch s := statement.(type) {
		case *ast.LexicalDeclaration:
			for _, binding := range s.List {
				others = append(others, &ast.LexicalDeclaration{Idx: s.Idx, Token: s.Token, List: []*ast.Binding{binding}})
			}
			continue
		case *ast.ClassDeclaration:
			statement = let(identifier(s.Class.Name.Name.String(), s.Class.Name), s.Class)
		case *ast.FunctionDeclaration:
			if name := s.Function.Name; o.Scopes.Variable(name).Declarations == 1 {
				s.Function.Name = nil
				functions = append(functions, let(name, s.Function))
				continue
			}
		}
		others = append(others, statement)
	}
	o.Main.Body.List = slices.Concat(functions, others)
	o.Scopes = syntax.Resolve(o.Body())
}

// bindingOf returns nil unless a statement is `let x = …` or `const x = …`.
func bindingOf(statement ast.Statement) *ast.Binding {
	if declaration, ok := statement.(*ast.LexicalDeclaration); ok && len(declaration.List) == 1 {
		return declaration.List[0]
	}
	return nil
}

// declaredBy returns the variables of the body that a statement at its top declares with let or const.
func (o *optimizer) declaredBy(statement ast.Statement) (variables []*syntax.Variable) {
	if declaration, ok := statement.(*ast.LexicalDeclaration); ok {
		for _, binding := range declaration.List {
			syntax.Walk(binding.Target, func(node ast.Node, _ []ast.Node) {
				if v := o.Scopes.Variable(node); v != nil && v.Scope == ast.Node(o.Main.Body) && o.Scopes.Declares(node.(*ast.Identifier)) {
					variables = append(variables, v)
				}
			})
		}
	}
	return variables
}

func isInClosure(u use) bool {
	return slices.ContainsFunc(u.parents, func(node ast.Node) bool { return syntax.IsFunction(node) || is[*ast.ClassLiteral](node) })
}

// placeVariables fills in outside.
func (o *optimizer) placeVariables() {
	body := o.Main.Body.List
	uses := o.usesIn(body, o.Main.Body)
	runsAt := o.firstRuns(uses)
	o.outside = map[*syntax.Variable]placement{}
	lift := func(statement ast.Statement) {
		variables := o.declaredBy(statement)
		captured := slices.ContainsFunc(variables, func(v *syntax.Variable) bool { return slices.ContainsFunc(uses[v], isInClosure) })
		for _, v := range variables {
			delete(o.outside, v)
			if captured && !o.Retains {
				o.outside[v] = lifted
			}
		}
	}
	for i, statement := range body {
		// A use that came before the declaration should throw, as should an assignment to a constant.
		mayThrow := slices.ContainsFunc(o.declaredBy(statement), func(v *syntax.Variable) bool {
			return v.Constant && v.Assigned || v.Declarations > 1 || slices.ContainsFunc(uses[v], func(u use) bool { return runsAt(u) <= i })
		})
		switch binding := bindingOf(statement); {
		case binding == nil || mayThrow:
		case o.isConfined(binding, uses) && !usesContext(binding.Initializer):
			o.outside[o.Scopes.Variable(binding.Target)] = hoisted
		default:
			lift(statement)
		}
	}
	for settled := false; !settled; { // a function goes only if all that it uses goes
		settled = true
		for v, list := range uses {
			for _, u := range list {
				if user := bindingOf(body[u.statement]); user != nil && o.outside[v] == 0 && o.outside[o.Scopes.Variable(user.Target)] == hoisted {
					lift(body[u.statement])
					settled = false
				}
			}
		}
	}
}

// firstRuns returns a function that gives the earliest statement of the body during which a use may run.
// What is inside a declared function or class runs no sooner than a use of its name does.
func (o *optimizer) firstRuns(uses map[*syntax.Variable][]use) func(use) int {
	earliest, names := map[int]int{}, map[int]*syntax.Variable{}
	for i, statement := range o.Main.Body.List {
		if b := bindingOf(statement); b != nil && o.Scopes.Variable(b.Target) != nil && (syntax.IsFunction(b.Initializer) || isPlainClass(b.Initializer)) {
			earliest[i], names[i] = math.MaxInt, o.Scopes.Variable(b.Target)
		}
	}
	runsAt := func(u use) int {
		if at, deferred := earliest[u.statement]; deferred && !is[*ast.ClassLiteral](syntax.Parent(u.parents, 1)) { // extends runs at once
			return at
		}
		return u.statement
	}
	for settled := false; !settled; {
		settled = true
		for i, v := range names {
			for _, u := range uses[v] {
				if runsAt(u) < earliest[i] {
					earliest[i], settled = runsAt(u), false
				}
			}
		}
	}
	return runsAt
}

// usesContext reports whether an arrow function uses the this, arguments, super or new.target of what is around it.
func usesContext(root ast.Node) (found bool) {
	syntax.Walk(root, func(node ast.Node, parents []ast.Node) {
		found = found || isContextual(node) && !slices.ContainsFunc(parents, hasOwnContext)
	})
	return found
}

func isContextual(node ast.Node) bool {
	return is[*ast.ThisExpression](node) || is[*ast.SuperExpression](node) || is[*ast.MetaProperty](node) ||
		is[*ast.Identifier](node) && syntax.DottedName(node) == "arguments"
}

func hasOwnContext(node ast.Node) bool {
	field, ok := node.(*ast.FieldDefinition)
	return ok && !field.Computed || is[*ast.FunctionLiteral](node) || is[*ast.ClassStaticBlock](node)
}

// moveVariables turns the call of the main function into
//
//	((globals) => { moved; __main(main, release) })(globals)
//
// where release lets go of the lifted variables' values. Nothing moved can hide a module's variable from the module.
func (o *optimizer) moveVariables() {
	var moved, body, release []ast.Statement
	nothing := undefined(o.Main)
	for _, statement := range o.Main.Body.List {
		variables := o.declaredBy(statement)
		switch {
		case len(variables) == 0 || o.outside[variables[0]] == 0:
			body = append(body, statement)
		case o.outside[variables[0]] == hoisted:
			moved = append(moved, statement)
		default:
			for _, v := range variables {
				moved = append(moved, let(identifier(v.Name, statement), nil))
				release = append(release, &ast.ExpressionStatement{Expression: assign(identifier(v.Name, statement), nothing)})
			}
			for _, binding := range statement.(*ast.LexicalDeclaration).List {
				if is[*ast.Identifier](binding.Target) && o.Scopes.Variable(binding.Target) == nil { // a temporary
					body = append(body, let(binding.Target, binding.Initializer))
				} else {
					body = append(body, &ast.ExpressionStatement{Expression: assign(binding.Target, cmp.Or(binding.Initializer, nothing))})
				}
			}
		}
	}
	o.Main.Body.List = body

	statement := o.Top.List[o.MainIndex].(*ast.ExpressionStatement)
	start := call(identifier(syntax.MainFunction, o.Main), o.Main, arrow(o.Main, nil, release...))
	var parameters []*ast.Binding
	var arguments []ast.Expression
	for _, name := range slices.Sorted(maps.Keys(o.globals)) {
		parameters, arguments = append(parameters, &ast.Binding{Target: identifier(name, o.Main)}), append(arguments, path(name, o.Main))
	}
	statement.Expression = call(arrow(o.Main, parameters, append(moved, &ast.ExpressionStatement{Expression: start})...), arguments...)
}
