package main

import (
	"fmt"
	"slices"
	"strings"

	"director/fleet"

	"github.com/spf13/cobra"
)

// choice is a flag that takes any of a few words, in any letter case, with commas between them.
type choice[S ~string] struct{ of, chosen []S }

func (c *choice[S]) register(a *app, cmd *cobra.Command, name string) {
	cmd.Flags().Var(c, name, fmt.Sprintf("only those whose %s is one of %s", name, c.list()))
	a.completeFlag(cmd, name, oneOf(c.of...))
}

func (c *choice[S]) list() string { return strings.Join(oneOf(c.of...)(nil), ", ") }

func (c *choice[S]) Set(words string) error {
	for word := range strings.SplitSeq(strings.ToLower(words), ",") {
		if !slices.Contains(c.of, S(word)) {
			return fmt.Errorf("use one of %s%s", c.list(), fleet.DidYouMean(S(word), c.of))
		}
		c.chosen = append(c.chosen, S(word))
	}
	return nil
}

func (c *choice[S]) String() string      { return "" }
func (c *choice[S]) Type() string        { return "word" }
func (c *choice[S]) allows(value S) bool { return c.chosen == nil || slices.Contains(c.chosen, value) }
