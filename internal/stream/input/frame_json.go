package input

import (
	"errors"
	"strings"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/event"
)

// jsonFramer makes a record of each value at the top level or in an array there. With a key
// to unroll, those values are wrappers, and the records are in the array under that key.
//
// It checks the punctuation between records, since a missing brace would otherwise turn
// nested objects into events. What is inside a record is checked when that is parsed.
type jsonFramer struct {
	unroll     string
	open       []container
	afterValue bool // an array needs a comma or its bracket next
	unrolled   bool // the current wrapper had the array
	hasKey     bool // some wrapper had the key, whatever its value
	// A wrapper that may yet lack the key is held, to be set aside whole, until it is larger than limit.
	wrapperSize, limit int
	inValue            bool
	value              valueScanner
	err                error // why no further record can be found
}

type container uint8

const (
	topLevel container = iota
	outerArray
	wrapper
	unrolledArray
)

var (
	errLostPlace = errors.New("the JSON is broken between events, so the rest cannot be divided into events")
	errUnclosed  = errors.New("the JSON ends before its closing bracket: it is cut short, or a quote or brace is missing")
)

func errLacksArray(key string) error {
	return diag.Errorf("the object has no array under %q for {Unroll}", key)
}

func (f *jsonFramer) inside() container {
	if len(f.open) == 0 {
		return topLevel
	}
	return f.open[len(f.open)-1]
}

func (f *jsonFramer) enter(c container) { f.open, f.afterValue = append(f.open, c), false }
func (f *jsonFramer) leave()            { f.open, f.afterValue = f.open[:len(f.open)-1], true }

func (f *jsonFramer) scan(text string, atEOF bool) (int, verdict) {
	n, v := 0, unfinished
	for v == unfinished && n < len(text) {
		var taken int
		inWrapper := f.inside() == wrapper && f.err == nil
		switch {
		case f.err != nil:
			taken = len(text) - n // all of it becomes one failure, so that a pipe loses nothing
		case f.inValue:
			var done bool
			taken, done = f.value.scan(text[n:])
			if done {
				f.inValue, f.afterValue = false, true
				if !inWrapper {
					v = record
				}
			}
		case inWrapper:
			taken, v = f.member(text[n:], atEOF)
			if taken == 0 && f.err == nil {
				return n, unfinished
			}
		default:
			taken, v = f.between(text[n:])
		}
		n += taken
		if inWrapper && v == unfinished && taken > 0 {
			f.wrapperSize += taken
			if f.unrolled || f.wrapperSize > f.limit {
				v = filler
			}
		}
	}
	if v == unfinished && atEOF {
		if len(f.open) > 0 && f.err == nil {
			f.err = errUnclosed
		}
		return n, record
	}
	return n, v
}

// between takes the punctuation up to the next value, or else begins that value.
func (f *jsonFramer) between(text string) (int, verdict) {
	for i := range len(text) {
		switch c, inside := text[i], f.inside(); {
		case isSpace(c), isPadding(c) && inside == topLevel:
		case c == ',' && inside != topLevel && f.afterValue:
			f.afterValue = false
		case c == ']' && inside != topLevel:
			f.leave()
			return i + 1, filler
		case c == '[' && inside == topLevel:
			f.enter(outerArray)
		case i > 0:
			return i, filler
		case c != '{' && endsScalar(c) && c != '"' && c != '[', f.afterValue && inside != topLevel:
			f.err = errLostPlace
			return 0, unfinished
		case c == '{' && f.unroll != "" && inside != unrolledArray:
			f.enter(wrapper)
			f.unrolled, f.wrapperSize = false, 1
			return 1, unfinished
		default:
			f.inValue, f.value = true, valueScanner{opener: c}
			return 0, unfinished
		}
	}
	return len(text), filler
}

// member takes one token of a wrapper, or nothing if it must see more.
func (f *jsonFramer) member(text string, atEOF bool) (int, verdict) {
	switch c := text[0]; {
	case isSpace(c), c == ',':
		return 1, unfinished
	case c == '}' && f.unrolled:
		f.leave()
		return 1, filler
	case c == '}' && f.wrapperSize > f.limit:
		f.err = errLacksArray(f.unroll)
		return 1, filler
	case c == '}':
		f.leave()
		return 1, bareWrapper
	case c != '"':
		f.err = errLostPlace
		return 0, unfinished
	}
	key := valueScanner{opener: '"'}
	keyEnd, _ := key.scan(text)
	value, hasColon := strings.CutPrefix(trimSpace(text[keyEnd:]), ":")
	value = trimSpace(value)
	n := len(text) - len(value)
	wanted := hasColon && value != "" && event.JSON(text[:keyEnd]).Text() == f.unroll
	f.hasKey = f.hasKey || wanted
	switch {
	case value == "" && atEOF:
		f.err = errUnclosed
	case n > sampleSize, value != "" && !hasColon:
		f.err = errLostPlace
	case value == "":
	case value[0] == '[' && wanted:
		f.enter(unrolledArray)
		f.unrolled = true
		return n + 1, filler
	default:
		f.inValue, f.value = true, valueScanner{opener: value[0]}
		return n, unfinished
	}
	return 0, unfinished
}
