package tui

import (
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

const trust ui.ActionName = "trust"

// offerTrust shows the settings of the selected session's repository, or else of the dashboard's, and trusts exactly those.
func (f *flows) offerTrust() tea.Cmd {
	h, dir := f.hosts.primary(), f.env.dir
	if s := f.outline.selectedSession(); s != nil {
		h, dir = s.host, s.Dir
	}
	return propose(f, h, "Trust this repository?", api.ShowTrust, api.TrustRequest{Dir: dir}, func(p *ui.Picker, t api.RepositoryTrust) string {
		file := h.displayPath(t.File, f.env)
		answer := func(revoke bool, done string) func() tea.Cmd {
			return func() tea.Cmd {
				request := api.TrustRequest{Dir: filepath.Dir(t.File), Revoke: revoke, Digest: t.Digest}
				return call(f.requests, h, "Changing the trust", api.Trust, request, func(api.RepositoryTrust) tea.Cmd {
					f.status.inform(text.Line(file + done))
					return nil
				})
			}
		}
		if len(t.Copy) == 0 && t.Setup == "" && t.Check == "" {
			// A landing is refused while a check that was trusted is missing.
			p.Add(ui.Choice{Key: "r", Label: "End any earlier trust", Pick: answer(true, " is not trusted.")})
			return "There is nothing to trust in " + file + "."
		}
		// Commands are quoted, so that each of their characters shows.
		say(p, true, f.Muted, "%s", file)
		say(p, len(t.Copy) > 0, f.Text, "It copies into each new worktree: %s", strings.Join(t.Copy, ", "))
		say(p, t.Setup != "", f.Text, "It runs there: %q", t.Setup)
		say(p, t.Check != "", f.Text, "It runs before a landing: %q", t.Check)
		if t.Trusted {
			p.Title = "This repository is trusted"
			p.Add(ui.Choice{Key: "r", Label: "End the trust", Pick: answer(true, " is not trusted.")})
		} else {
			p.Add(ui.Choice{Key: "y", Label: "Trust it, until it changes", Pick: answer(false, " is trusted, for new worktrees and landings.")})
		}
		p.Add(ui.Choice{Key: "l", Label: "Read all of it", Pick: func() tea.Cmd { return f.readAbove(p, p.Title, p.Notes...) }})
		return ""
	})
}

// needsFolder refuses only where the dashboard shows another machine, on which it has no folder of its own.
func needsFolder(m *model) string {
	if m.hosts.primary().isLocal() {
		return ""
	}
	return needsSession(m)
}
