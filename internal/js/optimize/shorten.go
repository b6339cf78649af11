package optimize

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"

	"github.com/restamp/restamp/internal/js/syntax"
)

// These methods are worth a helper. It works for any receiver, so the lists bear on speed alone. It evaluates
// the arguments before it finds the method, and gains less on arrays and the like, so those take only inert ones.
var (
	textMethods = strings.Fields(`charAt charCodeAt endsWith includes indexOf lastIndexOf match matchAll padEnd padStart repeat replace replaceAll
		slice split startsWith substr substring toLowerCase toUpperCase trim trimEnd trimStart`)
	otherMethods = strings.Fields("at concat every exec filter flatMap forEach getTime join map push reduce some sort test toISOString")
)

// shorten replaces the syntax for which goja allocates: iterators, references and negative numbers. It also spares common methods the search for them.
func (o *optimizer) shorten(node ast.Node, parents []ast.Node) ast.Node {
	inChain := func() bool { return slices.ContainsFunc(parents, is[*ast.OptionalChain]) } // which a helper would cut
	switch node := node.(type) {
	case *ast.ForInStatement:
		return &ast.ForOfStatement{For: node.For, Into: node.Into, Source: o.call(Enumerate, node.Source, node.Source), Body: node.Body}
	case *ast.ForOfStatement:
		o.noteConsumed(node.Source)
		node.Source = o.call(Iterate, node.Source, node.Source)
	case *ast.UnaryExpression:
		if number, ok := node.Operand.(*ast.NumberLiteral); ok && node.Operator == token.MINUS {
			if n, ok := number.Value.(int64); ok && n != 0 {
				return &ast.NumberLiteral{Idx: node.Idx, Literal: "-" + number.Literal, Value: -n}
			}
		}
	case *ast.AssignExpression:
		mayBeDefault := is[*ast.PropertyKeyed](syntax.Parent(parents, 1)) || is[*ast.ArrayPattern](syntax.Parent(parents, 1))
		if node.Operator == token.ASSIGN && !mayBeDefault && !o.Retains {
			return o.assignField(node)
		}
		return expandLogicalAssignment(node)
	case *ast.DotExpression:
		if node.Identifier.Name == "length" && !is[*ast.SuperExpression](node.Left) &&
			!isCalled(node, syntax.Parent(parents, 1)) && syntax.Writer(node, parents) == nil && !inChain() {
			return o.callFor(Length, node)
		}
	case *ast.CallExpression:
		if o.Scopes.GlobalPath(node.Callee) == "Array.from" && !o.modulesRun && len(node.ArgumentList) > 0 {
			o.noteConsumed(node.ArgumentList[0])
		}
		method, ok := node.Callee.(*ast.DotExpression)
		if ok && o.isWorthAHelper(method, node.ArgumentList) && !inChain() {
			return o.callFor(Method+Helper(method.Identifier.Name.String()), method, node.ArgumentList...)
		}
	}
	return node
}

// assignField is for an assignment that has been guarded, in a script whose objects are mostly light.
func (o *optimizer) assignField(node *ast.AssignExpression) ast.Expression {
	var owner, key ast.Expression
	var failsAt file.Idx
	switch field := node.Left.(type) {
	case *ast.DotExpression:
		owner, key, failsAt = field.Left, text(&field.Identifier), field.Identifier.Idx
	case *ast.BracketExpression:
		owner, key, failsAt = field.Left, field.Member, field.LeftBracket
	}
	switch {
	case o.isEvent(owner) && is[*ast.StringLiteral](key):
		*ownerOf(node.Left) = o.helper(Fields, owner)
		return node
	case helperOf(owner) == WriteOwner:
		owner = owner.(*ast.CallExpression).ArgumentList[0]
	case helperOf(key) == WriteKey:
		key = key.(*ast.CallExpression).ArgumentList[1]
	default:
		return node
	}
	if is[*ast.ThisExpression](owner) || is[*ast.SuperExpression](owner) { // an instance is ordinary
		return node
	}
	call := o.call(Assign, node.Left, owner, key, node.Right)
	call.LeftParenthesis = failsAt
	return call
}

// noteConsumed is for an expression whose value is only iterated over, so that the script never has its iterator.
func (o *optimizer) noteConsumed(source ast.Expression) {
	if helperOf(source) == Method+"matchAll" {
		call := source.(*ast.CallExpression)
		call.Callee = o.helper(MatchAll, call.Callee)
	}
}

// expandLogicalAssignment turns `x ??= y` into `x ?? (x = y)`.
func expandLogicalAssignment(node *ast.AssignExpression) ast.Node {
	if !is[*ast.Identifier](node.Left) || node.Operator != token.COALESCE && node.Operator != token.LOGICAL_OR && node.Operator != token.LOGICAL_AND {
		return node
	}
	plain := *node
	plain.Operator = token.ASSIGN
	return &ast.BinaryExpression{Operator: node.Operator, Left: node.Left, Right: &plain}
}

// callFor stands in for a property, and fails at the same position.
func (o *optimizer) callFor(helper Helper, property *ast.DotExpression, arguments ...ast.Expression) ast.Expression {
	call := o.call(helper, property, append([]ast.Expression{property.Left}, arguments...)...)
	call.LeftParenthesis = property.Identifier.Idx
	return call
}

func (o *optimizer) isWorthAHelper(method *ast.DotExpression, arguments []ast.Expression) bool {
	switch name := method.Identifier.Name.String(); {
	case is[*ast.SuperExpression](method.Left):
		return false
	case slices.Contains(textMethods, name):
		return !slices.ContainsFunc(arguments, hasEffects)
	default:
		return slices.Contains(otherMethods, name) && !slices.ContainsFunc(arguments, o.mayVary)
	}
}

// mayVary reports false for a rewritten expression that runs none of the script, and that nothing run before it can change.
func (o *optimizer) mayVary(node ast.Expression) bool {
	if site, ok := node.(*ast.BinaryExpression); ok && helperOf(site.Right) == Keep {
		return false
	}
	if v := o.Scopes.Variable(node); v != nil {
		return v.Assigned || v.Declarations > 1 || o.evals
	}
	return !isConstant(node) && !syntax.IsFunction(node)
}

// hasEffects reports whether it could be seen that an argument was evaluated before its method was found.
func hasEffects(argument ast.Expression) (found bool) {
	syntax.Walk(argument, func(node ast.Node, parents []ast.Node) {
		switch node := node.(type) {
		case *ast.CallExpression:
			found = found || !slices.ContainsFunc(parents, syntax.IsFunction) && !slices.Contains([]Helper{Reuse, Keep, Length, Sum, ArrayLiteral}, helperOf(node))
		case *ast.AssignExpression, *ast.NewExpression, *ast.YieldExpression, *ast.SpreadElement, *ast.UnaryExpression, *ast.TemplateLiteral:
			found = found || !slices.ContainsFunc(parents, syntax.IsFunction) && !isConstant(node.(ast.Expression))
		}
	})
	return found
}
