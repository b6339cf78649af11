package optimize

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/restamp/restamp/internal/js/syntax"
)

// guard shows package value each write to a property, and the syntax through which data could exhaust memory at one stroke.
func (o *optimizer) guard(node ast.Node, parents []ast.Node) ast.Node {
	switch node := node.(type) {
	case *ast.DotExpression, *ast.BracketExpression:
		if around := syntax.Writer(node, parents); around != nil && !is[*ast.OptionalChain](syntax.Parent(parents, 1)) {
			deleted, _ := syntax.Parent(around, 1).(*ast.UnaryExpression)
			return o.guardWrite(node.(ast.Expression), deleted != nil && deleted.Operator == token.DELETE, parents)
		}
	case *ast.UnaryExpression:
		if chain, ok := node.Operand.(*ast.OptionalChain); ok && node.Operator == token.DELETE {
			return o.guardOptionalDelete(node, chain, parents)
		}
	case *ast.ReturnStatement:
		o.guardResult(node, parents)
	case *ast.SpreadElement:
		parent := syntax.Parent(parents, 1)
		if is[*ast.ObjectLiteral](parent) {
			break
		}
		o.noteConsumed(node.Expression)
		if list, ok := parent.(*ast.ArrayLiteral); !ok || !o.isLight(list, parents) { // whose helper has its own guard
			node.Expression = o.call(Spread, node, node.Expression)
		}
	case *ast.AssignExpression:
		if node.Operator == token.PLUS && !is[*ast.NumberLiteral](node.Right) && o.repeats(parents) {
			return o.call(CheckText, node, node)
		}
	case *ast.BinaryExpression:
		if is[*ast.PrivateIdentifier](node.Left) {
			node.Right = o.call(Ordinary, node.Right, node.Right)
		}
		if isSum(node) && (!is[*ast.NumberLiteral](node.Right) || isSum(node.Left)) && !isSum(syntax.Parent(parents, 1)) && o.repeats(parents) {
			return o.call(CheckText, node, node)
		}
	}
	return node
}

// guardResult readies what a function returns to new, since a subclass or a built-in may go on to write to it.
func (o *optimizer) guardResult(result *ast.ReturnStatement, parents []ast.Node) {
	function, ok := syntax.Innermost(parents, syntax.IsFunction).(*ast.FunctionLiteral)
	if !ok || function == o.Main || function.Generator || result.Argument == nil || isConstant(result.Argument) {
		return
	}
	at, held := result.Argument, identifier(scratch, result.Argument)
	constructing := &ast.MetaProperty{Meta: identifier("new", at), Property: identifier("target", at), Idx: at.Idx0()}
	result.Argument = &ast.SequenceExpression{Sequence: []ast.Expression{
		hold(at),
		&ast.ConditionalExpression{Test: constructing, Consequent: o.call(Ordinary, at, held), Alternate: held},
	}}
}

func (o *optimizer) guardWrite(member ast.Expression, deleted bool, parents []ast.Node) ast.Expression {
	if dot, ok := member.(*ast.DotExpression); ok {
		if dot.Identifier.Name != "lastIndex" && !is[*ast.SuperExpression](dot.Left) {
			dot.Left = o.guardOwner(dot.Left, parents)
			return dot
		}
		member = &ast.BracketExpression{Left: dot.Left, Member: text(&dot.Identifier), LeftBracket: dot.Identifier.Idx, RightBracket: dot.Identifier.Idx}
	}
	element := member.(*ast.BracketExpression)
	owner := element.Left
	switch {
	case is[*ast.SuperExpression](owner):
		owner = &ast.ThisExpression{Idx: owner.Idx0()}
	case deleted || o.isEvent(owner) && is[*ast.StringLiteral](element.Member) && !strings.Contains(keyOf(element.Member), "\uFFFD"):
		element.Left = o.guardOwner(owner, parents)
		return element
	case !is[*ast.ThisExpression](owner) && o.Scopes.Variable(owner) == nil && !o.isEvent(owner):
		owner = identifier(scratch, owner)
		element.Left = hold(element.Left)
	}
	element.Member = o.call(WriteKey, element.Member, owner, element.Member)
	return element
}

func (o *optimizer) isEvent(node ast.Node) bool {
	return o.Scopes.Global(node) == syntax.Event && !o.ReplacesEvent
}

// guardOwner leaves out the event, and what a class has just made, which need no readying.
func (o *optimizer) guardOwner(owner ast.Expression, parents []ast.Node) ast.Expression {
	if o.isEvent(owner) {
		return owner
	}
	if class := constructorAround(parents); is[*ast.ThisExpression](owner) && class != nil && class.SuperClass == nil {
		return owner
	}
	return o.call(WriteOwner, owner, owner)
}

// guardOptionalDelete turns `delete a?.b.c` into `(t = a) == null || delete t.b.c`, since a call in place of a link would cut the chain.
func (o *optimizer) guardOptionalDelete(deletion *ast.UnaryExpression, chain *ast.OptionalChain, parents []ast.Node) ast.Node {
	if ownerOf(chain.Expression) == nil {
		return deletion
	}
	for link := ownerOf(chain.Expression); link != nil; link = ownerOf(*link) {
		if optional, ok := (*link).(*ast.Optional); ok {
			*link = identifier(scratch, optional)
			deletion.Operand = o.guardWrite(chain.Expression, true, parents)
			head := assign(identifier(scratch, optional), &ast.OptionalChain{Expression: optional.Expression})
			absent := &ast.BinaryExpression{Operator: token.EQUAL, Left: head, Right: &ast.NullLiteral{Idx: optional.Idx0()}, Comparison: true}
			return &ast.BinaryExpression{Operator: token.LOGICAL_OR, Left: absent, Right: deletion}
		}
	}
	// The last ?. comes before a call, whose receiver must stay with it.
	owner := ownerOf(chain.Expression)
	*owner = &ast.Optional{Expression: o.call(WriteOwner, *owner, &ast.OptionalChain{Expression: *owner})}
	return deletion
}

// ownerOf returns the place of x in x.name and x[key], or nil.
func ownerOf(node ast.Node) *ast.Expression {
	switch node := node.(type) {
	case *ast.DotExpression:
		return &node.Left
	case *ast.BracketExpression:
		return &node.Left
	}
	return nil
}

// constructorAround returns the class whose constructor a node is directly in, or nil.
func constructorAround(parents []ast.Node) *ast.ClassLiteral {
	for i, node := range slices.Backward(parents) {
		if syntax.IsFunction(node) || is[*ast.ClassLiteral](node) {
			method, ok := syntax.Parent(parents[:i], 1).(*ast.MethodDefinition)
			if !ok || method.Static || method.Computed || keyOf(method.Key) != "constructor" {
				return nil
			}
			return parents[i-2].(*ast.ClassLiteral)
		}
	}
	return nil
}

// A sum that can feed itself is guarded because goja joins strings without copying, so
// forty doublings cost nothing until a terabyte is asked for at once.
func isSum(node ast.Node) bool {
	sum, ok := node.(*ast.BinaryExpression)
	return ok && sum.Operator == token.PLUS
}

// repeats reports whether a node may run more than once for an event.
func (o *optimizer) repeats(parents []ast.Node) bool {
	return slices.ContainsFunc(parents, func(node ast.Node) bool {
		switch node.(type) {
		case *ast.ForStatement, *ast.ForInStatement, *ast.ForOfStatement, *ast.WhileStatement, *ast.DoWhileStatement:
			return true
		}
		return syntax.IsFunction(node) && node != ast.Node(o.Main)
	})
}
