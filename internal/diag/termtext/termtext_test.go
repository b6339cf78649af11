package termtext

import "testing"

func TestSafe(t *testing.T) {
	for text, want := range map[string]string{
		"café\t😀":           "café\t😀",
		"\x1b[2Ja\r\nb\x7f": `\x1b[2Ja\r\nb\x7f`,
		"\u009b\u202e\xe9":  `\u009b\u202e\xe9`,
	} {
		if got := Safe(text); got != want {
			t.Errorf("Safe(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestShorten(t *testing.T) {
	for text, want := range map[string]string{"ééé": "ééé", "éééé": "éé…", "": ""} {
		if got := Shorten(text, 3); got != want {
			t.Errorf("Shorten(%q, 3) = %q, want %q", text, got, want)
		}
	}
}

func TestCount(t *testing.T) {
	for count, want := range map[int]string{0: "0 events", 1: "1 event", 999: "999 events", 1000: "1,000 events", 12_003_004: "12,003,004 events"} {
		if got := Count(count, "event"); got != want {
			t.Errorf("Count(%d) = %q, want %q", count, got, want)
		}
	}
}
