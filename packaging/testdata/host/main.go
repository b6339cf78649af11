// Host is a program outside restamp's module that imports it.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/restamp/restamp/pipeline"
)

func main() {
	p, err := pipeline.Compile("at.js", `__e.at = C.Time.strftime(__e.t, '%H:%M %Z', 'Europe/Berlin')`, pipeline.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := p.Run(context.Background(), []byte(`{"t":1719853200}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", result.Events[0])
}
