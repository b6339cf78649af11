package event

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// seasoned returns an Object that has parsed enough to go by skeletons.
func seasoned(t testing.TB) *Object {
	t.Helper()
	if !hasSkeletons {
		t.Skip("this processor makes no skeletons")
	}
	return &Object{parses: parsesWithoutSkeletons}
}

// compareWithScanner reports whether o took text by its skeleton. If it did, the scanner must have the same result.
func compareWithScanner(t *testing.T, o *Object, text string) bool {
	t.Helper()
	o.Reset()
	if !o.parseBySkeleton(text) {
		return false
	}
	var want Object
	if err := want.Parse(text); err != nil {
		t.Fatalf("%q was taken, but is %v", text, err)
	}
	if !slices.Equal(o.fields, want.fields) || !slices.Equal(o.tags, want.tags) || o.text != want.text || want.edited || want.notUTF8 {
		t.Fatalf("%q:\n got %+v\nwant %+v", text, o.fields, want)
	}
	return true
}

// shifted returns text with its first key longer, so that what follows meets the end of a block at another place.
func shifted(text string, by int) string {
	return strings.Replace(text, `"`, `"`+strings.Repeat("k", by), 1)
}

func TestUsualEventsGoByTheirSkeletons(t *testing.T) {
	o := seasoned(t)
	for _, text := range []string{
		typicalEvent, `{}`, `{"": ""}`, `{"a": [1, -0, 0.05, 1e10, 100], "b": {"c": null}, "a": true}`,
		`{"a":"\\","b":"\\\"\\\\","c":["\u00e9\ud83d"],"d":"007"}`, `{"é":"ࠀ퟿𐀀` + "\U0010ffff" + `"}`,
		`{"a":"` + strings.Repeat(`\\`, 100) + `\""}`, `{"a":[` + strings.Repeat(`12345,`, 5000) + `1]}`,
	} {
		for by := range 2 * vectorBytes {
			if !compareWithScanner(t, o, shifted(text, by)) {
				t.Fatalf("%q was left to the scanner", shifted(text, by))
			}
		}
	}
}

func TestSkeletonsAgreeWithTheScanner(t *testing.T) {
	o, random := seasoned(t), rand.New(rand.NewPCG(1, 2))
	pieces := []string{
		`"`, `\`, `\\`, `\u`, `\u00`, `0`, `1`, `.`, `e`, `-`, `:`, `,`, ` `, `}`, `[`, "\n", "\x00", "\x1f", "\x7f",
		"\x80", "\xbf", "\xc0\x80", "\xc2", "\xe0\x9f\xbf", "\xed\xa0\x80", "\xe2\x82", "\xf0\x8f\xbf\xbf", "\xf4\x90\x80\x80", "\xf5\x80\x80\x80", "\xff", "é", "",
	}
	taken := 0
	for range 200_000 {
		text := shifted(scanSeeds[max(random.IntN(2*len(scanSeeds))-len(scanSeeds), 0)], random.IntN(vectorBytes))
		for range random.IntN(3) {
			at := random.IntN(len(text) + 1)
			text = text[:at] + pieces[random.IntN(len(pieces))] + text[min(at+random.IntN(2), len(text)):]
		}
		if compareWithScanner(t, o, text) {
			taken++
		}
	}
	if taken < 50_000 {
		t.Errorf("only %d were taken", taken)
	}
}

func FuzzSkeletonsAgreeWithTheScanner(f *testing.F) {
	for i, seed := range scanSeeds {
		f.Add(seed, byte(i))
	}
	o := seasoned(f)
	f.Fuzz(func(t *testing.T, text string, by byte) { compareWithScanner(t, o, shifted(text, int(by))) })
}
