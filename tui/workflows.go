package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
)

// openWorkflows is the selected session's run if it has one, and otherwise all there are.
func (m *model) openWorkflows() tea.Cmd {
	if s := m.outline.selected().session; s != nil && s.run != nil {
		return m.openRun(s.run)
	}
	return m.listRuns()
}

func (m *model) listRuns() tea.Cmd {
	p := m.menu("Workflows", choice{key: "n", label: "Run a workflow", pick: func() tea.Cmd { return m.openSpawnForm(nil, true) }})
	for _, r := range slices.Backward(m.board.runs) {
		state := m.Faint
		if r.NeedsYou {
			state = m.Accent
		}
		p.choices = append(p.choices, choice{mark: gap(1), label: r.Name, remark: state.of(string(r.State)), pick: func() tea.Cmd { return m.openRun(r) }})
	}
	return m.push(p)
}

// openRun offers the steps that fit the run's state. The daemon has the last word on each.
func (m *model) openRun(r *run) tea.Cmd {
	id, h := string(r.ID), r.host
	p := m.menu(r.Name + " · " + string(r.Workflow))
	p.notes = []span{m.Text.of(r.Outlook), m.Muted.of(text.Clip(r.Task, 200))}
	if n := len(r.Rounds); n > 0 && r.Rounds[n-1].Notes != "" {
		p.notes = append(p.notes, m.Muted.of("Review: "+r.Rounds[n-1].Notes))
	}
	offer := func(when bool, key, label string, pick func() tea.Cmd) {
		if when {
			p.choices = append(p.choices, choice{key: key, label: label, pick: func() tea.Cmd {
				if i := slices.IndexFunc(m.board.runs, func(now *run) bool { return now.ID == r.ID }); i >= 0 && m.board.runs[i].Commit != r.Commit {
					m.status.inform("Nothing was done, as another commit has been submitted meanwhile.")
					return m.openRun(m.board.runs[i])
				}
				return pick()
			}})
		}
	}
	in := func(states ...fleet.Stage) bool { return slices.Contains(states, r.State) }
	author := m.board.byID[r.Author]
	offer(author != nil, "d", "See the diff", func() tea.Cmd { return m.showDiff(author) })
	offer(in(fleet.Approved), "l", "Land "+r.Commit.Short()+" on "+r.Target, func() tea.Cmd {
		return call(m, h, "Landing "+r.Name, api.Land, api.LandRequest{Run: id, Env: h.env(m.around)}, m.tellOutlook)
	})
	offer(in(fleet.Writing, fleet.Stalled), "s", "Submit it for review", func() tea.Cmd {
		return call(m, h, "Submitting "+r.Name, api.Submit, api.RunRef{Run: id}, m.tellOutlook)
	})
	offer(in(fleet.Reviewing, fleet.Stalled, fleet.Undecided), "a", "Approve it yourself", func() tea.Cmd {
		return call(m, h, "Approving "+r.Name, api.Approve, api.Judgement{Run: id}, m.tellOutlook)
	})
	offer(in(fleet.Reviewing, fleet.Stalled, fleet.Undecided, fleet.Approved), "r", "Reject it, and say why", func() tea.Cmd {
		e := m.textEditor("Defects of "+r.Name, "", func(defects string) tea.Cmd {
			return call(m, h, "Rejecting "+r.Name, api.Reject, api.Judgement{Run: id, Notes: defects}, m.tellOutlook)
		})
		e.verb = "reject"
		return m.push(e)
	})
	offer(true, "x", "Cancel the run", func() tea.Cmd {
		return m.push(m.menu("Cancel the run "+r.Name+"?", choice{key: "y", label: "Cancel it", pick: func() tea.Cmd {
			return call(m, h, "Cancelling "+r.Name, api.CancelRun, api.RunRef{Run: id}, m.tellOutlook)
		}}, choice{key: "n", label: "Keep it"}))
	})
	offer(true, "w", "All workflows", m.listRuns)
	return m.push(p)
}

func (m *model) tellOutlook(r api.Run) tea.Cmd {
	m.status.inform(r.Name + ": " + r.Outlook)
	return nil
}
