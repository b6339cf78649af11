package lint

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/restamp/restamp/internal/js/builtins"
)

type kind uint8

const (
	unknown kind = iota
	null
	undefined
	text   // a literal string
	number // arithmetic on literals
	millis // epoch milliseconds
	date
	global // a global, or what is reached from one
	code   // a function of the script's
	list   // an array literal
	object // an object literal
	result // any other successful result of a built-in
)

// value is one thing that an expression may come to.
type value struct {
	kind kind
	// name is the content of text, the dotted name of a global, or else the call that gave the value.
	name string
	node ast.Node // the literal of text, code, a list or an object, or the call that gave a table
}

// values are the alternatives for an expression. They are never empty.
type values []value

func anything() values { return values{{}} }

func (v value) absent() bool { return v.kind == null || v.kind == undefined }

func (vs values) has(k kind) bool {
	return slices.ContainsFunc(vs, func(v value) bool { return v.kind == k })
}

func (vs values) present() values { return slices.DeleteFunc(slices.Clone(vs), value.absent) }

// sole returns the one thing that the values are, apart from null and undefined, or an unknown value.
func (vs values) sole() value {
	present := vs.present()
	if len(present) == 0 || slices.ContainsFunc(present, func(v value) bool {
		return v.kind != present[0].kind || v.kind != millis && v.kind != date && v.kind != result && v != present[0]
	}) {
		return value{}
	}
	return present[0]
}

// ifAgreed returns vs if it does not matter which of them is the real one.
func (vs values) ifAgreed() values {
	if vs.sole().kind == unknown {
		return anything()
	}
	return vs
}

// valuesOf returns what a node may come to.
func (c *checker) valuesOf(node ast.Node) values {
	const most = 64 // so that alternatives cannot multiply without end
	if c.known[node] == nil {
		c.known[node] = anything() // the answer for a node that depends on itself
		if vs := c.evaluate(node); len(vs) > 0 && len(vs) <= most {
			c.known[node] = vs
		}
	}
	return c.known[node]
}

func (c *checker) evaluate(node ast.Node) values {
	switch node := node.(type) {
	case *ast.StringLiteral:
		return values{{text, node.Value.String(), node}}
	case *ast.TemplateLiteral:
		if node.Tag == nil && len(node.Elements) == 1 {
			return values{{text, node.Elements[0].Parsed.String(), node}}
		}
	case *ast.NumberLiteral:
		return values{{kind: number}}
	case *ast.NullLiteral:
		return values{{kind: null}}
	case *ast.ArrayLiteral:
		return values{{kind: list, node: node}}
	case *ast.ObjectLiteral:
		return values{{kind: object, node: node}}
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return values{{kind: code, node: node}}
	case *ast.Identifier:
		return c.ofVariable(node)
	case *ast.Binding:
		if node.Initializer == nil {
			return values{{kind: undefined}}
		}
		return c.valuesOf(node.Initializer)
	case *ast.AssignExpression:
		if node.Operator == token.ASSIGN {
			return c.valuesOf(node.Right)
		}
	case *ast.Optional:
		return c.valuesOf(node.Expression)
	case *ast.OptionalChain:
		return slices.Concat(c.valuesOf(node.Expression), values{{kind: undefined}})
	case *ast.DotExpression, *ast.BracketExpression:
		if w, ok := c.writeSeenBy(node); ok {
			return c.ofWrite(w).ifAgreed()
		}
		owner, key := accessOf(node)
		return memberOf(c.valuesOf(owner), key)
	case *ast.ConditionalExpression:
		return slices.Concat(c.ofBranch(node, node.Consequent), c.ofBranch(node, node.Alternate))
	case *ast.UnaryExpression:
		switch node.Operator {
		case token.VOID:
			return values{{kind: undefined}}
		case token.PLUS:
			return asNumber(c.valuesOf(node.Operand).sole())
		}
	case *ast.BinaryExpression:
		return c.ofOperation(node)
	case *ast.NewExpression:
		if c.globalName(node.Callee) == "Date" {
			return values{{kind: date}}
		}
	case *ast.CallExpression:
		return c.ofCall(node)
	}
	return nil
}

// globalName returns the dotted name that a node stands for, through any variables, or "".
func (c *checker) globalName(node ast.Node) string {
	if v := c.valuesOf(node).sole(); v.kind == global {
		return v.name
	}
	return ""
}

func memberOf(owner values, key string) values {
	if v := owner.sole(); v.kind == global && key != "" && v.name != eventName {
		return values{{kind: global, name: strings.TrimPrefix(v.name+"."+key, "globalThis.")}}
	}
	return anything()
}

// ofVariable answers only if all the writes that can reach id agree.
func (c *checker) ofVariable(id *ast.Identifier) values {
	v := c.variables[id]
	switch {
	case v == nil && id.Name == "undefined":
		return values{{kind: undefined}}
	case v == nil:
		return values{{kind: global, name: id.Name.String()}}
	case len(v.writes) == 1 && !v.inspected:
		return c.ofWrite(v.writes[0])
	}
	if w, ok := c.onlyWriteSeenBy(id, v); ok {
		return c.ofWrite(w).ifAgreed()
	}
	var all values
	for _, w := range v.writes {
		all = append(all, c.ofWrite(w)...)
	}
	return all.ifAgreed()
}

// onlyWriteSeenBy returns a write that is sure to have run before id, with none that could come between.
func (c *checker) onlyWriteSeenBy(id *ast.Identifier, v *variable) (write, bool) {
	for i, w := range v.writes {
		alone := w.precedes(id)
		for j, other := range v.writes { // a loop can bring a later one round, and a function can run at any time
			alone = alone && other.function == c.usedIn[id] && (i == j || other.at < w.at || other.at > w.block.RightBrace)
		}
		if alone {
			return w, true
		}
	}
	return write{}, false
}

