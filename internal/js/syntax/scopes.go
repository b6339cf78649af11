package syntax

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// Variable is one declared name.
type Variable struct {
	Name string
	// Scope is the block, function, class, loop, switch or catch clause that it belongs to.
	Scope    ast.Node
	Constant bool
	// Declarations counts the places that declare it, of which a var may have several.
	Declarations int
	// Assigned is set if anything but a declaration writes to it.
	Assigned bool
}

// Scopes tells which variable each identifier stands for.
type Scopes struct {
	declared map[ast.Node]map[string]*Variable
	// names has an entry for each identifier that is not a label or a keyword.
	names map[*ast.Identifier]name
	// assignedGlobals holds the undeclared names that are written to.
	assignedGlobals map[string]bool
}

type name struct {
	variable *Variable // nil for a global
	declares bool
}

// Resolve finds the variables under root. Those that are declared outside it count as globals.
func Resolve(root ast.Node) *Scopes {
	s := &Scopes{declared: map[ast.Node]map[string]*Variable{}, names: map[*ast.Identifier]name{}, assignedGlobals: map[string]bool{}}
	Walk(root, s.declare) // first, since declarations are hoisted
	Walk(root, s.use)
	return s
}

// Variable returns what a node refers to or declares. It is nil for a global, and for any node but an identifier.
func (s *Scopes) Variable(node ast.Node) *Variable {
	id, _ := node.(*ast.Identifier)
	return s.names[id].variable
}

// Declares reports whether an identifier is where its variable is declared.
func (s *Scopes) Declares(id *ast.Identifier) bool { return s.names[id].declares }

// Global returns the name of node if it is an undeclared variable, and otherwise "".
func (s *Scopes) Global(node ast.Node) string {
	id, _ := node.(*ast.Identifier)
	if n, ok := s.names[id]; ok && n.variable == nil {
		return id.Name.String()
	}
	return ""
}

// GlobalPath is [DottedName] for a path from an undeclared variable.
func (s *Scopes) GlobalPath(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Optional:
		return s.GlobalPath(node.Expression)
	case *ast.DotExpression:
		if left := s.GlobalPath(node.Left); left != "" {
			return left + "." + node.Identifier.Name.String()
		}
	}
	return s.Global(node)
}

// AssignsGlobal reports whether an undeclared variable is written to anywhere.
func (s *Scopes) AssignsGlobal(name string) bool { return s.assignedGlobals[name] }

// DeclaredIn returns the variables of one scope, by name.
func (s *Scopes) DeclaredIn(scope ast.Node) map[string]*Variable { return s.declared[scope] }

func (s *Scopes) declare(node ast.Node, parents []ast.Node) {
	id, ok := node.(*ast.Identifier)
	if !ok {
		return
	}
	around := Writer(id, parents)
	scope, constant := s.scopeOf(id, around)
	if scope == nil {
		return
	}
	s.names[id] = name{variable: s.add(scope, id, constant), declares: true}
	if class, ok := Parent(around, 1).(*ast.ClassLiteral); ok && scope != ast.Node(class) {
		s.add(class, id, true) // within its body, a class's name is a constant of its own
	}
}

func (s *Scopes) add(scope ast.Node, id *ast.Identifier, constant bool) *Variable {
	if s.declared[scope] == nil {
		s.declared[scope] = map[string]*Variable{}
	}
	v := s.declared[scope][id.Name.String()]
	if v == nil {
		v = &Variable{Name: id.Name.String(), Scope: scope, Constant: constant}
		s.declared[scope][v.Name] = v
	}
	v.Declarations++
	return v
}

func (s *Scopes) use(node ast.Node, parents []ast.Node) {
	id, ok := node.(*ast.Identifier)
	if !ok || s.Declares(id) {
		return
	}
	switch Parent(parents, 1).(type) {
	case *ast.LabelledStatement, *ast.BranchStatement, *ast.MetaProperty:
		return
	}
	var v *Variable
	for i := len(parents) - 1; i >= 0 && v == nil; i-- {
		if choice, ok := parents[i].(*ast.SwitchStatement); !ok || node != ast.Node(choice.Discriminant) {
			v = s.declared[parents[i]][id.Name.String()]
		}
		node = parents[i]
	}
	s.names[id] = name{variable: v}
	switch {
	case Writer(id, parents) == nil:
	case v == nil:
		s.assignedGlobals[id.Name.String()] = true
	default:
		v.Assigned = true
	}
}

