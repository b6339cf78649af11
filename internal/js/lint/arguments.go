package lint

import (
	"errors"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja/ast"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/js/builtins"
	"github.com/restamp/restamp/timelib"
)

func (c *checker) checkCall(call *ast.CallExpression) {
	if owner, method := accessOf(call.Callee); strings.HasPrefix(method, "toLocale") && !c.properties[method] &&
		c.valuesOf(owner).sole().kind == date && slices.ContainsFunc(call.ArgumentList, c.isLiteralSetting) {
		c.report(call.ArgumentList[0], "use C.Time.strftime(date, format, zone)", "%s cannot take a locale or a time zone, since there is no Intl", method)
	}
	name := c.globalName(call.Callee)
	s, declared := c.catalog.signatures[name]
	if !declared {
		return
	}
	topic, _, _ := strings.Cut(name, "()")
	help := "see restamp doc " + topic
	for i, argument := range call.ArgumentList {
		if _, spread := argument.(*ast.SpreadElement); spread {
			return
		}
		last := len(s.parameters) - 1
		if i > last && (last < 0 || !s.parameters[last].rest) {
			c.report(argument, help, "%s has no use for this argument", name)
			return
		}
		c.checkArgument(name, s.parameters[min(i, last)], argument, help)
	}
	if given := len(call.ArgumentList); given < len(s.parameters) && !s.parameters[given].optional {
		c.report(call, help, "%s needs its %s argument", name, s.parameters[given].name)
	}
}

func (c *checker) checkArgument(function string, p parameter, argument ast.Expression, help string) {
	vs := c.valuesOf(argument)
	if p.callback && !vs.has(code) && !vs.has(global) && !vs.has(unknown) {
		c.report(argument, help, "%s takes a function", function)
	}
	for _, v := range vs {
		switch check := c.catalog.signatures[function].checks[p.name]; {
		case v.kind == millis && function == "C.Time.strftime" && p.name == "date":
			c.report(argument, "divide by 1000", "C.Time.strftime reads a number as seconds, but %s gives milliseconds", v.name)
			return
		case v.kind == object && p.options != nil:
			c.checkOptions(function, p, v.node.(*ast.ObjectLiteral), help)
		case v.kind == list && p.rest && check != nil:
			c.report(argument, "spread it with ...", "%s takes its %s one by one, not in an array", function, p.name)
		case v.kind != text:
		case p.options != nil:
			c.report(v.node, help, "%s takes an object of options, which may have %s", function, strings.Join(p.options, " and "))
		case check == nil:
			c.checkLiteral(function, p.name, v)
		default:
			if err := builtins.BadArgument(p.name, check(v.name)); err != nil {
				c.report(v.node, help, "%v", err)
			}
		}
	}
}

func (c *checker) checkOptions(function string, p parameter, options *ast.ObjectLiteral, help string) {
	for _, property := range options.Value {
		var name string
		var setting ast.Expression
		switch property := property.(type) {
		case *ast.PropertyShort:
			name, setting = property.Name.Name.String(), &property.Name
		case *ast.PropertyKeyed:
			name, setting = keyOf(property.Key), property.Value
		}
		if slices.Contains(p.options, name) {
			c.checkArgument(function, parameter{name: name}, setting, help)
		} else if name != "" {
			c.report(property, diag.Suggest(name, p.options), "%s has no option %s", function, name)
		}
	}
}

func (c *checker) isLiteralSetting(argument ast.Expression) bool {
	kind := c.valuesOf(argument).sole().kind
	return kind == object || kind == text
}

// foreignFormat matches the tokens of Moment, Java and Go.
var foreignFormat = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[^%]*(?:YY|yy|DD|MM|HH|mm:ss|2006|15:04)[^%]*$`)
})

// checkLiteral judges text by the name of the parameter that gets it.
func (c *checker) checkLiteral(function, parameter string, v value) {
	switch parameter {
	case "format":
		format, err := timelib.Compile(v.name)
		if err == nil && function == "C.Time.strptime" {
			err = format.CheckReading()
		}
		if err != nil {
			c.report(v.node, "restamp doc tokens lists the tokens; write %% for a percent sign", "%v", err)
		} else if foreignFormat().MatchString(v.name) {
			c.report(v.node, "write it like %Y-%m-%d %H:%M:%S", "the format %q has no tokens", v.name)
		}
	case "utc", "to", "from":
		if _, err := timelib.LoadZone(v.name); err != nil {
			problem, remedy, _ := strings.Cut(err.Error(), ": use ")
			c.report(v.node, "use "+remedy, "%s", problem)
		}
	case "level":
		if v.name != "d" && v.name != "h" {
			c.report(v.node, "use 'd' for the day or 'h' for the hour", "unknown partition level %q", v.name)
		}
	case "earliest", "latest", "fallback":
		if _, err := timelib.Parse(v.name, nil); errors.Is(err, timelib.ErrNoMatch) {
			c.report(v.node, "write a time such as 2024-03-05T10:20:30Z", "%q is not a time", v.name)
		}
	case "range":
		if _, err := netip.ParsePrefix(v.name); err != nil {
			c.report(v.node, "the range comes first, written like 10.0.0.0/8", "%q is not a CIDR range", v.name)
		}
	}
}