func (c *checker) ofWrite(w write) values {
	if w.source == nil {
		return anything()
	}
	vs := c.valuesOf(w.source)
	if w.each {
		array, ok := vs.sole().node.(*ast.ArrayLiteral)
		if !ok || len(array.Value) == 0 {
			return anything()
		}
		vs = nil
		for _, item := range array.Value {
			vs = append(vs, c.valuesOf(item)...)
		}
	}
	for _, key := range w.keys {
		vs = memberOf(vs, key)
	}
	return vs
}

// writeSeenBy returns the one assignment to a field of the event, if it is sure to have run before node.
func (c *checker) writeSeenBy(node ast.Node) (write, bool) {
	writes := c.fields[c.fieldOf(node)]
	if len(writes) != 1 || c.eventEscapes {
		return write{}, false
	}
	return writes[0], writes[0].precedes(node)
}

// ofBranch allows for t > 1e11 ? t / 1000 : t, where the test has ruled out what t would otherwise be.
func (c *checker) ofBranch(conditional *ast.ConditionalExpression, branch ast.Expression) values {
	if test, ok := conditional.Test.(*ast.BinaryExpression); ok && !c.valuesOf(test.Right).has(null) && !c.valuesOf(test.Right).has(undefined) {
		if name := subjectOf(branch); name != "" && (name == subjectOf(test.Left) || name == subjectOf(test.Right)) {
			return anything()
		}
	}
	return c.valuesOf(branch)
}

func (c *checker) ofOperation(node *ast.BinaryExpression) values {
	lefts, rights := c.valuesOf(node.Left), c.valuesOf(node.Right)
	left, right := lefts.sole(), rights.sole()
	additive := node.Operator == token.PLUS || node.Operator == token.MINUS
	switch {
	case node.Operator == token.LOGICAL_OR || node.Operator == token.COALESCE:
		return slices.Concat(slices.DeleteFunc(lefts.present(), func(v value) bool { return v.kind == text && v.name == "" }), rights)
	case node.Operator == token.LOGICAL_AND:
		return slices.Concat(anything(), rights)
	case left.kind == text && right.kind == text && node.Operator == token.PLUS:
		return values{{text, left.name + right.name, node}}
	case left.kind == number && right.kind == number && (additive || node.Operator == token.MULTIPLY):
		return values{left}
	case left.kind == millis && right.kind == number && additive:
		return values{left}
	case left.kind == number && right.kind == millis && node.Operator == token.PLUS:
		return values{right}
	case left.kind == date && right.kind == number && node.Operator == token.MINUS:
		return asNumber(left)
	}
	return nil
}

func asNumber(v value) values {
	switch v.kind {
	case date:
		return values{{kind: millis, name: "a Date used as a number"}}
	case millis, number:
		return values{v}
	}
	return nil
}

func (c *checker) ofCall(call *ast.CallExpression) values {
	callee := c.valuesOf(call.Callee).sole()
	if callee.kind == code {
		return c.ofFunction(callee.node).ifAgreed()
	}
	var first value
	if len(call.ArgumentList) > 0 {
		first = c.valuesOf(call.ArgumentList[0]).sole()
	}
	if owner, method := accessOf(call.Callee); owner != nil && !c.properties[method] {
		onDate := c.valuesOf(owner).sole().kind == date
		if method == "getTime" || onDate && (method == "valueOf" || strings.HasPrefix(method, "set")) {
			return values{{kind: millis, name: method + "()"}}
		}
	}
	if callee.kind != global {
		return nil
	}
	if _, isLookup := builtins.LookupKind(callee.name); isLookup {
		return values{{kind: global, name: tableName, node: call}}
	}
	success := value{kind: result, name: callee.name}
	switch callee.name {
	case "Number", "Math.floor", "Math.ceil", "Math.round", "Math.trunc":
		return asNumber(first)
	case "Date.now", "Date.parse", "Date.UTC":
		return values{{kind: millis, name: callee.name + "()"}}
	case "C.Time.timestampFinder":
		return values{{kind: global, name: finderName}}
	case "C.Time.adjustTZ", finderName + ".find":
		success.kind = millis
	case "C.Time.strptime", "C.Time.parse":
		success.kind = date
	case "C.Time.clamp":
		if first.kind == millis || first.kind == date {
			success = first
		}
	}
	if failure := c.catalog.signatures[callee.name].failure; failure != unknown {
		return values{success, {kind: failure, name: callee.name}}
	}
	return nil
}

// ofFunction returns what a function of the script's may return.
func (c *checker) ofFunction(function ast.Node) (vs values) {
	var body ast.Node
	switch function := function.(type) {
	case *ast.FunctionLiteral:
		body = function.Body
		if function.Generator {
			return anything()
		}
	case *ast.ArrowFunctionLiteral:
		body = function.Body
	}
	if concise, ok := body.(*ast.ExpressionBody); ok {
		return c.valuesOf(concise.Expression)
	}
	for _, returned := range c.returns[function] {
		if returned == nil {
			vs = append(vs, value{kind: undefined})
		} else {
			vs = append(vs, c.valuesOf(returned)...)
		}
	}
	if statements := body.(*ast.BlockStatement).List; len(statements) > 0 {
		if _, ends := statements[len(statements)-1].(*ast.ReturnStatement); ends {
			return vs
		}
	}
	return append(vs, value{kind: undefined})
}
