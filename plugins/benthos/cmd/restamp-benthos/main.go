// Restamp-benthos is Benthos with its own components and the restamp processor.
package main

import (
	"context"

	_ "github.com/redpanda-data/benthos/v4/public/components/io"
	_ "github.com/redpanda-data/benthos/v4/public/components/pure"
	_ "github.com/redpanda-data/benthos/v4/public/components/pure/extended"
	"github.com/redpanda-data/benthos/v4/public/service"

	"github.com/restamp/restamp/jsruntime"
	_ "github.com/restamp/restamp/plugins/benthos"
)

func main() {
	jsruntime.ConfigureProcess(jsruntime.Options{})
	service.RunCLI(context.Background(), service.CLIOptSetBinaryName("restamp-benthos"))
}
