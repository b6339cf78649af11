package optimize

import (
	"github.com/dop251/goja/ast"

	"github.com/restamp/restamp/internal/js/syntax"
)

// join replaces the syntax that is sure to join strings, for each step of which goja allocates twice.
// A call takes one operand that is not a literal, since that must be converted before the next is evaluated.
func (o *optimizer) join(node ast.Node) ast.Node {
	switch node := node.(type) {
	case *ast.TemplateLiteral:
		if node.Tag != nil || len(node.Expressions) == 0 {
			return node
		}
		piece := func(i int) ast.Expression {
			return &ast.StringLiteral{Idx: node.Idx0(), Value: node.Elements[i].Parsed}
		}
		joined := piece(0)
		for i, value := range node.Expressions {
			joined = o.call(Template, value, joined, value, piece(i+1))
		}
		return joined
	case *ast.BinaryExpression:
		if !isSum(node) || !isText(node.Left) && !isText(node.Right) {
			return node
		}
		if left, ok := node.Left.(*ast.CallExpression); ok && isText(left) && is[*ast.StringLiteral](node.Right) {
			left.ArgumentList = append(left.ArgumentList, node.Right)
			return left
		}
		return o.call(Sum, node, node.Left, node.Right)
	}
	return node
}

// isText reports whether a rewritten expression is sure to give a string.
func isText(node ast.Expression) bool {
	return is[*ast.StringLiteral](node) || helperOf(node) == Sum || helperOf(node) == Template
}

// helperOf returns the helper that node calls. For any other node the result is no helper's name.
func helperOf(node ast.Node) Helper {
	if call, ok := node.(*ast.CallExpression); ok {
		return Helper(syntax.DottedName(call.Callee))
	}
	return ""
}
