// Director is the terminal cockpit for people who run many coding agents at once.
//
// Each command parses, calls the daemon and prints. No rule about the fleet lives here.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"director/internal/api"
	"director/internal/text"
)

// The exit statuses.
const (
	exitFailed = 1
	exitUsage  = 2
	// exitSignalled has the number of the signal added to it.
	exitSignalled = 128
)

func main() {
	if len(os.Args) > 1 && plumbing[os.Args[1]] != nil {
		if err := plumbing[os.Args[1]](os.Args[2:]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(exitFailed)
		}
		return
	}
	name := "director"
	if filepath.Base(os.Args[0]) == "cc-devthrottle" {
		name = "cc-devthrottle"
	}
	a := &app{ctx: context.Background()}
	root := rootCommand(a, name)
	badFlag := false
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		badFlag = true
		return noSuchFlag(cmd, err)
	})
	root.SetArgs(shielded(root, os.Args[1:]))
	if cmd, err := root.ExecuteC(); err != nil {
		status, advice := exitFailed, ""
		var refusal *api.Error
		if errors.As(err, &refusal) && refusal.Usage {
			status = exitUsage
		} else if !a.running {
			status, advice = exitUsage, fmt.Sprintf(": see `%s --help`", cmd.CommandPath())
		}
		complaint := ""
		if a.running {
			complaint = err.Error()
		}
		if line := withQuotes(cmd, os.Args[1:], complaint); line != "" && !badFlag {
			advice = "; to give the words as one text, run `" + line + "`"
		}
		fmt.Fprintf(os.Stderr, "%s: %s\n", name, text.Line(err.Error()+advice))
		os.Exit(status)
	}
}
