package jsast

import (
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// Guards that Rewrite calls. No script can spell these names. Each returns its argument.
const (
	TextGuard   = "text guard"   // throws for a string that is too long
	LengthGuard = "length guard" // throws for a number that is too large to be a length
	SpreadGuard = "spread guard" // throws for an array that is too long to copy
)

// boundGlobals are looked up once for each runtime rather than at each use.
var boundGlobals = map[string]bool{
	"Array": true, "BigInt": true, "Boolean": true, "Date": true, "Error": true, "JSON": true, "Map": true,
	"Math": true, "Number": true, "Object": true, "RegExp": true, "Set": true, "String": true,
	"decodeURIComponent": true, "encodeURIComponent": true, "isFinite": true, "isNaN": true,
	"parseFloat": true, "parseInt": true, "undefined": true, "C": true, "drop": true, "emit": true,
}

// Rewrite changes the tree so that the compiled expression is a function of the values
// named in the result: globals, the C functions for which known is true, and guards.
func (t *Tree) Rewrite(known func(name string) bool) []string {
	bound := map[string]bool{}
	// With these a script can change a variable that the tree does not show it changing.
	opaque := t.Names["eval"] || t.Names["globalThis"] || t.Names["Function"]
	for name := range t.Names {
		if boundGlobals[name] && !t.Written[name] && !opaque {
			bound[name] = true
		}
	}
	bind := func(name string, at ast.Node) *ast.Identifier {
		bound[name] = true
		return &ast.Identifier{Name: unistring.NewFromString(name), Idx: at.Idx0()}
	}
	guard := func(name string, value ast.Expression) ast.Expression {
		at := value.Idx0()
		return &ast.CallExpression{Callee: bind(name, value), ArgumentList: []ast.Expression{value}, LeftParenthesis: at, RightParenthesis: at}
	}
	guardLength := func(callee ast.Expression, arguments []ast.Expression) {
		if len(arguments) == 1 && allocatesByLength(DottedName(callee)) {
			if _, spread := arguments[0].(*ast.SpreadElement); !spread {
				arguments[0] = guard(LengthGuard, arguments[0])
			}
		}
	}
	rewrite(t.body, func(node ast.Node, parents []ast.Node) ast.Node {
		switch node := node.(type) {
		case *ast.CallExpression:
			// C is frozen, so the function found now is the one that would be found at each call.
			if _, plain := node.Callee.(*ast.DotExpression); plain && bound["C"] && known(DottedName(node.Callee)) {
				node.Callee = bind(DottedName(node.Callee), node.Callee)
			}
			guardLength(node.Callee, node.ArgumentList)
		case *ast.NewExpression:
			guardLength(node.Callee, node.ArgumentList)
		case *ast.SpreadElement:
			if _, properties := Parent(parents, 1).(*ast.ObjectLiteral); !properties {
				node.Expression = guard(SpreadGuard, node.Expression)
			}
		case *ast.AssignExpression:
			if mayGrowText(node) && repeats(parents) {
				return guard(TextGuard, node)
			}
		case *ast.BinaryExpression:
			if name := DottedName(node.Left); node.Operator == token.PLUS && name != "" && name == DottedName(node.Right) {
				return guard(TextGuard, node)
			}
		}
		return node
	})
	names := slices.Sorted(maps.Keys(bound))
	for _, name := range names {
		t.outer.ParameterList.List = append(t.outer.ParameterList.List, &ast.Binding{Target: bind(name, t.outer)})
	}
	return names
}

func allocatesByLength(constructor string) bool {
	switch element, _ := strings.CutSuffix(constructor, "Array"); element {
	case "ArrayBuffer", "Int8", "Uint8", "Uint8Clamped", "Int16", "Uint16", "Int32", "Uint32",
		"Float16", "Float32", "Float64", "BigInt64", "BigUint64":
		return true
	}
	return constructor == "Array"
}

// mayGrowText reports whether an assignment can lengthen a string. goja joins strings
// without copying, so forty doublings cost nothing until a terabyte is asked for at once.
func mayGrowText(assignment *ast.AssignExpression) bool {
	right := assignment.Right
	if assignment.Operator != token.PLUS {
		sum, ok := right.(*ast.BinaryExpression)
		if _, variable := assignment.Left.(*ast.Identifier); !ok || sum.Operator != token.PLUS || !variable {
			return false
		}
		right = sum.Right
	}
	_, number := right.(*ast.NumberLiteral)
	return !number
}

// repeats reports whether a node may run more than once for an event.
func repeats(parents []ast.Node) bool {
	return slices.ContainsFunc(parents, func(node ast.Node) bool {
		switch node.(type) {
		case *ast.ForStatement, *ast.ForInStatement, *ast.ForOfStatement, *ast.WhileStatement,
			*ast.DoWhileStatement, *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
			return true
		}
		return false
	})
}
