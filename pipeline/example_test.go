package pipeline_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/restamp/restamp/pipeline"
)

func Example() {
	p, err := pipeline.Compile("clean.yaml", `
- convert_timestamp: {source_key: ts, target_format: rfc3339}
- script: {source: delete __e.password}`, pipeline.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := p.Run(context.Background(), []byte(`{"ts":1709634030,"password":"x"}`))
	fmt.Printf("%s %v\n", result.Events, err)
	// Output: [{"ts":"2024-03-05T10:20:30Z"}] <nil>
}

func ExamplePipeline_Stream() {
	p, err := pipeline.Convert(pipeline.Options{}, pipeline.Conversion{Field: "ts", To: "unix"})
	if err != nil {
		log.Fatal(err)
	}
	table := strings.NewReader("id,ts\n1,2024-03-05 10:20:30 CET\n")
	stats, err := p.Stream(context.Background(), os.Stdout, table, pipeline.StreamOptions{Format: "csv"})
	fmt.Println(stats.Written, err)
	// Output:
	// {"id":"1","ts":1709630430}
	// 1 <nil>
}

func ExamplePipeline_End() {
	p, err := pipeline.Compile("count.js", `C.state.n = (C.state.n ?? 0) + 1; C.onEnd(() => emit({count: C.state.n}))`, pipeline.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for range 3 {
		if _, err := p.Run(context.Background(), []byte(`{}`)); err != nil {
			log.Fatal(err)
		}
	}
	result, err := p.End(context.Background())
	fmt.Printf("%v %s %v\n", p.Stateful(), result.Events, err)
	// Output: true [{"count":3}] <nil>
}
