package timelib_test

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/restamp/restamp/timelib"
)

func TestParseISO(t *testing.T) {
	for want, texts := range map[string][]string{
		"2024-03-05 10:20:30": {
			"2024-03-05T10:20:30Z", "2024-03-05T19:20:30", "20240305T112030+0100", "2024-065T10:20:30Z", "2024065T102030Z",
			"2024-W10-2T10:20:30Z", "2024W102T052030-05", "2024-03-05T10:20.5Z", "2024-03-05T11:20:30[Europe/Berlin]",
			"2024-03-05T11:20:30+01:00[Europe/Berlin]", "2024-03-05T10:20:30Z[Europe/Berlin]",
		},
		"2024-03-05 10:20:30.123456789": {"2024-03-05T10:20:30,1234567891Z"},
		"2024-03-05 10:30:00":           {"2024-03-05T10:30Z", "2024-03-05T10.5Z"},
		"2024-02-29 15:00:00":           {"2024-03-01", "20240301", "2024-03"},
		noMatch: {
			"", "5 Mar 2024", "1709634030", "2024-3-5", "2024/03/05", "2024-03-05 10:20:30", "2024-03-05T", "2024-03T10:20",
			"2024-02-30", "2024-W54-1", "2024-W10-8", "2024-03-05T10:2", "2024-03-05T10:20:30.", "2024-03-05T10:20:30+1",
			"2024-03-05T10:20:30 CET", "2024-03-05T10:20:30Z[Mars/Olympus]",
		},
	} {
		for _, text := range texts {
			if got := outcome(timelib.ParseISO(text, clockIn(t, "Asia/Tokyo"))); got != want {
				t.Errorf("ParseISO(%q) = %s, want %s", text, got, want)
			}
		}
	}
}

func TestAppendISO(t *testing.T) {
	for millis, want := range map[int64]string{
		-1: "1969-12-31T23:59:59.999Z", 8.64e15: "+275760-09-13T00:00:00.000Z", -8.64e15: "-271821-04-20T00:00:00.000Z",
		253402300800000: "+010000-01-01T00:00:00.000Z", -62167219200001: "-000001-12-31T23:59:59.999Z",
	} {
		if got := string(timelib.AppendISO(nil, time.UnixMilli(millis))); got != want {
			t.Errorf("%d gives %s, want %s", millis, got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		instant := instants(0, 9999).Draw(t, "time")
		text := string(timelib.AppendISO(nil, instant.In(time.FixedZone("", 3600))))
		if want := instant.Format("2006-01-02T15:04:05.000Z"); text != want {
			t.Fatalf("got %s, want %s", text, want)
		}
		if got, err := timelib.ParseISO(text, nil); err != nil || got.UnixMilli() != instant.UnixMilli() {
			t.Fatalf("%s reads as %v, %v", text, got, err)
		}
	})
}
