package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"director/internal/api"
)

func updateCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "update [SESSION]", Short: "Bring the base into a session's branch, between its turns",
		Long: `Merge the base into a session's branch. While the session works, that waits for the end of its turn.
A conflict goes to its agent as a prompt that names the files. Uncommitted work stays as it is, and nothing is fetched.`,
		Example: "  director session update rounding",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error {
			return relay(a, api.UpdateBase, api.UpdateRequest{Session: ref.Session, Env: os.Environ()}, updateWords)
		}),
	}
}

func updateWords(u api.BaseUpdate) string {
	files := strings.Join(u.Conflicts, ", ")
	switch {
	case u.Outcome == api.UpToDate:
		return fmt.Sprintf("%s has all of %s already.", u.Branch, u.Base)
	case u.Outcome == api.UpdateWaits:
		return fmt.Sprintf("%s will be merged into %s when the turn ends.", u.Base, u.Branch)
	case u.Outcome == api.Updated && len(u.StaleSubmodules) > 0:
		return fmt.Sprintf("Merged %s into %s. Run `git submodule update --init --recursive` there for %s.", u.Base, u.Branch, strings.Join(u.StaleSubmodules, ", "))
	case u.Outcome == api.Updated:
		return fmt.Sprintf("Merged %s into %s.", u.Base, u.Branch)
	case u.Uncommitted && u.Prompted:
		return fmt.Sprintf("Uncommitted work is in the way (%s), so nothing was changed. The agent is asked to commit it and merge %s.", files, u.Base)
	case u.Uncommitted:
		return fmt.Sprintf("Uncommitted work is in the way (%s), so nothing was changed. Commit it, and update again.", files)
	case u.Prompted:
		return fmt.Sprintf("%s conflicts with %s in %s. The merge is in progress, and the agent is asked to resolve it.", u.Base, u.Branch, files)
	default:
		return fmt.Sprintf("%s conflicts with %s in %s. No agent runs there, so nothing was changed: run `git merge %[1]s` in the worktree.", u.Base, u.Branch, files)
	}
}
