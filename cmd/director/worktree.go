package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"director/internal/api"
	"director/internal/config"
	"director/internal/text"
)

func worktreeCommand(a *app) *cobra.Command {
	cmd := group("worktree", "List and remove the git worktrees that Director made, and trust a repository",
		listWorktreesCommand(a), showWorktreeCommand(a), removeWorktreeCommand(a), trustCommand(a))
	cmd.Long = "`director session spawn --worktree` makes a worktree, and `director session remove` removes it with its session."
	return cmd
}

// worktreeFlags adds the flags that ask for a worktree.
func worktreeFlags(flags *pflag.FlagSet, wish *api.WorktreeWish) {
	flags.BoolVar(&wish.Worktree, "worktree", false, "work in a new git worktree, on a branch of its own")
	flags.StringVar(&wish.Branch, "branch", "", "the worktree's `branch`, new or not (default: director/NAME-ID)")
	flags.StringVar(&wish.Base, "base", "", "the `ref` that the worktree starts from and is compared with (default: the current branch)")
}

// worktreeWords tells of a new session's worktree, on lines of their own.
func worktreeWords(s api.Session) (words string) {
	if s.Worktree != "" {
		words = fmt.Sprintf("\nWorktree: %s, on the branch %s from %s.", s.Worktree, s.Branch, s.Base)
	}
	if s.Untrusted {
		words += "\nThe repository's " + config.RepositoryFile + " was left out. Read it, and `director worktree trust` lets it run."
	}
	return words
}

func listWorktreesCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the worktrees",
		Example: "  director worktree list", Args: takes(0, 0),
		RunE: a.run(func([]string) error {
			return relay(a, api.ListWorktrees, api.None{}, func(all []api.Worktree) string {
				if len(all) == 0 {
					return "No worktrees. `director session spawn --worktree` makes one."
				}
				n, rows := a.names(), [][]string{{"ID", "SESSION", "BRANCH", "BASE", "PATH"}}
				for _, w := range all {
					rows = append(rows, []string{string(w.ID), n.session(w.Session), orDash(w.Branch), w.Base, w.Path})
				}
				return table(rows)
			})
		}),
	}
}

func showWorktreeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "show WORKTREE", Short: "Say what would be lost with a worktree",
		Long:    "Say what would be lost with a worktree, and change nothing. WORKTREE is its id, full path, branch or session.",
		Example: "  director worktree show 4",
		Args:    takes(1, 1), ValidArgsFunction: a.completing(worktreeChoices),
		RunE: a.run(func(args []string) error {
			return relay(a, api.ShowWorktree, api.WorktreeRef{Worktree: args[0]}, func(w api.WorktreeDetail) string {
				words := "Nothing would be lost with " + w.Path + "."
				if len(w.Losses) > 0 {
					words = w.Path + " has:" + lossLines(w.Losses)
				}
				if len(w.Ignored) > 0 {
					words += "\nIgnored files would go with it: " + text.Line(strings.Join(w.Ignored, ", "))
				}
				return words
			})
		}),
	}
}

func removeWorktreeCommand(a *app) *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use: "remove WORKTREE", Aliases: []string{"rm"}, Short: "Delete a worktree that is clean, merged and unused",
		Long: `Delete a worktree that is clean, merged and unused. WORKTREE is its id, full path, branch or session.
Its branch is deleted only if Director made it and it is merged. No commit is lost, even with --force.`,
		Example: "  director worktree remove director/docs-k3f9x2ab",
		Args:    takes(1, 1), ValidArgsFunction: a.completing(worktreeChoices),
		RunE: a.run(func(args []string) error {
			return relay(a, api.RemoveWorktree, api.WorktreeRemoval{Worktree: args[0], Force: force}, func(w api.RemovedWorktree) string {
				return "Removed " + w.Path + "." + removalWords(w.Removal)
			})
		}),
	}
	cmd.Flags().BoolVar(&force, "force", false, "give up what is uncommitted in it, and keep its commits under refs")
	return cmd
}

func lossLines(losses []api.Loss) (lines string) {
	for _, loss := range losses {
		lines += "\n  " + loss.Text
	}
	return lines
}

// removalWords says what was given up and what was kept, on lines of their own.
func removalWords(r api.Removal) (words string) {
	if len(r.GivenUp) > 0 {
		words = "\nGiven up:" + lossLines(r.GivenUp)
	}
	if len(r.Kept) > 0 {
		words += "\nKept:"
	}
	for _, kept := range r.Kept {
		words += fmt.Sprintf("\n  the %s %s", kept.Kind, text.Line(kept.Name))
		if kept.Kind == api.KeptRef {
			words += ", in " + kept.Repository
		}
	}
	return words
}

func trustCommand(a *app) *cobra.Command {
	var req api.TrustRequest
	cmd := &cobra.Command{
		Use: "trust [DIR]", Short: "Let a repository's own settings copy files and run a set-up command",
		Long: "Let the " + config.RepositoryFile + ` of DIR's repository copy files into new worktrees, and run its set-up command there.
The trust is for the settings as they are now: any change to them ends it.`,
		Example: "  director worktree trust ~/src/billing",
		Args:    takes(0, 1), ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: a.run(func(args []string) (err error) {
			if req.Dir, err = a.folder(strings.Join(args, "")); err != nil {
				return err
			}
			return relay(a, api.Trust, req, func(t api.RepositoryTrust) string {
				if !t.Trusted {
					return t.File + " is not trusted."
				}
				return fmt.Sprintf("Trusted %s:\ncopy = %q\nsetup = %q", t.File, t.Copy, t.Setup)
			})
		}),
	}
	cmd.Flags().BoolVar(&req.Revoke, "revoke", false, "end the trust")
	return cmd
}

func worktreeChoices(a *app) (all []cobra.Completion) {
	worktrees, _ := ask(a, api.ListWorktrees, api.None{})
	for _, w := range worktrees {
		all = append(all, cobra.CompletionWithDesc(string(w.ID), text.Line(w.Path)))
	}
	return all
}
