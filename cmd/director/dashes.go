package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// shield hides an argument from the flag parser. No real one can hold it.
const shield = "\x00"

// dashedText begins like a flag and has a space where no flag could, as a Markdown list does.
var dashedText = regexp.MustCompile(`^-[^=\s]*\s`)

// shielded keeps a prompt or a report that begins with a dash from being read as flags.
func shielded(root *cobra.Command, args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if dashedText.MatchString(arg) && !wantsValue(root, args[:i]) {
			args[i] = shield + arg
		}
	}
	return args
}

// wantsValue reports whether the arguments end with a flag that takes the next one.
func wantsValue(root *cobra.Command, args []string) bool {
	if len(args) == 0 || !strings.HasPrefix(args[len(args)-1], "--") {
		return false
	}
	cmd, _, _ := root.Find(args)
	flag := cmd.Flag(args[len(args)-1][len("--"):])
	return flag != nil && flag.NoOptDefVal == ""
}

func unshielded(args []string) []string {
	for i, arg := range args {
		args[i] = strings.TrimPrefix(arg, shield)
	}
	return args
}
