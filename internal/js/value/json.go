package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/restamp/restamp/internal/event"
)

func (c *Codec) installJSON() {
	json := Lookup(c.VM, "JSON")
	c.Replace(json, "parse", func(Native) Native { return c.parse })
	c.Replace(json, "stringify", func(Native) Native { return c.stringify })
}

// Parse is JSON.parse without a reviver.
func (c *Codec) Parse(text string) goja.Value {
	if strings.HasPrefix(text, "{") { // validated and indexed in one pass
		o := c.newObject(false)
		o.parsed = true
		c.checkJSON(o.own.Parse(text))
		return o.self
	}
	var parsed origin
	c.decode(&parsed, c.validate(text), false)
	return parsed.value
}

func (c *Codec) validate(text string) event.Value {
	value, err := event.Validate(text)
	c.checkJSON(err)
	return value
}

func (c *Codec) checkJSON(err error) {
	if errors.Is(err, event.ErrTooDeep) {
		c.Throw("RangeError", "JSON.parse: the text is %v", err)
	} else if err != nil {
		c.Throw("SyntaxError", "JSON.parse: %v", err)
	}
}

// parse replaces goja's JSON.parse, which rounds long integers and overflows the Go stack on deep text.
func (c *Codec) parse(call goja.FunctionCall) goja.Value {
	parsed, reviver := c.Parse(c.jsonText(c.ToString(call.Argument(0)))), NativeOf(call.Argument(1))
	if reviver == nil {
		return parsed
	}
	holder, key := c.VM.NewObject(), c.String("")
	c.define(holder, key, parsed)
	return c.revive(holder, key, reviver, 0)
}

// jsonText is Text, with an escape for each lone surrogate.
func (t *Texts) jsonText(s goja.String) string {
	if text := t.Text(s); !strings.Contains(text, replacement) {
		return text
	}
	return event.View(t.appendRunes(nil, t.unitsOf(s), escapeSurrogates))
}

func (c *Codec) revive(holder *goja.Object, key goja.Value, reviver Native, depth int) goja.Value {
	if depth > event.MaxDepth { // the reviver may have made a cycle
		c.checkJSON(event.ErrTooDeep)
	}
	v := c.property(holder, key)
	reviveMember := func(o *goja.Object, inner goja.Value) {
		revived := c.revive(o, inner, reviver, depth+1)
		if goja.IsUndefined(revived) {
			c.writableByName(o)
			Call(c.reflectDelete, o, inner)
		} else {
			c.put(o, inner, revived)
		}
	}
	if o, ok := v.(*goja.Object); ok && c.isAnArray(o) {
		for i := range lengthOf(o) {
			reviveMember(o, c.keyValue(strconv.Itoa(i)))
		}
	} else if ok {
		for _, inner := range itemsOf(Call(c.keys, o)) {
			reviveMember(o, inner)
		}
	}
	return orUndefined(reviver(goja.FunctionCall{This: holder, Arguments: []goja.Value{key, v}}))
}

// AppendJSON is JSON.stringify with one argument. It appends nothing where that gives undefined.
func (c *Codec) AppendJSON(dst []byte, v goja.Value) []byte {
	e := encoder{Codec: c, canonical: true}
	return e.value(dst, v, nil, member{})
}

func (c *Codec) stringify(call goja.FunctionCall) goja.Value {
	v, filter, indent := call.Argument(0), call.Argument(1), call.Argument(2)
	e := encoder{Codec: c, canonical: true, replacer: NativeOf(filter)}
	var top member
	if e.replacer != nil {
		top.holder = c.VM.NewObject()
		c.define(top.holder, c.String(""), v)
	} else if c.isAnArray(filter) {
		e.allowed = c.allowedKeys(filter.(*goja.Object))
	}
	gap := indentOf(c.unboxed(indent))
	c.descend() // toJSON may be this very function
	defer c.ascend()
	buffer := c.spare[:0]
	c.spare = nil // a toJSON method may call JSON.stringify
	text := e.value(buffer, v, nil, top)
	if cap(text) <= keptBytes {
		c.spare = text
	}
	if len(text) == 0 {
		return goja.Undefined()
	}
	if gap != "" {
		lines := bytes.Count(text, []byte(",")) + 2*(bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")))
		c.CheckText(float64(lines) * float64(e.deepest*len(gap)))
		var indented bytes.Buffer
		c.checkJSON(json.Indent(&indented, text, "", gap))
		text = indented.Bytes()
	}
	return c.String(event.View(text))
}

func (c *Codec) allowedKeys(list *goja.Object) []goja.Value {
	count := lengthOf(list)
	c.CheckItems(float64(count))
	allowed, seen := []goja.Value{}, map[string]bool{}
	for i := range count {
		v := list.GetIdx(int64(i))
		if o, ok := v.(*goja.Object); ok && (o.ClassName() == "String" || o.ClassName() == "Number") || goja.IsString(v) || goja.IsNumber(v) {
			if key := c.ToString(v); !seen[c.jsonText(key)] {
				allowed, seen[c.jsonText(key)] = append(allowed, key), true
			}
		}
	}
	return allowed
}

func (t *Texts) unboxed(v goja.Value) goja.Value {
	switch o, ok := v.(*goja.Object); {
	case ok && o.ClassName() == "Number":
		return o.ToNumber()
	case ok && o.ClassName() == "String":
		return t.ToString(o)
	}
	return v
}

func indentOf(v goja.Value) string {
	const widest = 10
	if goja.IsNumber(v) {
		return strings.Repeat(" ", int(min(max(v.ToInteger(), 0), widest)))
	}
	if s, ok := v.(goja.String); ok {
		return s.Substring(0, min(s.Length(), widest)).String()
	}
	return ""
}
