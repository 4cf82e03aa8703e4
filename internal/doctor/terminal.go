package doctor

import (
	"cmp"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

func checkTerminal() []Finding {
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
	if noInfocmp == nil && output("infocmp", "tmux-256color") == "" {
		findings = append(findings, Finding{
			"terminal", Warning, "this machine has no description of tmux-256color, which is every session's TERM", "Install a current ncurses (ncurses-term).",
		})
	}
	if locale := strings.ToLower(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"))); !strings.Contains(strings.ReplaceAll(locale, "-", ""), "utf8") {
		findings = append(findings, Finding{
			"terminal", Warning, "the locale is not UTF-8, which Director copes with and your shells may not", "Set LANG, such as to C.UTF-8.",
		})
	}
	if os.Getenv("TMUX") != "" {
		findings = append(findings, checkOuterTmux()...)
	}
	return findings
}

var backKeyBound = regexp.MustCompile(`(?m)-T root +C-\] `)

// checkOuterTmux reads the user's own tmux, which stands between the terminal and a session.
func checkOuterTmux() (findings []Finding) {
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
	if output("tmux", "show-options", "-gv", "prefix") == "C-]" || backKeyBound.MatchString(output("tmux", "list-keys", "-T", "root")) {
		findings = append(findings, Finding{"your tmux", Warning, "it takes ctrl+] for itself", "Come back from a session with F12, or click its status line."})
	}
	if findings == nil {
		findings = append(findings, Finding{"your tmux", OK, "it passes keys, the mouse and the clipboard on", ""})
	}
	return findings
}
