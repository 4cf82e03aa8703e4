package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"director/cmd/director/internal/reference"
)

// referenceCommand is for `task docs` and `task dist`.
func referenceCommand() *cobra.Command {
	return &cobra.Command{
		Use: "_reference commands|config|man", Hidden: true,
		ValidArgs: []string{"commands", "config", "man"},
		Args:      cobra.MatchAll(takes(1, 1), cobra.OnlyValidArgs),
		Run: func(cmd *cobra.Command, args []string) {
			switch args[0] {
			case "commands":
				fmt.Print(reference.Commands(cmd.Root()))
			case "config":
				fmt.Print(reference.Settings())
			default:
				fmt.Print(reference.Manual(cmd.Root()))
			}
		},
	}
}
