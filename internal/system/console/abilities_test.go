package console

import (
	"slices"
	"strings"
	"testing"

	"director/internal/agent"
)

func TestWhichTerminalsLackTrueColor(t *testing.T) {
	for variables, want := range map[string]bool{
		"TERM=xterm-256color":                             false,
		"TERM_PROGRAM=Apple_Terminal":                     true,
		"TERM_PROGRAM=Apple_Terminal COLORTERM=truecolor": false,
		"TERM=linux":                    true,
		"STY=1.pts COLORTERM=truecolor": true,
		"STY=1.pts TMUX=/socket":        false,
	} {
		if got := LacksTrueColor(agent.Env(strings.Fields(variables)).Get); got != want {
			t.Errorf("%s: got %v", variables, got)
		}
	}
}

func TestTheTermIsOneThatTheSystemDescribes(t *testing.T) {
	for installed, want := range map[string]string{
		"tmux-256color screen-256color": "tmux-256color", "screen-256color": "screen-256color", "": "tmux-256color",
	} {
		if got := termInTmux(func(name string) bool { return slices.Contains(strings.Fields(installed), name) }); got != want {
			t.Errorf("with %q: got %s", installed, got)
		}
	}
}
