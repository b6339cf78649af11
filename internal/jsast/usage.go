package jsast

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// reflective lists the names through which a script can tell a built-in or a lazy object
// from an ordinary one, or change what syntax does. One that mentions any of them gets
// ordinary values throughout, apart from the event's own objects.
var reflective = []string{
	"eval", "Function", "globalThis", "Reflect", "Proxy", "Symbol", "prototype", "constructor",
	"getPrototypeOf", "setPrototypeOf", "defineProperty", "defineProperties", "freeze", "seal", "preventExtensions",
	"getOwnPropertyDescriptor", "getOwnPropertyDescriptors", "__defineGetter__", "__defineSetter__",
}

// isReflective reports whether the script may depend on objects being ordinary ones.
func (t *Tree) isReflective() bool {
	return t.patchesBuiltins || slices.ContainsFunc(reflective, func(name string) bool { return t.Names[name] })
}

// writesToUnknownObjects reports whether the script assigns to, or deletes, a property of
// anything but the event and its own object literals. That might be an array or a built-in.
func (t *Tree) writesToUnknownObjects() bool {
	objects := map[string]bool{"__e": true} // the variables that are only ever given an object literal
	var owners []ast.Expression
	Walk(t.body, func(node ast.Node, parents []ast.Node) {
		name := DottedName(node)
		if id, ok := node.(*ast.Identifier); ok && isWritten(id, parents) {
			soFar, seen := objects[name]
			objects[name] = (soFar || !seen) && isObjectLiteral(assignedValue(parents))
		}
		if owner := ownerOf(node); owner != nil && isWritten(node.(ast.Expression), parents) {
			owners = append(owners, owner)
		}
		if name == "assign" || name == "Object.assign" {
			owners = append(owners, firstArgument(node, parents))
		}
	})
	return slices.ContainsFunc(owners, func(owner ast.Expression) bool {
		return !isObjectLiteral(owner) && !objects[DottedName(owner)]
	})
}

// assignedValue returns what a variable is being given, unless that is only a default.
func assignedValue(parents []ast.Node) ast.Expression {
	switch Parent(parents, 2).(type) {
	case *ast.ParameterList, *ast.ArrayPattern, *ast.PropertyKeyed:
		return nil
	}
	switch parent := Parent(parents, 1).(type) {
	case *ast.Binding:
		return parent.Initializer
	case *ast.AssignExpression:
		return parent.Right
	}
	return nil
}

func isObjectLiteral(node ast.Node) bool {
	_, ok := node.(*ast.ObjectLiteral)
	return ok
}

// firstArgument returns nil unless callee is being called with one.
func firstArgument(callee ast.Node, parents []ast.Node) ast.Expression {
	if call, ok := Parent(parents, 1).(*ast.CallExpression); ok && call.Callee == callee && len(call.ArgumentList) > 0 {
		return call.ArgumentList[0]
	}
	return nil
}

// isWritten reports whether a variable or a property is being declared, assigned to or deleted.
func isWritten(target ast.Expression, parents []ast.Node) bool {
	switch parent := Parent(parents, 1).(type) {
	case *ast.AssignExpression:
		return parent.Left == target
	case *ast.Binding:
		return parent.Target == target
	case *ast.UnaryExpression:
		return parent.Operator == token.INCREMENT || parent.Operator == token.DECREMENT || parent.Operator == token.DELETE
	case *ast.OptionalChain:
		return isWritten(parent, parents[:len(parents)-1])
	case *ast.PropertyShort, *ast.PropertyKeyed:
		_, pattern := Parent(parents, 2).(*ast.ObjectPattern)
		return pattern
	case *ast.ArrayPattern, *ast.ObjectPattern, *ast.ParameterList, *ast.CatchStatement,
		*ast.FunctionLiteral, *ast.ClassLiteral, *ast.ForDeclaration, *ast.ForIntoExpression:
		return true
	}
	return false
}

// methodName returns "m" if node is the call x.m(…).
func methodName(node ast.Node) string {
	if call, ok := node.(*ast.CallExpression); ok {
		if callee, ok := call.Callee.(*ast.DotExpression); ok {
			return callee.Identifier.Name.String()
		}
	}
	return ""
}

// calledMethod returns "m" if node is the receiver in node.m(…).
func calledMethod(node ast.Node, parents []ast.Node) string {
	call, _ := Parent(parents, 2).(*ast.CallExpression)
	if callee, ok := Parent(parents, 1).(*ast.DotExpression); ok && callee.Left == node && call != nil && call.Callee == ast.Expression(callee) {
		return callee.Identifier.Name.String()
	}
	return ""
}

// argumentIndex returns which argument of its parent node is, or -1.
func argumentIndex(node ast.Expression, parents []ast.Node) int {
	if call, ok := Parent(parents, 1).(*ast.CallExpression); ok {
		return slices.Index(call.ArgumentList, node)
	}
	return -1
}
