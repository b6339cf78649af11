package pipeline_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/restamp/restamp/pipeline"
)

const benchEvent = `{"id":81723,"logged_at":"2024-03-05 10:20:30","level":"INFO","host":"web-17.dc2.example.com",` +
	`"service":"checkout","trace_id":"6f1c0b9e2d7a48c3a5b4e8f90d1c2b3a","status":200,"bytes":48213,"duration_ms":1532.25,` +
	`"user":{"id":482113,"name":"user7","country":"BR","city":"São Paulo"},"tags":["prod","edge"],` +
	`"message":"GET /api/v1/orders/4411: query \"status:open\" matched 12 rows"}`

func mustCompile(b *testing.B, name, source string) *pipeline.Pipeline {
	b.Helper()
	p, err := pipeline.Compile(name, source, pipeline.Options{})
	if err != nil {
		b.Fatal(err)
	}
	return p
}

func runEach(b *testing.B, p *pipeline.Pipeline) {
	b.Helper()
	b.ReportAllocs()
	input := []byte(benchEvent)
	for b.Loop() {
		if _, err := p.Run(b.Context(), input); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkInterfaces compares one call for each event with a stream on one worker, as the command line runs it.
func BenchmarkInterfaces(b *testing.B) {
	for name, source := range map[string]string{
		"parse.js":     `__e['@timestamp'] = C.Time.strptime(__e.logged_at, '%Y-%m-%d %H:%M:%S').toISOString()`,
		"convert.yaml": `convert_timestamp: {source_key: logged_at, target_format: rfc3339}`,
	} {
		p := mustCompile(b, name, source)
		b.Run(name+"/Run", func(b *testing.B) { runEach(b, p) })
		b.Run(name+"/Stream", func(b *testing.B) {
			const events = 50_000
			input := bytes.Repeat([]byte(benchEvent+"\n"), events)
			for b.Loop() {
				if _, err := p.Stream(b.Context(), io.Discard, bytes.NewReader(input), pipeline.StreamOptions{Workers: 1}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*events), "ns/op")
		})
	}
}

// BenchmarkBuiltins times a script that makes one call. The first makes none.
func BenchmarkBuiltins(b *testing.B) {
	for _, call := range []string{
		`__e.logged_at`, `C.Time.strptime(__e.logged_at, '%F %T')`, `C.Time.strptime(__e.logged_at, '%F %T', 'Europe/Berlin')`,
		`C.Time.parse(__e.logged_at)`, `C.Time.timestampFinder().find(__e.logged_at)`, `C.Time.strftime(__e.id, '%F %T')`,
		`C.Time.adjustTZ(__e.id, 'Europe/Berlin')`, `C.Time.clamp(__e.id, '2020-01-01', '2025-01-01')`, `C.Time.timePartition(__e.id)`,
		`C.Time.s3TimePartition(__e.id)`, `C.Time.hiveTimePartition(__e.id)`, `C.Mask.md5(__e.host)`, `C.Mask.sha1(__e.host)`,
		`C.Mask.sha256(__e.host)`, `C.Mask.sha512(__e.host)`, `C.Encode.base64(__e.host)`, `C.Decode.base64('aMOpbGxv')`,
		`C.Encode.uri(__e.message)`, `C.Decode.uri(__e.host)`, `C.Net.cidrMatch('10.0.0.0/8', '10.1.2.3')`, `C.Net.isPrivate('10.1.2.3')`,
		`C.source.line`, `C.state.n = __e.id`, `emit({id: __e.id})`,
	} {
		b.Run(call, func(b *testing.B) { runEach(b, mustCompile(b, "call.js", call)) })
	}
}
