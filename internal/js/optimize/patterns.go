package optimize

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/restamp/restamp/internal/js/syntax"
)

// goja takes an array apart with an iterator, and allocates for each key of an object. So a
// pattern that runs none of the script between its steps becomes plain reads:
//
//	const {a, b: [c, d = 0], ...rest} = x
//	const t = x, a = t.a, u = Take(t.b, 2), c = u[0], d = u[1] === void 0 ? 0 : u[1], rest = ObjectRest(t, "a", "b")

// unpack replaces the patterns of declarations, loops and arrow functions.
func (o *optimizer) unpack(node ast.Node) {
	switch node := node.(type) {
	case *ast.LexicalDeclaration:
		var list []*ast.Binding
		for _, binding := range node.List {
			if o.isSimple(binding.Target) {
				list = o.appendReads(list, binding.Target, binding.Initializer)
				continue
			}
			if pattern, ok := binding.Target.(*ast.ObjectPattern); ok && pattern.Rest != nil {
				binding.Initializer = o.call(OwnKeys, binding.Initializer, binding.Initializer)
			}
			list = append(list, binding)
		}
		node.List = list
	case *ast.ForOfStatement:
		o.unpackItem(node)
	case *ast.ArrowFunctionLiteral:
		o.unpackParameter(node)
	}
}

// withoutDefault splits `target = value`. For any other element, value is nil.
func withoutDefault(element ast.Expression) (target, value ast.Expression) {
	if assignment, ok := element.(*ast.AssignExpression); ok {
		return assignment.Left, assignment.Right
	}
	return element, nil
}

// patternProperty returns the key of a pattern's property, or nil unless that is a name, and what takes its value.
func patternProperty(property ast.Property) (key *ast.StringLiteral, element ast.Expression) {
	if short, ok := property.(*ast.PropertyShort); ok && short.Initializer != nil {
		return text(&short.Name), assign(&short.Name, short.Initializer)
	}
	name, element, computed := dataProperty(property)
	if name == nil || computed {
		return nil, nil
	}
	return name.(*ast.StringLiteral), element
}

// isSimple reports whether a target is a pattern that can become plain reads.
func (o *optimizer) isSimple(target ast.Node) bool {
	isElement := func(element ast.Expression, mayNest bool) bool {
		target, value := withoutDefault(element)
		return (value == nil || isConstant(value)) && (is[*ast.Identifier](target) || mayNest && o.isSimple(target))
	}
	switch pattern := target.(type) {
	case *ast.ArrayPattern: // Take has gone through all the items before the first is read
		return pattern.Rest == nil && len(pattern.Elements) > 0 &&
			!slices.ContainsFunc(pattern.Elements, func(element ast.Expression) bool { return element != nil && !isElement(element, false) })
	case *ast.ObjectPattern: // with no read, nothing would throw for null
		return len(pattern.Properties) > 0 && (pattern.Rest == nil || !o.RunsUnseenCode) && !slices.ContainsFunc(pattern.Properties, func(property ast.Property) bool {
			key, element := patternProperty(property)
			return key == nil || !isElement(element, true)
		})
	}
	return false
}

// appendReads appends the bindings for an identifier or a simple pattern, with or without a default.
func (o *optimizer) appendReads(list []*ast.Binding, element, source ast.Expression) []*ast.Binding {
	target, value := withoutDefault(element)
	if value != nil {
		absent := &ast.BinaryExpression{Operator: token.STRICT_EQUAL, Left: hold(source), Right: undefined(value), Comparison: true}
		source = &ast.ConditionalExpression{Test: absent, Consequent: value, Alternate: identifier(scratch, value)}
	}
	whole := func() *ast.Identifier { return temporary("whole", target) }
	switch pattern := target.(type) {
	case *ast.ArrayPattern:
		list = append(list, &ast.Binding{Target: whole(), Initializer: o.call(Take, source, source, integer(len(pattern.Elements), pattern))})
		for i, element := range pattern.Elements {
			if element != nil {
				list = o.appendReads(list, element, &ast.BracketExpression{Left: whole(), Member: integer(i, element), LeftBracket: element.Idx0(), RightBracket: element.Idx0()})
			}
		}
	case *ast.ObjectPattern:
		list = append(list, &ast.Binding{Target: whole(), Initializer: unnamed(source)})
		arguments := []ast.Expression{whole()}
		for _, property := range pattern.Properties {
			key, element := patternProperty(property)
			list = o.appendReads(list, element, &ast.DotExpression{Left: whole(), Identifier: ast.Identifier{Name: key.Value, Idx: key.Idx}})
			arguments = append(arguments, key)
		}
		if pattern.Rest != nil {
			list = o.appendReads(list, pattern.Rest, o.call(ObjectRest, pattern, arguments...))
		}
	default:
		list = append(list, &ast.Binding{Target: target.(*ast.Identifier), Initializer: source})
	}
	return list
}

// readBefore returns `{ let pattern = t; body }`, and t to stand in the pattern's place.
func (o *optimizer) readBefore(pattern ast.BindingTarget, body ast.Statement, kind token.Token) (*ast.Identifier, *ast.BlockStatement) {
	declaration := &ast.LexicalDeclaration{Idx: pattern.Idx0(), Token: kind, List: o.appendReads(nil, pattern, temporary("given", pattern))}
	return temporary("given", pattern), block(pattern, declaration, body)
}

// unpackItem moves a loop's pattern into its body, unless the loop's head names one of its variables, which should throw.
func (o *optimizer) unpackItem(loop *ast.ForOfStatement) {
	item, ok := loop.Into.(*ast.ForDeclaration)
	movable := ok && o.isSimple(item.Target) && !o.evals
	syntax.Walk(loop.Source, func(node ast.Node, _ []ast.Node) {
		v := o.Scopes.Variable(node)
		movable = movable && (v == nil || v.Scope != ast.Node(loop))
	})
	if !movable {
		return
	}
	kind := token.LET
	if item.IsConst {
		kind = token.CONST
	}
	item.Target, loop.Body = o.readBefore(item.Target, loop.Body, kind)
}

// unpackParameter moves a last parameter's pattern into the body, where no parameter can see another.
func (o *optimizer) unpackParameter(function *ast.ArrowFunctionLiteral) {
	parameters := function.ParameterList.List
	at := slices.IndexFunc(parameters, func(p *ast.Binding) bool { return !is[*ast.Identifier](p.Target) })
	if at < 0 || at != len(parameters)-1 || !o.isSimple(parameters[at].Target) || function.ParameterList.Rest != nil || len(function.DeclarationList) > 0 ||
		slices.ContainsFunc(parameters, func(p *ast.Binding) bool { return p.Initializer != nil }) {
		return
	}
	body, ok := function.Body.(ast.Statement)
	if !ok {
		body = &ast.ReturnStatement{Return: function.Body.Idx0(), Argument: function.Body.(*ast.ExpressionBody).Expression}
	}
	parameters[at].Target, function.Body = o.readBefore(parameters[at].Target, body, token.LET)
}
