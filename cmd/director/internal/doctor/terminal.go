package doctor

import (
	"cmp"
	"os"
	"os/exec"
	"strings"

	"director/internal/system/console"
	"director/internal/terminals/tmux"
)

func checkTerminal(backKeys []string) []Finding {
	term := os.Getenv("TERM")
	findings := []Finding{{"terminal", OK, "TERM is " + term, ""}}
	_, noInfocmp := exec.LookPath("infocmp")
	switch {
	case term == "" || term == "dumb":
		findings[0] = Finding{"terminal", Warning, "TERM names no terminal that can show the dashboard", "Run Director in a terminal. Over SSH, use `ssh -t`."}
	case noInfocmp == nil && output("infocmp", term) == "":
		findings[0] = Finding{
			"terminal", Warning, "this machine has no description of " + term + ", so tmux cannot show a session",
			"Install your terminal's terminfo here, or set TERM=xterm-256color.",
		}
	}
	if inner := console.TermInTmux(); noInfocmp == nil && output("infocmp", inner) == "" {
		findings = append(findings, Finding{
			"terminal", Warning, "this machine has no description of " + inner + ", which is every session's TERM", "Install a current ncurses (ncurses-term).",
		})
	}
	if locale := strings.ToLower(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"))); !strings.Contains(strings.ReplaceAll(locale, "-", ""), "utf8") {
		findings = append(findings, Finding{
			"terminal", Warning, "the locale is not UTF-8, which Director copes with and your shells may not", "Set LANG, such as to C.UTF-8.",
		})
	}
	if os.Getenv("TMUX") != "" {
		findings = append(findings, checkOuterTmux(backKeys)...)
	}
	return findings
}

// checkOuterTmux reads the user's own tmux, which stands between the terminal and a session.
func checkOuterTmux(backKeys []string) (findings []Finding) {
	if output("tmux", "display-message", "-p", "#{version}") == "" {
		return nil
	}
	for _, option := range []struct{ name, blocks string }{
		{"extended-keys", "Shift+Enter (Ctrl+J makes a new line in any case)"},
		{"set-clipboard", "copying from a session to your clipboard (OSC 52)"},
		{"mouse", "clicks from moving the focus between the rail and the stage"},
		{"focus-events", "word of which pane has the focus"},
	} {
		if value := output("tmux", "show-options", "-gv", option.name); value != "on" && value != "always" {
			findings = append(findings, Finding{
				"your tmux", Warning, option.name + " is " + value + ", which blocks " + option.blocks, "Add `set -g " + option.name + " on` to your tmux.conf.",
			})
		}
	}
	for _, key := range backKeys {
		if name := tmux.KeyName(key); output("tmux", "show-options", "-gv", "prefix") == name || output("tmux", "list-keys", "-T", "root", name) != "" {
			findings = append(findings, Finding{
				"your tmux", Warning, "it takes " + key + " for itself", "Come back from a session by a click on its status line, or set keys.come_back.",
			})
		}
	}
	if findings == nil {
		findings = append(findings, Finding{"your tmux", OK, "it passes keys, the mouse and the clipboard on", ""})
	}
	return findings
}
