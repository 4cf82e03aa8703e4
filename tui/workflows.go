package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

// openWorkflows is the selected session's run if it has one, and otherwise all there are.
func (m *model) openWorkflows() tea.Cmd {
	if s := m.outline.selectedSession(); s != nil && s.run != nil {
		return m.openRun(s.run)
	}
	return m.listRuns()
}

func (m *model) listRuns() tea.Cmd {
	p := m.NewMenu("Workflows", ui.Choice{Key: "n", Label: "Run a workflow", Pick: func() tea.Cmd { return m.openSpawnForm(nil, true) }})
	for _, r := range slices.Backward(m.hosts.board.runs) {
		state := m.Faint
		if r.NeedsYou {
			state = m.Accent
		}
		p.Add(ui.Choice{Mark: ui.Gap(1), Label: r.Name, Remark: state.Span(string(r.State)), Pick: func() tea.Cmd { return m.openRun(r) }})
	}
	return m.push(p)
}

// openRun offers the steps that fit the run's state. The daemon has the last word on each.
func (m *model) openRun(r *run) tea.Cmd {
	id, h := string(r.ID), r.host
	p := m.NewMenu(r.Name + " · " + string(r.Workflow))
	p.Notes = []ui.Span{m.Text.Span(r.Outlook), m.Muted.Span(text.Clip(r.Task, 200))}
	if n := len(r.Rounds); n > 0 && r.Rounds[n-1].Notes != "" {
		p.Notes = append(p.Notes, m.Muted.Span("Review: "+r.Rounds[n-1].Notes))
	}
	offer := func(when bool, key, label string, pick func() tea.Cmd) {
		if when {
			p.Add(ui.Choice{Key: key, Label: label, Pick: func() tea.Cmd {
				if i := slices.IndexFunc(m.hosts.board.runs, func(now *run) bool { return now.ID == r.ID }); i >= 0 && m.hosts.board.runs[i].Commit != r.Commit {
					m.status.inform("Nothing was done, as another commit has been submitted meanwhile.")
					return m.openRun(m.hosts.board.runs[i])
				}
				return pick()
			}})
		}
	}
	in := func(states ...fleet.Stage) bool { return slices.Contains(states, r.State) }
	author := m.hosts.board.byID[r.Author]
	offer(author != nil, "d", "See the diff", func() tea.Cmd { return m.showDiff(author) })
	offer(in(fleet.Approved), "l", "Land "+r.Commit.Short()+" on "+r.Target, func() tea.Cmd {
		return call(m.requests, h, "Landing "+r.Name, api.Land, api.LandRequest{Run: id, Env: h.sessionEnv(m.env)}, m.showOutlook)
	})
	offer(in(fleet.Writing, fleet.Stalled), "s", "Submit it for review", func() tea.Cmd {
		return call(m.requests, h, "Submitting "+r.Name, api.Submit, api.RunRef{Run: id}, m.showOutlook)
	})
	offer(in(fleet.Reviewing, fleet.Stalled, fleet.Undecided), "a", "Approve it yourself", func() tea.Cmd {
		return call(m.requests, h, "Approving "+r.Name, api.Approve, api.Judgement{Run: id}, m.showOutlook)
	})
	offer(in(fleet.Reviewing, fleet.Stalled, fleet.Undecided, fleet.Approved), "r", "Reject it, and say why", func() tea.Cmd {
		e := m.NewTextEditor("Defects of "+r.Name, "", func(defects string) tea.Cmd {
			return call(m.requests, h, "Rejecting "+r.Name, api.Reject, api.Judgement{Run: id, Notes: defects}, m.showOutlook)
		})
		e.Verb = "reject"
		return m.push(e)
	})
	offer(true, "x", "Cancel the run", func() tea.Cmd {
		return m.push(m.NewMenu("Cancel the run "+r.Name+"?", ui.Choice{Key: "y", Label: "Cancel it", Pick: func() tea.Cmd {
			return call(m.requests, h, "Cancelling "+r.Name, api.CancelRun, api.RunRef{Run: id}, m.showOutlook)
		}}, ui.Choice{Key: "n", Label: "Keep it"}))
	})
	offer(true, "w", "All workflows", m.listRuns)
	return m.push(p)
}

func (m *model) showOutlook(r api.Run) tea.Cmd {
	m.status.inform(r.Name + ": " + r.Outlook)
	return nil
}
