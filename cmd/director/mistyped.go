package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"director/fleet"
)

// synonyms are words that people try for a command: the dashboard's, and those of other tools.
var synonyms = map[string]string{
	"new": "spawn", "start": "spawn", "open": "attach", "reply": "prompt", "send": "prompt", "kill": "stop", "delete": "remove",
	"read": "transcript", "replace": "succeed", "resume": "restart", "merge": "land", "mail": "message", "cost": "usage",
}

func noSuchCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	return fmt.Errorf("there is no command %.80q%s", args[0], nearCommand(cmd, args[0]))
}

// nearCommand prefers a command that is spelled right and lacks its group, as "spawn" does, to one that is spelled alike.
func nearCommand(group *cobra.Command, word string) string {
	var names, below []string
	for _, cmd := range group.Commands() {
		if !cmd.IsAvailableCommand() {
			continue
		}
		names = append(append(names, cmd.Name()), cmd.Aliases...)
		for _, sub := range cmd.Commands() {
			path := cmd.Name() + " " + sub.Name()
			if sub.Name() == word || sub.HasAlias(word) || sub.Name() == synonyms[word] {
				return fleet.DidYouMean(path, []string{path})
			}
			below = append(below, path)
		}
	}
	if slices.Contains(names, synonyms[word]) {
		word = synonyms[word]
	}
	return cmp.Or(fleet.DidYouMean(word, names), fleet.DidYouMean(word, below))
}

// noSuchFlag words cobra's error about a flag.
func noSuchFlag(cmd *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) {
		return err
	}
	// The flag may well be one of the command that was mistyped before it.
	if words := cmd.Flags().Args(); cmd.HasSubCommands() && len(words) > 0 {
		return noSuchCommand(cmd, words)
	}
	typed := "--" + unknown.GetSpecifiedName()
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		typed, _, _ = strings.Cut("-"+letters, "=")
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return fmt.Errorf("there is no flag %.80q%s", typed, fleet.DidYouMean("--"+strings.TrimLeft(typed, "-"), names))
}
