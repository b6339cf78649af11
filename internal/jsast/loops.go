package jsast

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// avoidIterators rewrites the usual ways of going through an object, for which goja makes
// an iterator or a map of keys, and an array and another iterator for each entry.
func (r *rewriter) avoidIterators(node ast.Node, parents []ast.Node) ast.Node {
	switch node := node.(type) {
	case *ast.ArrayPattern:
		if node.Rest == nil && r.isEntries(listOf(parents)) {
			return indexed(node)
		}
	case *ast.ForInStatement:
		if !r.Names["create"] { // Object.create can give an object keys to inherit
			return r.cursorLoop(node, node.Into, node.Body, ForInCursor, node.Source)
		}
	case *ast.ForOfStatement:
		if source := r.argumentOf("Object.keys", node.Source); source != nil {
			return r.cursorLoop(node, node.Into, node.Body, KeysCursor, source)
		}
		if source := r.argumentOf("Object.entries", node.Source); source != nil {
			return r.cursorLoop(node, node.Into, node.Body, EntriesCursor, source)
		}
	}
	return node
}

// argumentOf returns x if node is builtin(x).
func (r *rewriter) argumentOf(builtin string, node ast.Expression) ast.Expression {
	call, ok := node.(*ast.CallExpression)
	if !ok || DottedName(call.Callee) != builtin || r.Written["Object"] || len(call.ArgumentList) != 1 {
		return nil
	}
	if _, spread := call.ArgumentList[0].(*ast.SpreadElement); spread {
		return nil
	}
	return call.ArgumentList[0]
}

// cursorLoop returns `for (const c = cursor(source); c.next;) { const key = c[0]; body }`,
// or the loop as it is if it does not declare a key or, for entries, take a pair apart.
func (r *rewriter) cursorLoop(loop ast.Statement, into ast.ForInto, body ast.Statement, cursor string, source ast.Expression) ast.Statement {
	declaration, ok := into.(*ast.ForDeclaration)
	if !ok {
		return loop
	}
	at := loop.Idx0()
	state := &ast.Identifier{Name: unistring.String(fmt.Sprint("cursor ", at)), Idx: at}
	property := func(name unistring.String) ast.Expression {
		return &ast.DotExpression{Left: state, Identifier: ast.Identifier{Name: name, Idx: at}}
	}
	item := &ast.Binding{Target: declaration.Target, Initializer: property("0")}
	if cursor == EntriesCursor {
		pair, ok := declaration.Target.(*ast.ArrayPattern)
		if !ok || pair.Rest != nil {
			return loop
		}
		item = &ast.Binding{Target: indexed(pair), Initializer: state}
	}
	kind := token.LET
	if declaration.IsConst {
		kind = token.CONST
	}
	return &ast.ForStatement{
		For: at,
		Initializer: &ast.ForLoopInitializerLexicalDecl{LexicalDeclaration: ast.LexicalDeclaration{
			Idx: at, Token: token.CONST, List: []*ast.Binding{{Target: state, Initializer: r.call(cursor, source, source)}},
		}},
		Test: property("next"),
		Body: &ast.BlockStatement{LeftBrace: at, RightBrace: body.Idx1(), List: []ast.Statement{
			&ast.LexicalDeclaration{Idx: at, Token: kind, List: []*ast.Binding{item}}, body,
		}},
	}
}

// indexed turns [key, value] into {0: key, 1: value}, which needs no iterator.
func indexed(pair *ast.ArrayPattern) *ast.ObjectPattern {
	pattern := &ast.ObjectPattern{LeftBrace: pair.LeftBracket, RightBrace: pair.RightBracket}
	for i, element := range pair.Elements {
		if element != nil {
			key := &ast.StringLiteral{Idx: element.Idx0(), Value: unistring.String(strconv.Itoa(i))}
			pattern.Properties = append(pattern.Properties, &ast.PropertyKeyed{Key: key, Kind: ast.PropertyKindValue, Value: element})
		}
	}
	return pattern
}

// listOf returns the list whose items a pattern takes as the only parameter of a callback.
func listOf(parents []ast.Node) ast.Expression {
	callback, ok := Parent(parents, 3).(*ast.ArrowFunctionLiteral)
	if ok && Parent(parents, 2) == ast.Node(callback.ParameterList) && takesOneItem(Parent(parents, 4), callback) {
		return Parent(parents, 4).(*ast.CallExpression).Callee.(*ast.DotExpression).Left
	}
	return nil
}

// takesOneItem reports whether node is list.method(callback), and the callback sees an item but not the list.
func takesOneItem(node ast.Node, callback *ast.ArrowFunctionLiteral) bool {
	return oneOf(methodName(node), "map filter forEach some every find flatMap") &&
		slices.Equal(node.(*ast.CallExpression).ArgumentList, []ast.Expression{callback}) &&
		len(callback.ParameterList.List) == 1 && callback.ParameterList.Rest == nil
}

func (r *rewriter) isEntries(list ast.Expression) bool {
	call, ok := list.(*ast.CallExpression)
	if !ok {
		return false
	}
	if methodName(call) == "filter" && len(call.ArgumentList) == 1 {
		callback, ok := call.ArgumentList[0].(*ast.ArrowFunctionLiteral)
		return ok && takesOneItem(call, callback) && r.isEntries(call.Callee.(*ast.DotExpression).Left)
	}
	return r.argumentOf("Object.entries", call) != nil
}
