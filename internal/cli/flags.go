package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/restamp/restamp/internal/diag"
)

// choiceFlag adds a flag that takes, and completes, one of a few words.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, choices ...string) {
	cmd.Flags().Var(&choice{value, choices}, name, usage+": "+strings.Join(choices, ", "))
	complete(cmd, name, choices...)
}

// complete offers words for a flag's value in the shell.
func complete(cmd *cobra.Command, flag string, words ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

func workersFlag(cmd *cobra.Command, workers *uint) {
	cmd.Flags().UintVar(workers, "workers", 0, "work on `N` events at once (default: one for each core)")
}

type choice struct {
	value   *string
	choices []string
}

func (c *choice) String() string { return *c.value }
func (c *choice) Type() string   { return "WORD" }

func (c *choice) Set(text string) error {
	if !slices.Contains(c.choices, text) {
		return errors.New(diag.Suggest(text, c.choices))
	}
	*c.value = text
	return nil
}

// byteSize is a flag such as 16MiB.
type byteSize int64

var sizeUnits = map[string]float64{
	"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9,
	"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30,
}

func (s *byteSize) Type() string { return "SIZE" }

func (s *byteSize) String() string {
	if *s > 0 && *s%(1<<20) == 0 {
		return fmt.Sprintf("%dMiB", *s>>20)
	}
	return strconv.FormatInt(int64(*s), 10)
}

func (s *byteSize) Set(text string) error {
	number := strings.TrimRight(text, "bkmgiBKMGI ")
	n, err := strconv.ParseFloat(number, 64)
	size := n * sizeUnits[strings.ToLower(strings.TrimSpace(text[len(number):]))]
	if err != nil || !(size >= 1 && size < 1<<50) {
		return errors.New("write a size such as 512KiB or 16MiB")
	}
	*s = byteSize(size)
	return nil
}
