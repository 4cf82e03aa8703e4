package tui

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

const removalNote = "Removing is for good, and takes the worktree too. A session with unmerged work is kept."

func (f *flows) stopOrRemoveAll(b batch) tea.Cmd {
	live := b.only((*session).live)
	if len(live.sessions) == 0 && len(b.sessions) == 1 {
		return f.remove(b.sessions[0]) // It may be left from a removal that failed, and need the choices for its worktree.
	}
	var p *ui.Picker
	if len(live.sessions) == 0 {
		p = f.batchMenu("Remove", b)
		p.Add(ui.Choice{Key: "y", Label: "Remove", Pick: f.ending(b, api.EndRequest{Remove: true})})
	} else {
		p = f.batchMenu("Stop", b)
		p.Add(ui.Choice{Key: "y", Label: "Stop", Pick: f.ending(live, api.EndRequest{Stop: true})}, f.stopAndRemoveChoice(b))
	}
	p.Add(cancelChoice)
	lost := b.only(func(s *session) bool { return s.Lost }).sessions
	say(p, len(lost) > 0, f.Warning, "Unless removed, %s can be restored.", listOf(lost))
	say(p, true, f.Muted, removalNote)
	f.open(p)
	return f.warnOfFallout(p, live.sessions)
}

func (f *flows) stopAndRemoveChoice(b batch) ui.Choice {
	return ui.Choice{Key: "r", Label: "Stop and remove", Pick: f.ending(b, api.EndRequest{Stop: true, Remove: true})}
}

// warnOfFallout adds to a menu who would turn red without the sessions, when their hosts have said.
func (f *flows) warnOfFallout(p *ui.Picker, stopping []*session) tea.Cmd {
	var cmds []tea.Cmd
	var exposed []api.Session
	ids, others := idsOf(stopping), slices.Clone(p.Notes)
	for _, s := range stopping {
		if !slices.ContainsFunc(f.hosts.board.sessions, func(worker *session) bool { return worker.Supervisor == s.ID }) {
			continue
		}
		cmds = append(cmds, askQuietly(f.requests, s.host, api.Fallout, s.ref(), func(workers []api.Session, _ error) {
			exposed = append(exposed, slices.DeleteFunc(workers, func(w api.Session) bool { return slices.Contains(ids, string(w.ID)) })...)
			if len(exposed) > 0 {
				// The last note says only what a stop or a removal is.
				p.Notes = slices.Insert(slices.Clone(others), len(others)-1, f.Warning.Span(falloutWarning(exposed)))
			}
		}))
	}
	return tea.Batch(cmds...)
}

// ending sends one request to each host, which stops Workers before their Supervisors.
func (f *flows) ending(b batch, request api.EndRequest) func() tea.Cmd {
	d := deed{"stop", "Stopping", "Stopped"}
	if request.Remove {
		d, request.WithReviewers = deed{"remove", "Removing", "Removed"}, true
	}
	return func() tea.Cmd {
		// One that another command has removed since the menu opened would spoil the request.
		present := b.only(func(s *session) bool { return f.hosts.board.byID[s.ID] != nil })
		return f.runBatch(d, present, func(ctx context.Context, h *host, sessions []*session) refusals {
			own := request
			own.Sessions = idsOf(sessions)
			all, err := api.End.Call(ctx, h.Client, own)
			refused := refuseAll(sessions, err)
			for _, ended := range all {
				if ended.Error != "" {
					refused[ended.ID] = errors.New(ended.Cause())
				}
			}
			return refused
		})
	}
}

func needsEnded(m *model) string {
	if !slices.ContainsFunc(m.hosts.board.sessions, func(s *session) bool { return !s.live() }) {
		return "No session has ended."
	}
	return ""
}

// offerPrune asks each host what it would remove, and then removes no more than it has listed.
func (f *flows) offerPrune() tea.Cmd {
	p := f.NewMenu("Remove the ended sessions?")
	p.Notes = []ui.Span{f.Faint.Span("Looking…")}
	f.open(p)
	var cmds []tea.Cmd
	var going batch
	var kept []ui.Span
	hosts := batch{sessions: f.hosts.board.where(func(s *session) bool { return !s.live() })}.hosts()
	awaited := len(hosts)
	for _, h := range hosts {
		cmds = append(cmds, askQuietly(f.requests, h, api.Prune, api.PruneRequest{DryRun: true}, func(plan api.Pruning, err error) {
			if err != nil {
				kept = append(kept, f.Warning.Span(strings.TrimSpace(h.suffix()+" "+refusalText(err))))
			}
			for _, step := range plan.Steps {
				if s := f.hosts.board.byID[step.Session]; s != nil && step.Remove {
					going.sessions = append(going.sessions, s)
				} else if s != nil {
					kept = append(kept, f.Muted.Span(refusalText(errors.New("it keeps "+listOf([]*session{s})+": "+step.Reason))))
				}
			}
			if awaited--; awaited == 0 {
				f.fillPruneMenu(p, going, kept)
			}
		}))
	}
	return tea.Batch(cmds...)
}

func (f *flows) fillPruneMenu(p *ui.Picker, going batch, kept []ui.Span) {
	if len(going.sessions) == 0 {
		p.Notes = append([]ui.Span{f.Text.Span("None can go.")}, kept...)
		p.Add(closeChoice)
		return
	}
	p.Notes = append([]ui.Span{f.Text.Span("It removes " + listOf(going.sessions) + ", with any worktree.")}, kept...)
	p.Add(ui.Choice{Key: "y", Label: "Remove " + going.String(), Pick: func() tea.Cmd {
		return f.runBatch(deed{"remove", "Removing", "Removed"}, going, pruning)
	}}, cancelChoice)
}

func pruning(ctx context.Context, h *host, sessions []*session) refusals {
	done, err := api.Prune.Call(ctx, h.Client, api.PruneRequest{Sessions: idsOf(sessions)})
	refused := refuseAll(sessions, cmp.Or(err, errNoLongerEnded))
	for _, step := range done.Steps {
		if refused[step.Session] = nil; !step.Remove {
			refused[step.Session] = errors.New(step.Reason)
		}
	}
	return refused
}

var errNoLongerEnded = errors.New("it has been restarted or removed meanwhile")

// hasSpentReviewer reports whether a Reviewer that has had its say would go with a session.
func (b board) hasSpentReviewer(s *session) bool {
	return s.Seat == fleet.Author && s.run == nil && slices.ContainsFunc(b.sessions, func(other *session) bool { return other.Run == s.Run && other.Seat == fleet.Reviewer })
}
