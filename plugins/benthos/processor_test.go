package benthos_test

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	_ "github.com/redpanda-data/benthos/v4/public/components/pure"
	"github.com/redpanda-data/benthos/v4/public/service"

	"github.com/restamp/restamp/plugins/benthos"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func builderFor(processor string) (*service.StreamBuilder, error) {
	builder := service.NewStreamBuilder()
	builder.SetLogger(slog.New(slog.DiscardHandler))
	return builder, builder.AddProcessorYAML(processor)
}

// startStream runs a real stream through a processor. send returns once consume has had the results.
func startStream(t testing.TB, processor string, consume func(service.MessageBatch)) (send func(service.MessageBatch)) {
	builder, err := builderFor(processor)
	check(t, err)
	produce, err := builder.AddBatchProducerFunc()
	check(t, err)
	check(t, builder.AddBatchConsumerFunc(func(_ context.Context, batch service.MessageBatch) error {
		consume(batch)
		return nil
	}))
	stream, err := builder.Build()
	check(t, err)
	running, fail := context.WithCancelCause(context.Background())
	go func() { fail(stream.Run(context.Background())) }()
	t.Cleanup(func() { check(t, stream.StopWithin(time.Minute)) })
	return func(batch service.MessageBatch) {
		if err := produce(running, batch); err != nil {
			t.Error(err, context.Cause(running))
		}
	}
}

// batchOf gives each message its index as the metadata "from".
func batchOf(contents ...string) (batch service.MessageBatch) {
	for i, content := range contents {
		batch = append(batch, service.NewMessage([]byte(content)))
		batch[i].MetaSet("from", fmt.Sprint(i))
	}
	return batch
}

func describe(message *service.Message) string {
	content, _ := message.AsBytes() // never fails
	text, _ := message.MetaGet("from")
	text += " " + string(content)
	if err := message.GetError(); err != nil {
		text += " failed: " + err.Error()
	}
	if why, ok := message.MetaGet(benthos.UnconvertedKey); ok {
		text += " unconverted: " + why
	}
	return text
}

func TestMessages(t *testing.T) {
	for name, c := range map[string]struct {
		config   string
		in, want []string // a line of want that ends in ... is a prefix
	}{
		"untouched bytes stay": {
			`script: __e.b = 2`,
			[]string{"{\"z\":1.10,\"id\":123456789012345678901234567890,\"s\":\"\xff\\u00e9\"}"},
			[]string{"0 {\"z\":1.10,\"id\":123456789012345678901234567890,\"s\":\"\xff\\u00e9\",\"b\":2}"},
		},
		"drops and splits keep metadata": {
			`script: "for (const n of __e.all) emit({n}); if (__e.all.length !== 1) drop()"`,
			[]string{`{"all":[]}`, `{"all":[1,2]}`, `{"all":[3]}`},
			[]string{`1 {"n":1}`, `1 {"n":2}`, `2 {"all":[3]}`, `2 {"n":3}`},
		},
		"only the message that failed fails, and as it came": {
			`script: "__e.x = 1; emit({}); if (__e.bad) throw new Error('no'); while (__e.spin);", timeout: 200ms`,
			[]string{`{"bad":1}`, `text`, `{"spin":1}`, `{}`},
			[]string{
				`0 {"bad":1} failed: script:1:...`, `1 text failed: invalid event...`,
				`2 {"spin":1} failed: script:1:...`, `3 {"x":1}`, `3 {}`,
			},
		},
		"a pipeline": {
			`pipeline: "- convert_timestamp: {source_key: t, target_format: unix}"`,
			[]string{`{"t":"2024-10-20T18:53:45Z"}`, `{"t":"soon"}`},
			[]string{`0 {"t":1729450425}`, `1 {"t":"soon"} unconverted: ...`},
		},
		"lines, with a zone, a clock and variables": {
			`script: "__e.at = C.Time.timestampFinder(false).find(__e._raw); __e.v = C.vars.v", format: lines,
			 tz: Asia/Tokyo, now: "2020-06-01T00:00:00Z", vars: {v: x}`,
			[]string{"Jan  1 09:00:00 \"up\" \xff"},
			[]string{"0 {\"_raw\":\"Jan  1 09:00:00 \\\"up\\\" \xff\",\"at\":1577836800000,\"v\":\"x\"}"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			startStream(t, "restamp: {"+strings.ReplaceAll(c.config, "\t", "")+"}", func(batch service.MessageBatch) {
				for _, message := range batch {
					got = append(got, describe(message))
				}
			})(batchOf(c.in...))
			if !slices.EqualFunc(got, c.want, func(got, want string) bool {
				prefix, open := strings.CutSuffix(want, "...")
				return got == want || open && strings.HasPrefix(got, prefix)
			}) {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
		})
	}
}

func TestThreadsShareOneState(t *testing.T) {
	const senders, messages = 4, 100
	var mu sync.Mutex
	seen := map[string]bool{}
	send := startStream(t, `restamp: {script: "__e.n = C.state.n = (C.state.n ?? 0) + 1"}`, func(batch service.MessageBatch) {
		mu.Lock()
		defer mu.Unlock()
		seen[describe(batch[0])] = true
	})
	var load sync.WaitGroup
	for range senders {
		load.Go(func() {
			for range messages {
				send(batchOf("{}"))
			}
		})
	}
	load.Wait()
	if len(seen) != senders*messages || !seen[`0 {"n":400}`] {
		t.Errorf("%d different counts", len(seen))
	}
}

func TestMistakesStopTheStart(t *testing.T) {
	for config, want := range map[string]string{
		`script: "a;\nif ("`:                   "script:2:",
		`pipeline: "- convert_timestampz: {}"`: "convert_timestamp",
		`file: missing.js`:                     "missing.js",
		`script: "", file: a.js`:               "exactly one",
		`tz: UTC`:                              "exactly one",
		`script: "", tz: Mars/Base`:            "tz: ",
		`script: "", now: soon`:                "now: ",
		`script: "", year: 24`:                 "four digits",
		`script: "", timeout: 0s`:              "above zero",
	} {
		builder, err := builderFor("restamp: {" + config + "}")
		check(t, err)
		check(t, builder.AddInputYAML(`generate: {count: 1, mapping: "root = {}"}`))
		check(t, builder.AddOutputYAML(`drop: {}`))
		stream, err := builder.Build()
		if err == nil {
			err = stream.Run(t.Context())
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", config, err, want)
		}
	}
}
