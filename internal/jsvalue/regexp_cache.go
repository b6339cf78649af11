package jsvalue

import (
	"strings"

	"github.com/dop251/goja"
)

// NewRegExp is new RegExp(source, flags), which compiles each recent expression once.
func (c *Codec) NewRegExp(call goja.FunctionCall) goja.Value {
	const remembered, longest = 256, 4096
	class, arguments := Lookup(c.VM, "RegExp"), call.Arguments
	construct := func(arguments ...goja.Value) *goja.Object {
		expression, err := c.VM.New(class, arguments...)
		Must(err)
		return expression
	}
	source, ok := call.Argument(0).(goja.String)
	flags, flagsOK := c.ASCII(call.Argument(1))
	if !ok || len(arguments) > 1 && !flagsOK || source.Length() > longest || strings.Contains(source.String(), replacement) {
		return construct(arguments...)
	}
	key := [2]string{source.String(), flags}
	if c.compiled[key] == nil {
		if c.compiled == nil || len(c.compiled) == remembered {
			c.compiled = map[[2]string]*goja.Object{}
		}
		c.compiled[key] = construct(arguments...)
	}
	return construct(c.compiled[key])
}
