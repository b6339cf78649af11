package optimize

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/restamp/restamp/internal/js/syntax"
)

// lighten replaces the syntax that makes ordinary objects and arrays, inside functions, with calls that make light ones.
func (o *optimizer) lighten(node ast.Node, parents []ast.Node) ast.Node {
	switch node := node.(type) {
	case *ast.ArrayLiteral:
		if o.isLight(node, parents) {
			return o.arrayLiteral(node)
		}
	case *ast.ObjectLiteral:
		if o.isLight(node, parents) {
			return o.objectLiteral(node)
		}
	}
	return node
}

func (o *optimizer) isLight(literal ast.Expression, parents []ast.Node) bool {
	if o.RunsUnseenCode || !slices.ContainsFunc(parents, syntax.IsFunction) { // a module's own may be a table that grows
		return false
	}
	if list, ok := literal.(*ast.ArrayLiteral); ok {
		return !slices.Contains(list.Value, nil)
	}
	// A light object never lets go of its deleted keys, so one that may be kept as a table must be ordinary.
	return !o.Retains || slices.ContainsFunc(literal.(*ast.ObjectLiteral).Value, func(p ast.Property) bool { return is[*ast.SpreadElement](p) })
}

// arrayLiteral makes one call for each spread, as objectLiteral does.
func (o *optimizer) arrayLiteral(literal *ast.ArrayLiteral) ast.Expression {
	arguments := []ast.Expression{&ast.NullLiteral{Idx: literal.Idx0()}}
	for _, item := range literal.Value {
		if spread, ok := item.(*ast.SpreadElement); ok {
			arguments = []ast.Expression{o.call(ArraySpread, spread, append(arguments, spread.Expression)...)}
		} else {
			arguments = append(arguments, item)
		}
	}
	switch {
	case is[*ast.NullLiteral](arguments[0]):
		return o.call(ArrayLiteral, literal, arguments[1:]...)
	case len(arguments) == 1:
		return arguments[0]
	}
	return o.call(ArrayEnd, literal, arguments...)
}

// keyOf returns the text of a key that is not computed, or "".
func keyOf(key ast.Expression) string {
	if literal, ok := key.(*ast.StringLiteral); ok {
		return literal.Value.String()
	}
	return ""
}

// dataProperty splits a property that is neither a method, an accessor, a spread nor the prototype. For those the key is nil.
func dataProperty(property ast.Property) (key, value ast.Expression, computed bool) {
	switch property := property.(type) {
	case *ast.PropertyShort:
		return text(&property.Name), &property.Name, false
	case *ast.PropertyKeyed:
		if property.Kind == ast.PropertyKindValue && (property.Computed || keyOf(property.Key) != "__proto__") {
			return property.Key, property.Value, property.Computed || !is[*ast.StringLiteral](property.Key)
		}
	}
	return nil, nil, false
}

// objectLiteral makes one call for each spread, since that must be copied before what follows it is evaluated.
func (o *optimizer) objectLiteral(literal *ast.ObjectLiteral) ast.Expression {
	arguments := []ast.Expression{&ast.NullLiteral{Idx: literal.Idx0()}}
	for _, property := range literal.Value {
		if spread, ok := property.(*ast.SpreadElement); ok {
			arguments = []ast.Expression{o.call(ObjectLiteral, literal, append(arguments, spread.Expression)...)}
			continue
		}
		key, value, computed := dataProperty(property)
		if key == nil || is[*ast.ClassLiteral](value) || syntax.IsFunction(value) { // those are named after their key
			return o.ordinaryLiteral(literal)
		}
		if computed {
			key = o.call(PropertyKey, key, key)
		}
		arguments = append(arguments, key, value)
	}
	if len(arguments) == 1 && len(literal.Value) > 0 {
		return arguments[0]
	}
	return o.call(ObjectLiteral, literal, arguments...)
}

func (o *optimizer) ordinaryLiteral(literal *ast.ObjectLiteral) ast.Expression {
	for _, property := range literal.Value {
		if spread, ok := property.(*ast.SpreadElement); ok {
			spread.Expression = o.call(OwnKeys, spread, spread.Expression)
		}
	}
	return literal
}