// scopeOf returns the scope in which the last of around declares a name, or nil if it does not.
func (s *Scopes) scopeOf(id *ast.Identifier, around []ast.Node) (scope ast.Node, constant bool) {
	if around == nil {
		return nil, false
	}
	outer := around[:len(around)-1]
	switch writer := Parent(around, 1).(type) {
	case *ast.Binding:
		switch declaration := Parent(outer, 1).(type) {
		case *ast.LexicalDeclaration:
			return Innermost(outer, isBlockScope), declaration.Token == token.CONST
		case *ast.ForLoopInitializerLexicalDecl:
			return Innermost(outer, isBlockScope), declaration.LexicalDeclaration.Token == token.CONST
		case *ast.ParameterList:
			return Innermost(outer, IsFunction), false
		}
		// A var is hidden from the defaults of its function's parameters, and may be one of those.
		function := Innermost(outer, IsFunction)
		if at := slices.Index(outer, function); IsFunction(function) && s.declared[function][id.Name.String()] == nil {
			return outer[at+1], false
		}
		return function, false
	case *ast.ForDeclaration:
		return Innermost(outer, isBlockScope), writer.IsConst
	case *ast.ParameterList:
		return Innermost(outer, IsFunction), false
	case *ast.CatchStatement:
		return writer, false
	case *ast.FunctionLiteral, *ast.ClassLiteral:
		switch Parent(outer, 1).(type) {
		case *ast.FunctionDeclaration, *ast.ClassDeclaration:
			return Innermost(outer, isBlockScope), false
		}
		return writer, false
	}
	return nil, false
}

func isBlockScope(node ast.Node) bool {
	switch node.(type) {
	case *ast.BlockStatement, *ast.SwitchStatement, *ast.ForStatement, *ast.ForInStatement, *ast.ForOfStatement:
		return true
	}
	return false
}

// Writer returns parents as far as the node that declares, assigns to or deletes target,
// which is a variable, a property or a pattern. It is nil if target is only read.
func Writer(target ast.Node, parents []ast.Node) []ast.Node {
	for ; len(parents) > 0; target, parents = parents[len(parents)-1], parents[:len(parents)-1] {
		writes := true
		switch parent := Parent(parents, 1).(type) {
		case *ast.PropertyShort:
			if !isInPattern(parents) || target != ast.Node(&parent.Name) {
				return nil
			}
			continue
		case *ast.PropertyKeyed:
			if !isInPattern(parents) || target != ast.Node(parent.Value) {
				return nil
			}
			continue
		case *ast.ObjectPattern, *ast.ArrayPattern, *ast.OptionalChain:
			continue
		case *ast.AssignExpression:
			writes = parent.Left == target
			if writes && isDefault(parents) {
				continue
			}
		case *ast.Binding:
			writes = parent.Target == target
		case *ast.FunctionLiteral:
			writes = parent.Name == target
		case *ast.ClassLiteral:
			writes = parent.Name == target
		case *ast.UnaryExpression:
			writes = parent.Operator == token.INCREMENT || parent.Operator == token.DECREMENT || parent.Operator == token.DELETE
		case *ast.ParameterList, *ast.CatchStatement, *ast.ForDeclaration, *ast.ForIntoExpression:
		default:
			writes = false
		}
		if writes {
			return parents
		}
		break
	}
	return nil
}

// isInPattern reports whether a child of the last of parents is a part of a pattern.
func isInPattern(parents []ast.Node) bool {
	_, item := Parent(parents, 1).(*ast.ArrayPattern)
	_, property := Parent(parents, 2).(*ast.ObjectPattern)
	return item || property
}

// isDefault reports whether the last of parents, an assignment, is how a pattern holds a target and its default.
func isDefault(parents []ast.Node) bool {
	switch parent := Parent(parents, 2).(type) {
	case *ast.ArrayPattern:
		return true
	case *ast.PropertyKeyed:
		return isInPattern(parents[:len(parents)-1]) && parent.Value == Parent(parents, 1)
	}
	return false
}

// Innermost returns the last of parents that passes a test, or else the first.
func Innermost(parents []ast.Node, test func(ast.Node) bool) ast.Node {
	for _, node := range slices.Backward(parents) {
		if test(node) {
			return node
		}
	}
	return parents[0]
}

// IsFunction reports whether node has a body with vars of its own.
func IsFunction(node ast.Node) bool {
	switch node.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassStaticBlock:
		return true
	}
	return false
}
