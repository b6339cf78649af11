package load

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/engine"
	"github.com/restamp/restamp/internal/js"
)

// stepKind is one kind of step that a pipeline file can hold.
type stepKind struct {
	keys []string
	read func(*loader, mapping) engine.Step
}

var stepKinds = map[string]stepKind{
	"script": {[]string{"lang", "source", "file"}, (*loader).readScript},
	"convert_timestamp": {
		[]string{
			"source_key", "source_format", "source_format_custom", "source_timezone",
			"target_key", "target_format", "target_format_custom", "target_timezone",
		},
		(*loader).readConvertTimestamp,
	},
	"convert_timestamps": {
		[]string{"field_names", "timezone", "format", "unit", "filter_stream", "asset_field", "stream_field", "transform_name"},
		(*loader).readConvertTimestamps,
	},
	"datetime_from_string": {[]string{"field", "timezone"}, (*loader).readDatetimeFromString},
}

// anyStepKeys may stand beside a step's name or among its own keys.
var anyStepKeys = []string{"if", "description"}

func (l *loader) addStepList(name, text string) error {
	d, roots := parseDocument(name, text)
	for _, root := range roots {
		for _, node := range d.list(root) {
			l.addSteps(d, node)
		}
	}
	if len(l.steps) == 0 {
		d.failAt(nil, "the pipeline has no steps", "")
	}
	return d.err
}

func (l *loader) addSteps(d *document, node ast.Node) {
	outer := d.mapping(node, "a step")
	transforms := outer.entry("transforms")
	if transforms == nil {
		l.addStep(outer)
		return
	}
	outer.allow("transforms")
	for _, item := range d.list(transforms.Value) {
		l.addStep(d.mapping(item, "a step"))
	}
}

func (l *loader) addStep(outer mapping) {
	kind, settings := unwrapStep(outer)
	if outer.err != nil {
		return
	}
	s := kind.read(l, settings)
	holder := settings
	if condition := outer.entry("if"); condition != nil {
		if inner := settings.entry("if"); inner != nil && inner != condition {
			settings.refuse("if", "the step has two conditions; join them with &&")
		}
		holder = outer
	}
	if holder.entry("if") != nil && holder.required("if") != "" {
		var err error
		s.Condition, err = l.compileCondition(holder.script("if"))
		outer.adopt(err)
	}
	l.steps = append(l.steps, s)
}

// unwrapStep reads the three spellings of a step: {NAME: settings},
// {operation: NAME, arguments: settings} and {transform_type: NAME, ...settings}.
func unwrapStep(outer mapping) (stepKind, mapping) {
	names := slices.Sorted(maps.Keys(stepKinds))
	named := func(key string) (string, stepKind) {
		name := outer.required(key)
		kind, ok := stepKinds[name]
		if !ok {
			outer.check(key, fmt.Errorf("unknown step %q; %s", name, diag.Suggest(name, names)))
		}
		return name, kind
	}
	if outer.entry("transform_type") != nil {
		name, kind := named("transform_type")
		outer.what = name
		outer.allow(slices.Concat(kind.keys, anyStepKeys, []string{"transform_type"})...)
		return kind, outer
	}
	var name, holder string
	if outer.entry("operation") != nil {
		name, _ = named("operation")
		holder = "arguments"
		outer.allow(slices.Concat(anyStepKeys, []string{"operation", holder})...)
	} else {
		outer.allow(slices.Concat(names, anyStepKeys, []string{"operation", "arguments", "transform_type", "transforms"})...)
		for _, entry := range outer.entries {
			if key := outer.keyOf(entry); name != "" && !slices.Contains(anyStepKeys, key) {
				outer.refuse(key, fmt.Sprintf("%s and %s are in one step; start each step with a dash", name, key))
			} else if slices.Contains(names, key) {
				name, holder = key, key
			}
		}
	}
	entry := outer.entry(holder)
	if entry == nil {
		outer.refuse(holder, "a step needs "+cmp.Or(holder, "one of "+strings.Join(names, ", ")))
		return stepKind{}, outer
	}
	settings := outer.mapping(entry.Value, name)
	settings.allow(slices.Concat(stepKinds[name].keys, anyStepKeys)...)
	return stepKinds[name], settings
}

func (l *loader) readScript(m mapping) engine.Step {
	languages := map[string]language{"": unknown, "js": javaScript, "javascript": javaScript, "ts": typeScript, "typescript": typeScript}
	lang, ok := languages[m.optional("lang")]
	if !ok {
		m.refuse("lang", "lang must be js or ts")
	}
	var script js.Script
	dir := filepath.Dir(m.name)
	switch inline := m.entry("source") != nil; {
	case inline && m.entry("file") != nil:
		m.refuse("file", "a script has either source or file, not both")
	case inline:
		script = m.script("source")
	case m.entry("file") == nil:
		m.refuse("source", "a script needs source or file")
	default:
		script.Name = m.required("file")
		if !filepath.IsAbs(script.Name) {
			script.Name = filepath.Join(dir, script.Name)
		}
		var err error
		script.Source, err = l.readFile(script.Name)
		m.check("file", err)
		dir, lang = filepath.Dir(script.Name), max(lang, languageOf(script.Name))
	}
	if m.err != nil {
		return engine.Step{}
	}
	program, err := l.compileScript(script, dir, lang)
	m.adopt(err)
	return engine.Step{Script: program}
}
