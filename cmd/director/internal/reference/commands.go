// Package reference writes the references of the commands and the settings from the code that has them.
package reference

import (
	"cmp"
	"fmt"
	"iter"
	"strings"

	"github.com/spf13/cobra"
)

// commands yields a command and all below it. Those that cobra makes for each shell are left out.
func commands(cmd *cobra.Command) iter.Seq[*cobra.Command] {
	return func(yield func(*cobra.Command) bool) {
		if !yield(cmd) || cmd.Name() == "completion" {
			return
		}
		for _, sub := range cmd.Commands() {
			for below := range commands(sub) {
				if sub.IsAvailableCommand() && !yield(below) {
					return
				}
			}
		}
	}
}

func synopsis(cmd *cobra.Command) string { return strings.TrimSuffix(cmd.UseLine(), " [flags]") }

func description(cmd *cobra.Command) string {
	return strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short+"."))
}

// details is a command's flags and examples, as its help has them.
func details(cmd *cobra.Command) string {
	flags := cmd.LocalFlags().FlagUsages()
	if cmd.HasSubCommands() && cmd.HasParent() && cmd.Name() != "completion" {
		return strings.Trim(flags, "\n")
	}
	return strings.Trim(flags+"\n"+cmd.Example, "\n")
}

const statuses = "The exit status is 0 when done, 1 when failed and 2 for wrong usage. An error is one sentence on standard error."

// Commands is the reference in Markdown.
func Commands(root *cobra.Command) string {
	var page strings.Builder
	page.WriteString("# Commands\n\n<!-- `task docs` writes this page from the commands' help. -->\n\n" + statuses + "\n[Scripting](scripting.md) has the JSON.\n")
	for cmd := range commands(root) {
		level := "###"
		if !cmd.HasParent() || !cmd.Parent().HasParent() {
			level = "##"
		}
		text := description(cmd)
		if strings.Contains(text, "\n  ") {
			text = "```text\n" + text + "\n```"
		}
		fmt.Fprintf(&page, "\n%s `%s`\n\n%s\n", level, synopsis(cmd), text)
		if block := details(cmd); block != "" {
			fmt.Fprintf(&page, "\n```text\n%s\n```\n", block)
		}
		page.WriteString(contents(cmd))
	}
	return page.String()
}

// contents is a table of the commands under each heading of a command's help.
func contents(cmd *cobra.Command) string {
	if len(cmd.Groups()) == 0 {
		return ""
	}
	var table strings.Builder
	table.WriteString("\n| | Commands |\n|---|---|\n")
	for _, group := range cmd.Groups() {
		table.WriteString("| " + group.ID + " |")
		for _, sub := range cmd.Commands() {
			if sub.GroupID == group.ID && sub.IsAvailableCommand() {
				table.WriteString(" `" + sub.Name() + "`")
			}
		}
		table.WriteString(" |\n")
	}
	return table.String()
}

// Manual is the reference as a man page.
func Manual(root *cobra.Command) string {
	roff := func(text string) string {
		return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "\n", "\n"+`\&`).Replace(text)
	}
	var page strings.Builder
	fmt.Fprintf(&page, ".TH DIRECTOR 1 \"\" \"Director %s\"\n.SH NAME\ndirector \\- %s\n.SH COMMANDS\n", root.Version, strings.ToLower(root.Short))
	for cmd := range commands(root) {
		fmt.Fprintf(&page, ".SS \"%s\"\n%s\n", roff(synopsis(cmd)), roff(description(cmd)))
		if block := details(cmd); block != "" {
			fmt.Fprintf(&page, ".PP\n.nf\n%s\n.fi\n", roff(block))
		}
	}
	fmt.Fprintf(&page, ".SH EXIT STATUS\n%s\n.SH FILES\n%s\n", roff(statuses), roff(
		"Settings are in ~/.config/director/config.toml, and the fleet is in ~/.local/state/director. With DIRECTOR_HOME set, that folder holds both."))
	return page.String()
}
