package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

// openWorkflows shows the selected session's run if it has one, and otherwise lists all runs.
func (f *flows) openWorkflows() tea.Cmd {
	if s := f.outline.selectedSession(); s != nil && s.run != nil {
		return f.openRun(s.run)
	} else if s != nil && s.RunState == fleet.Landed {
		// The board has only the runs that are under way.
		return ask(f.requests, s.host, api.ShowRun, api.RunRef{Run: string(s.Run)}, func(r api.Run) tea.Cmd { return f.openRun(&run{&r, s.host}) })
	}
	return f.listRuns()
}

func (f *flows) listRuns() tea.Cmd {
	p := f.NewMenu("Workflows", ui.Choice{Key: "n", Label: "Run a workflow", Pick: f.newRun})
	for _, r := range slices.Backward(f.hosts.board.runs) {
		state := f.Faint
		if r.NeedsYou {
			state = f.Accent
		}
		p.Add(ui.Choice{Mark: ui.Gap(1), Label: r.Name, Remark: state.Span(string(r.State)), Pick: func() tea.Cmd { return f.openRun(r) }})
	}
	return f.open(p)
}

// openRun offers the steps that fit the run's state. The daemon checks each step again, and that
// the commit which the menu names is still the run's.
func (f *flows) openRun(r *run) tea.Cmd {
	id, h, seen := string(r.ID), r.host, string(r.Commit)
	p := f.NewMenu(r.Name + " · " + string(r.Workflow))
	p.Notes = []ui.Span{f.Text.Span(offering(r.Outlook, nil)), f.Muted.Span(text.Clip(r.Task, 200))}
	if n := len(r.Rounds); n > 0 && r.Rounds[n-1].Notes != "" {
		p.Notes = append(p.Notes, f.Muted.Span("Review: "+r.Rounds[n-1].Notes))
	}
	offer := func(when bool, key, label string, pick func() tea.Cmd) {
		if when {
			p.Add(ui.Choice{Key: key, Label: label, Pick: func() tea.Cmd {
				if i := slices.IndexFunc(f.hosts.board.runs, func(now *run) bool { return now.ID == r.ID }); i >= 0 && f.hosts.board.runs[i].Commit != r.Commit {
					f.status.inform("Nothing was done, as another commit has been submitted meanwhile.")
					return f.openRun(f.hosts.board.runs[i])
				}
				return pick()
			}})
		}
	}
	in := func(states ...fleet.Stage) bool { return slices.Contains(states, r.State) }
	author := f.hosts.board.byID[r.Author]
	submitted := in(fleet.Reviewing, fleet.Stalled, fleet.Undecided, fleet.Approved)
	offer(author != nil && !submitted && (r.State.Open() || author.FilesChanged > 0), "d", "See the diff", func() tea.Cmd { return f.showDiff(author) })
	offer(author != nil && submitted, "d", "See the diff of "+r.Commit.Short(), func() tea.Cmd {
		f.openRun(r) // The menu waits under the diff, so that a verdict is on the commit that was read.
		return f.showDiffOf(author, r.Commit)
	})
	offer(in(fleet.Approved), "l", "Land "+r.Commit.Short()+" on "+r.Target, func() tea.Cmd {
		if author != nil {
			return f.offerLanding(author)
		}
		return call(f.requests, h, "Landing "+r.Name, api.Land, api.LandRequest{Run: id, Env: h.sessionEnv(f.env), Commit: seen}, f.showOutlook)
	})
	offer(in(fleet.Writing, fleet.Stalled), "s", "Submit it for review", func() tea.Cmd {
		return call(f.requests, h, "Submitting "+r.Name, api.Submit, api.RunRef{Run: id}, f.showOutlook)
	})
	offer(in(fleet.Reviewing, fleet.Stalled, fleet.Undecided), "a", "Approve it yourself", func() tea.Cmd {
		return call(f.requests, h, "Approving "+r.Name, api.Approve, api.Judgement{Run: id, Commit: seen}, f.showOutlook)
	})
	offer(submitted, "r", "Reject it, and say why", func() tea.Cmd {
		e := f.NewTextEditor("Defects of "+r.Name, "", func(defects string) tea.Cmd {
			return call(f.requests, h, "Rejecting "+r.Name, api.Reject, api.Judgement{Run: id, Notes: defects, Commit: seen}, f.showOutlook)
		})
		e.Verb, e.Topic = "reject", "defects "+id
		return f.open(e)
	})
	offer(r.State.Open(), "x", "Cancel the run", func() tea.Cmd {
		return f.open(f.NewMenu("Cancel the run "+r.Name+"?", ui.Choice{Key: "y", Label: "Cancel it", Pick: func() tea.Cmd {
			return call(f.requests, h, "Cancelling "+r.Name, api.CancelRun, api.RunRef{Run: id}, f.showOutlook)
		}}, ui.Choice{Key: "n", Label: "Keep it"}))
	})
	offer(true, "w", "All workflows", f.listRuns)
	return f.open(p)
}

func (f *flows) showOutlook(r api.Run) tea.Cmd {
	f.status.inform(r.Name + ": " + r.Outlook)
	return nil
}
