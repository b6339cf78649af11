package jsruntime_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/restamp/restamp/jsruntime"
)

func Example() {
	program, err := jsruntime.Compile(jsruntime.Script{Source: `__e.day = C.Time.timePartition(__e.ts)`}, jsruntime.Options{})
	if err != nil {
		log.Fatal(err)
	}
	events, err := program.Run(context.Background(), []byte(`{"ts":1709634030,"price":1.10}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", events[0])
	// Output: {"ts":1709634030,"price":1.10,"day":"2024/03/05"}
}

func ExampleFunc() {
	options := jsruntime.Options{Functions: map[string]jsruntime.Func{
		"Hosts.site": func(_ context.Context, args ...any) (any, error) {
			_, site, _ := strings.Cut(fmt.Sprint(args...), ".")
			return site, nil
		},
	}}
	program, err := jsruntime.Compile(jsruntime.Script{Source: `__e.site = C.Hosts.site(__e.host)`}, options)
	if err != nil {
		log.Fatal(err)
	}
	events, err := program.Run(context.Background(), []byte(`{"host":"web1.fra"}`))
	fmt.Printf("%s %v\n", events, err)
	// Output: [{"host":"web1.fra","site":"fra"}] <nil>
}

func ExampleError() {
	program, err := jsruntime.Compile(jsruntime.Script{Name: "name.js", Source: `__e.name = __e.user.name`}, jsruntime.Options{})
	if err != nil {
		log.Fatal(err)
	}
	_, err = program.Run(context.Background(), []byte(`{}`))
	if failure, ok := errors.AsType[*jsruntime.Error](err); ok {
		fmt.Print(failure, "\n", failure.Detail())
	}
	// Output:
	// name.js:1:21: TypeError: Cannot read property 'name' of undefined
	//     __e.name = __e.user.name
	//                         ^
}
