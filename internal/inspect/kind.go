package inspect

import (
	"cmp"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/stream/input"
	"github.com/restamp/restamp/internal/timeline/eventtime"
)

const (
	// Up to fewFiles, each has a row of the chart to itself.
	fewFiles   = 12
	maxKinds   = 16
	maxShapes  = 500
	maxSources = 64 // of the time, in one batch
)

// A batch is the events' times in one file or, if there are many, in those that have like names.
type batch struct {
	tally
	format  input.Format
	inputs  []int
	events  int
	sources []TimeSource
}

type batchKey struct {
	name, zone string
	format     input.Format
}

// batchNames returns for each source the name of its batch.
func batchNames(sources []input.Source) []string {
	names, shapes := make([]string, len(sources)), map[string]bool{}
	for i, s := range sources {
		shape := shapeOf(s.Name)
		switch {
		case len(sources) <= fewFiles:
			names[i] = s.Name
		case shapes[shape] || len(shapes) < maxShapes:
			names[i], shapes[shape] = shape, true
		}
	}
	return names
}

var (
	rotation = regexp.MustCompile(`([.-]\d[\d-]*)?(\.gz|\.zst)?$`)
	serial   = regexp.MustCompile(`\b([A-Za-z]+)\d+\b|[A-Za-z0-9]*\d[A-Za-z0-9]*`)
)

// shapeOf returns what is left of a path without its numbers, ids, and the endings that rotation adds.
func shapeOf(path string) string {
	return serial.ReplaceAllString(rotation.ReplaceAllString(path, ""), "$1*")
}

// enter finds the batch of an input.
func (s *survey) enter(source *event.Source, format input.Format) {
	s.at.file, s.at.input = source.File, s.indexOf[source.File]
	key := batchKey{s.batchOf[s.at.input], s.worker.Defaults().Zone.String(), format}
	if s.batches[key] == nil {
		s.batches[key] = &batch{format: format}
	}
	s.batch = s.batches[key]
	s.batch.inputs = including(s.batch.inputs, s.at.input)
}

func (b *batch) add(s *survey, r *eventtime.Reading) {
	b.events++
	if r.Stamp.Text == "" {
		return
	}
	if r.Err == nil || !r.Timeless() {
		s.scratch = r.Picker.AppendPath(s.scratch[:0])
		b.addSource(TimeSource{Path: event.View(s.scratch), Clock: r.Picker.ClockKey(), Embedded: r.Stamp.Within, Count: 1})
	}
	b.tally.add(s, r.Stamp.Text, r.Stamp.Reader(), &r.Match, r.Err)
}

func (b *batch) addSource(source TimeSource) {
	for i := range b.sources {
		if known := &b.sources[i]; known.Path == source.Path && known.Clock == source.Clock && known.Embedded == source.Embedded {
			known.Count += source.Count
			return
		}
	}
	if len(b.sources) < maxSources && len(source.Path)+len(source.Clock) < maxDepth*maxKeyBytes {
		source.Path, source.Clock = strings.Clone(source.Path), strings.Clone(source.Clock)
		b.sources = append(b.sources, source)
	}
}

func (b *batch) absorb(other *batch) {
	b.tally.absorb(&other.tally)
	b.format, b.events = cmp.Or(b.format, other.format), b.events+other.events
	b.inputs = slices.Compact(slices.Sorted(slices.Values(slices.Concat(b.inputs, other.inputs))))
	for _, source := range other.sources {
		b.addSource(source)
	}
	slices.SortFunc(b.sources, func(a, b TimeSource) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Clock, b.Clock))
	})
}

// signature is the same for batches that have their times in the same place, written the same way.
func (b *batch) signature() string {
	parts := append([]string{string(b.format)}, b.zones...)
	if len(b.sources) > 0 {
		parts = append(parts, b.sources[0].Path)
	}
	if len(b.layouts) > 0 {
		parts = append(parts, b.layouts[0].Format)
	}
	return strings.Join(parts, "\n")
}

// combined adds up the batches that have the same key, and returns the sums in the order of the inputs.
func combined[K comparable](batches iter.Seq2[K, *batch]) []*batch {
	sums := map[K]*batch{}
	for key, b := range batches {
		if sums[key] == nil {
			sums[key] = new(batch)
		}
		sums[key].absorb(b)
	}
	return slices.SortedFunc(maps.Values(sums), func(a, b *batch) int {
		return cmp.Or(slices.Compare(a.inputs, b.inputs), cmp.Compare(a.format, b.format))
	})
}

func combinedBy(batches []*batch, key func(*batch) string) []*batch {
	return combined(func(yield func(string, *batch) bool) {
		for _, b := range batches {
			if !yield(key(b), b) {
				return
			}
		}
	})
}

// allBatches adds up what the workers have seen.
func (in *inspection) allBatches() []*batch {
	return combined(func(yield func(batchKey, *batch) bool) {
		for _, s := range in.surveys {
			for key, b := range s.batches {
				if !yield(key, b) {
					return
				}
			}
		}
	})
}

// kinds joins the batches that are alike in name and in their times, or only in their times if that would leave too many.
func (in *inspection) kinds(batches []*batch) []*batch {
	kinds := combinedBy(batches, func(b *batch) string { return shapeOf(in.sources[b.inputs[0]].Name) + "\n" + b.signature() })
	if len(kinds) > maxKinds {
		return combinedBy(batches, (*batch).signature)
	}
	return kinds
}
