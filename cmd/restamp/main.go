// Restamp runs JavaScript on every event of a file or stream, and gets timestamps right.
package main

import (
	"os"

	"github.com/restamp/restamp/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
