package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
)

func diffCommand(a *app) *cobra.Command {
	var base, commit, since string
	var stat, mark bool
	cmd := &cobra.Command{
		Use: "diff [SESSION]", Short: "Show a session's changes, untracked files included",
		Long: `Show a session's changes, untracked files included: in a worktree since it forked from its base,
and elsewhere since the last commit. The patch is cut at 2 MiB, and files of over 1 MiB are only named.`,
		Example: `  director session diff 4
  director session diff 4 --stat --base origin/main`,
		Args: takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error {
			changes, err := ask(a, api.ShowChanges, api.ChangesRequest{Session: ref.Session, Base: base, Commit: commit, Mark: mark, Since: fleet.Commit(since)})
			if err == nil && changes.Mark != "" && !a.json {
				defer fmt.Fprintln(os.Stderr, "Mark:", changes.Mark)
			}
			if others := changes.SharedWith.All(); len(others) > 0 && changes.FilesChanged > 0 && !a.json {
				defer warn([]string{"the checkout is shared with " + a.names().sessionList(changes.SharedWith) + ", so some of these changes may not be its own"})
			}
			switch {
			case err != nil:
				return err
			case a.json || stat || changes.FilesChanged == 0:
				return show(a, changes, statWords(changes))
			case changes.Truncated:
				defer warn([]string{"the diff is cut short: git can show the rest, against " + changes.Commit})
			}
			return printPatch(changes.Patch)
		}),
	}
	cmd.Flags().StringVar(&base, "base", "", "the `ref` to compare with")
	cmd.Flags().StringVar(&commit, "commit", "", "show this `commit`, such as the one in review, and not the session's files")
	cmd.Flags().BoolVar(&mark, "mark", false, "also give a mark of the files as they are now, for --since")
	cmd.Flags().StringVar(&since, "since", "", "show only what has changed since this `mark`, and give a new one")
	cmd.Flags().BoolVar(&stat, "stat", false, "list the files, and leave the patch out")
	return cmd
}

func statWords(c api.Changes) string {
	if c.Since != "" {
		c.Base = "the mark " + c.Since.Short()
	}
	if c.FilesChanged == 0 {
		return fmt.Sprintf("%s has no changes against %s.", c.Branch, c.Base)
	}
	var rows [][]string
	for _, f := range c.Files {
		row := []string{f.Path, lineWords(f.Added, f.Removed), ""}
		if f.Binary {
			row[1] = "binary"
		}
		if f.Untracked {
			row[2] = "untracked"
		} else if f.Was != "" {
			row[2] = "was " + f.Was
		}
		rows = append(rows, row)
	}
	return table(rows) + fmt.Sprintf("%s against %s: %s, %s", c.Branch, c.Base, plural(c.FilesChanged, "file"), lineWords(c.Added, c.Removed))
}

func lineWords(added, removed int) string { return fmt.Sprintf("+%d -%d", added, removed) }

// branchWords is a session's branch, with its changes as last measured.
func branchWords(s api.Session) string {
	if s.FilesChanged == 0 {
		return s.Branch
	}
	return fmt.Sprintf("%s, %s in %s", s.Branch, lineWords(s.Added, s.Removed), plural(s.FilesChanged, "file"))
}

var patchStyles = map[byte]ansi.Style{
	'+': ansi.Style{}.ForegroundColor(ansi.Green), '-': ansi.Style{}.ForegroundColor(ansi.Red),
	'@': ansi.Style{}.ForegroundColor(ansi.Cyan), 'd': ansi.Style{}.Bold(),
}

// printPatch filters each line apart, so that an unclosed escape sequence hides none after it.
func printPatch(patch string) error {
	coloured := term.IsTerminal(os.Stdout.Fd()) && os.Getenv("NO_COLOR") == ""
	var out strings.Builder
	for line := range strings.Lines(patch) {
		plain := text.Plain(strings.TrimSuffix(line, "\n"))
		if style, styled := patchStyles[line[0]]; styled && coloured {
			plain = style.Styled(plain)
		}
		out.WriteString(plain + "\n")
	}
	_, err := os.Stdout.WriteString(out.String())
	return err
}
