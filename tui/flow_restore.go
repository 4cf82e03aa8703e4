package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/tui/internal/ui"
)

func lostSessionsText(n int) string {
	return "A reboot, or the end of a tmux server, took " + ui.Plural(n, "session") + "."
}

func namesOf(sessions []*session) string {
	names := make([]string, len(sessions))
	for i, s := range sessions {
		names[i] = s.Name
	}
	return joinNames(names)
}

// offerRestore is for a board on which some session is lost or cut off.
func (f *flows) offerRestore() tea.Cmd {
	b := f.hosts.board
	p, goOn := f.NewMenu("Continue what was cut off?"), "Continue"
	if len(b.lost) > 0 {
		p.Title, goOn = "Restore the fleet?", "Restore, and continue what was cut off"
		p.Notes = []ui.Span{
			f.Text.Span(lostSessionsText(len(b.lost))),
			f.Muted.Span(namesOf(b.lost) + " can come back with every conversation, Supervisor, role and mission."),
		}
		p.Add(ui.Choice{Key: "y", Label: "Restore", Pick: func() tea.Cmd { return f.restoreHostsOf(b.lost, false) }})
	}
	if len(b.cutOff) > 0 {
		p.Notes = append(p.Notes, f.Muted.Span("Cut off in a turn: "+namesOf(b.cutOff)+"."))
		p.Add(ui.Choice{Key: continueKey, Label: goOn, Pick: f.continueCutOff})
	}
	p.Add(ui.Choice{Key: "n", Label: "Not now", Remark: f.Faint.Span(f.Keys.Label(restore) + " asks again")})
	return f.open(p)
}

const continueKey = "c"

// continueCutOff restores the fleet, and tells all that were cut off to go on. A restore leaves out
// one that crashed by itself, so that is restarted.
func (f *flows) continueCutOff() tea.Cmd {
	var cmds []tea.Cmd
	sessions := slices.Clone(f.hosts.board.lost)
	for _, s := range f.hosts.board.cutOff {
		if s.live() {
			sessions = append(sessions, s)
		} else if !s.Lost {
			cmds = append(cmds, f.relaunch(s, api.RestartRequest{Continue: true}))
		}
	}
	return tea.Batch(append(cmds, f.restoreHostsOf(sessions, true))...)
}

func (f *flows) restoreHostsOf(sessions []*session, goOn bool) tea.Cmd {
	var cmds []tea.Cmd
	for _, h := range f.hosts.all {
		if slices.ContainsFunc(sessions, func(s *session) bool { return s.host == h }) {
			cmds = append(cmds, f.restore(h, goOn))
		}
	}
	return tea.Batch(cmds...)
}

func (f *flows) restore(h *host, goOn bool) tea.Cmd {
	return f.requests.startInSteps("Restoring", func(ctx context.Context, setLabel func(string)) error {
		var failures []error
		err := api.Restore(ctx, h.Client, api.RestoreRequest{Environment: api.Environment{Env: h.sessionEnv(f.env)}, Continue: goOn}, func(step api.Restored) {
			if step.Error != "" {
				failures = append(failures, fmt.Errorf("%s was not restored: %s", step.Session.Name, step.Error))
			}
			setLabel(fmt.Sprintf("Restoring: %d of %d", step.Done, step.Total))
		})
		return errors.Join(append(failures, err)...)
	})
}
