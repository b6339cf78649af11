package jsast

import (
	"errors"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
	"github.com/dop251/goja/token"
)

// MainFunction is what the source of a module calls, once, with the function to run on each event.
const MainFunction = "__main"

// A script is compiled as this expression, with its source in the middle and on lines of
// its own. The outer function takes the values that Rewrite binds. The inner one holds
// __e where closures reach it without a scope being allocated for each event, and
// returns a function that exchanges it.
const (
	moduleHead = `(function(){"use strict";return function(__e,` + MainFunction + `){`
	moduleTail = `;return function(next){const last=__e;__e=next;return last}}})`
	bodyHead   = MainFunction + `(function(){`
	bodyTail   = `})`
)

// Tree is a parsed script.
type Tree struct {
	Program *ast.Program
	// Written holds each variable that is declared or assigned to anywhere.
	Written map[string]bool
	// Names holds each variable and each property after a dot that is mentioned.
	Names map[string]bool
	// UsesState is set if the script mentions C.state.
	UsesState bool
	// Retains is set if values can outlive an event: in C.state, a module's variable or a built-in.
	Retains bool

	source string
	outer  *ast.FunctionLiteral
	body   *ast.BlockStatement // what the user wrote
}

// SyntaxError is a mistake at a place in the source.
type SyntaxError struct {
	Line, Column int
	Message      string
}

func (e *SyntaxError) Error() string { return e.Message }

// Parse reads source, which is a function body or, if module is set, code that calls MainFunction.
// The error is a *SyntaxError.
func Parse(name, source string, module bool) (*Tree, error) {
	t := &Tree{source: source, Written: map[string]bool{}, Names: map[string]bool{}}
	if strings.HasPrefix(source, "#!") {
		source = "//" + source[2:]
	}
	head, tail := moduleHead, moduleTail
	if !module {
		head, tail = head+bodyHead, bodyTail+tail
	}
	var err error
	if t.Program, err = goja.Parse(name, head+"\n"+source+"\n"+tail, parser.WithDisableSourceMaps); err != nil {
		return nil, t.syntaxError(err)
	}
	Walk(t.Program.Body[0], func(node ast.Node, _ []ast.Node) {
		if f, ok := node.(*ast.FunctionLiteral); ok {
			if t.outer = f; int(f.Body.LeftBrace) == len(head) {
				t.body = f.Body
			}
		}
	})
	if end := file.Idx(len(head) + len(source) + 3); !module && t.body.RightBrace != end {
		return nil, t.errorAt(t.body.RightBrace, "SyntaxError: this } closes nothing")
	}
	if module {
		t.Retains = len(t.body.List) > 2 // more than the call and the tail
		t.body = &ast.BlockStatement{List: t.body.List[:len(t.body.List)-1]}
	}
	return t, t.survey()
}

// Body returns what the user wrote.
func (t *Tree) Body() ast.Node { return t.body }

// Compile compiles the tree. The error is a *SyntaxError.
func (t *Tree) Compile() (*goja.Program, error) {
	program, err := goja.CompileAST(t.Program, true)
	if err != nil {
		return nil, t.syntaxError(err)
	}
	return program, nil
}

// Place turns a position in the compiled text into a line and a byte column of the source, both from 1.
func (t *Tree) Place(p file.Position) (line, column int) {
	text := strings.TrimRight(t.source, " \t\r\n")
	if last := strings.Count(text, "\n") + 1; p.Line-1 > last { // the script ended too soon
		return last, len(text) - strings.LastIndexByte(text, '\n')
	}
	if p.Line <= 1 {
		return 1, 1
	}
	return p.Line - 1, p.Column
}

// PlaceOf is Place for an index from the tree.
func (t *Tree) PlaceOf(index file.Idx) (line, column int) {
	return t.Place(t.Program.File.Position(int(index) - t.Program.File.Base()))
}

func (t *Tree) errorAt(index file.Idx, message string) error {
	line, column := t.PlaceOf(index)
	return &SyntaxError{Line: line, Column: column, Message: message}
}

func (t *Tree) syntaxError(err error) error {
	e := &SyntaxError{Line: 1, Column: 1, Message: err.Error()}
	if syntax, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok {
		e.Message = "SyntaxError: " + syntax.Message
		if syntax.File != nil {
			position := syntax.File.Position(syntax.Offset)
			if e.Line, e.Column = t.Place(position); e.Line < position.Line-1 {
				e.Message = "SyntaxError: unexpected end of the script; a bracket or quote may lack its partner"
			}
		}
	}
	return e
}

func (t *Tree) survey() error {
	var mistake error
	refuse := func(node ast.Node, message string) {
		if mistake == nil {
			mistake = t.errorAt(node.Idx0(), message)
		}
	}
	Walk(t.body, func(node ast.Node, parents []ast.Node) {
		switch node := node.(type) {
		case *ast.Identifier:
			name := node.Name.String()
			t.Names[name] = true
			if isWritten(node, parents) {
				t.Written[name] = true
				if name == "__e" && redeclares(parents) {
					refuse(node, "__e is the event and cannot be declared again; assign to it to replace it")
				}
			}
		case *ast.DotExpression:
			t.Names[node.Identifier.Name.String()] = true
			t.UsesState = t.UsesState || node.Identifier.Name == "state" && DottedName(node) == "C.state"
		case *ast.AssignExpression:
			root, _, dotted := strings.Cut(DottedName(node.Left), ".")
			t.Retains = t.Retains || dotted && boundGlobals[root]
		}
		if isAsync(node) {
			refuse(node, "async and await are not supported: a script runs from start to end on one event")
		}
	})
	t.Retains = t.Retains || t.UsesState
	return mistake
}

// redeclares reports whether parents lead to a variable declared at the top of the script.
func redeclares(parents []ast.Node) bool {
	_, binding := Parent(parents, 1).(*ast.Binding)
	return binding && len(parents) == 3
}

func isAsync(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.FunctionLiteral:
		return node.Async
	case *ast.ArrowFunctionLiteral:
		return node.Async
	}
	return false
}

func isWritten(id *ast.Identifier, parents []ast.Node) bool {
	switch parent := Parent(parents, 1).(type) {
	case *ast.AssignExpression:
		return parent.Left == id
	case *ast.Binding:
		return parent.Target == id
	case *ast.UnaryExpression:
		return parent.Operator == token.INCREMENT || parent.Operator == token.DECREMENT || parent.Operator == token.DELETE
	case *ast.PropertyShort, *ast.PropertyKeyed:
		_, pattern := Parent(parents, 2).(*ast.ObjectPattern)
		return pattern
	case *ast.ArrayPattern, *ast.ObjectPattern, *ast.ParameterList, *ast.CatchStatement,
		*ast.FunctionLiteral, *ast.ClassLiteral, *ast.ForDeclaration, *ast.ForIntoExpression:
		return true
	}
	return false
}
