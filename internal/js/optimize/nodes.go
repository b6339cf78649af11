package optimize

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"github.com/restamp/restamp/internal/js/syntax"
)

// These build nodes. Each takes its position from another, so that errors point into the script.

// scratch is a variable that is read as soon as it has been written, so one serves the whole script.
const scratch = "scratch variable"

func identifier(name string, at ast.Node) *ast.Identifier {
	return &ast.Identifier{Name: unistring.NewFromString(name), Idx: at.Idx0()}
}

// temporary returns a variable that no script can spell, and that is one node's own.
func temporary(role string, at ast.Node) *ast.Identifier {
	return identifier(fmt.Sprint(role, " ", at.Idx0()), at)
}

// path returns the expression a.b.c.
func path(dotted string, at ast.Node) ast.Expression {
	dot := strings.LastIndexByte(dotted, '.')
	if dot < 0 {
		return identifier(dotted, at)
	}
	return &ast.DotExpression{Left: path(dotted[:dot], at), Identifier: *identifier(dotted[dot+1:], at)}
}

func integer(n int, at ast.Node) ast.Expression {
	return &ast.NumberLiteral{Idx: at.Idx0(), Literal: strconv.Itoa(n), Value: int64(n)}
}

func undefined(at ast.Node) ast.Expression {
	return &ast.UnaryExpression{Operator: token.VOID, Idx: at.Idx0(), Operand: integer(0, at)}
}

func text(id *ast.Identifier) *ast.StringLiteral {
	return &ast.StringLiteral{Idx: id.Idx, Value: id.Name}
}

func assign(target, value ast.Expression) *ast.AssignExpression {
	return &ast.AssignExpression{Operator: token.ASSIGN, Left: target, Right: value}
}

// unnamed keeps a function from taking the name of the variable that it is assigned to.
func unnamed(value ast.Expression) ast.Expression {
	if syntax.IsFunction(value) || is[*ast.ClassLiteral](value) {
		return &ast.SequenceExpression{Sequence: []ast.Expression{integer(0, value), value}}
	}
	return value
}

func hold(value ast.Expression) ast.Expression {
	return assign(identifier(scratch, value), unnamed(value))
}

func let(target ast.BindingTarget, value ast.Expression) *ast.LexicalDeclaration {
	return &ast.LexicalDeclaration{Idx: target.Idx0(), Token: token.LET, List: []*ast.Binding{{Target: target, Initializer: value}}}
}

func block(at ast.Node, statements ...ast.Statement) *ast.BlockStatement {
	return &ast.BlockStatement{LeftBrace: at.Idx0(), List: statements, RightBrace: at.Idx0()}
}

func arrow(at ast.Node, parameters []*ast.Binding, statements ...ast.Statement) *ast.ArrowFunctionLiteral {
	return &ast.ArrowFunctionLiteral{Start: at.Idx0(), ParameterList: &ast.ParameterList{List: parameters}, Body: block(at, statements...)}
}

func call(callee ast.Expression, arguments ...ast.Expression) *ast.CallExpression {
	return &ast.CallExpression{Callee: callee, ArgumentList: arguments, LeftParenthesis: callee.Idx0(), RightParenthesis: callee.Idx0()}
}

func (o *optimizer) call(helper Helper, at ast.Node, arguments ...ast.Expression) *ast.CallExpression {
	return call(o.helper(helper, at), arguments...)
}

func (o *optimizer) helper(name Helper, at ast.Node) *ast.Identifier {
	o.helpers[name] = true
	return identifier(string(name), at)
}

func is[T ast.Node](node ast.Node) bool {
	_, ok := node.(T)
	return ok
}

// isCalled reports whether a node is what its parent calls.
func isCalled(node, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.CallExpression:
		return parent.Callee == node
	case *ast.TemplateLiteral:
		return parent.Tag == node
	}
	return is[*ast.Optional](parent) // it may yet be
}
