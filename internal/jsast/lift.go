package jsast

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// liftVariables moves out of the main function the variables that closures use, so that the
// closures can follow. Their declarations stay behind as assignments. It returns their names.
//
// The call of MainFunction gets a second function, which lets go of their values.
func (h *hoister) liftVariables() map[string]bool {
	lifted := map[string]bool{}
	var release ast.Expression = &ast.NullLiteral{Idx: h.main.Idx0()}
	for i, statement := range h.main.Body.List {
		declaration, ok := statement.(*ast.LexicalDeclaration)
		name, value := declaredValue(statement)
		if h.Retains || !ok || name == "" || !h.canLift(name, declaration, i >= h.firstCall) || value != nil && (isFunction(value) || h.staysPut(name, value, false)) {
			continue
		}
		variable := declaration.List[0].Target
		if value == nil {
			value = &ast.UnaryExpression{Operator: token.VOID, Idx: variable.Idx0(), Operand: integer(0, variable)}
		}
		lifted[name] = true
		h.moved = append(h.moved, &ast.LexicalDeclaration{Idx: variable.Idx0(), Token: token.LET, List: []*ast.Binding{{Target: variable}}})
		h.main.Body.List[i] = &ast.ExpressionStatement{Expression: &ast.AssignExpression{Operator: token.ASSIGN, Left: variable, Right: value}}
		release = &ast.AssignExpression{Operator: token.ASSIGN, Left: variable, Right: release}
	}
	if len(lifted) > 0 {
		call := expressionOf(h.top.List[h.mainIndex]).(*ast.CallExpression)
		call.ArgumentList = append(call.ArgumentList, &ast.ArrowFunctionLiteral{
			Start: h.main.Idx0(), ParameterList: &ast.ParameterList{}, Body: &ast.ExpressionBody{Expression: release},
		})
	}
	return lifted
}

// canLift reports whether a closure uses a variable, and nothing can read it before its
// declaration has run. That would now find the last event's value, where it should throw.
// called is set if a declared function may have run by then.
func (h *hoister) canLift(name string, declaration *ast.LexicalDeclaration, called bool) bool {
	uses, captured := h.uses[name], false
	if uses[0].node != declaration.List[0].Target {
		return false
	}
	for _, u := range uses[1:] {
		early := called && slices.ContainsFunc(u.parents, func(node ast.Node) bool {
			_, declared := node.(*ast.FunctionDeclaration)
			return declared
		})
		if early || slices.Contains(u.parents, ast.Node(declaration)) ||
			isWritten(u.node, u.parents) && (declaration.Token == token.CONST || !isAssigned(u.parents)) {
			return false
		}
		captured = captured || len(functionsIn(u.parents)) > 1
	}
	return captured
}

// isAssigned reports whether a variable that is written is surely not being declared.
func isAssigned(parents []ast.Node) bool {
	switch Parent(parents, 1).(type) {
	case *ast.AssignExpression:
		return assignedValue(parents) != nil
	case *ast.UnaryExpression:
		return true
	}
	return false
}
