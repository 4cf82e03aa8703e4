package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

const allEnded = "All that are marked have ended."

// What the actions do while there are marks.
var (
	promptMarked = &batchAction{
		label: "prompt", run: (*flows).promptAll,
		takes: func(s *session) bool { return s.live() && !s.Service }, whyNone: "None that is marked can take a prompt.",
	}
	interruptMarked = &batchAction{
		run:   (*flows).interruptAll,
		takes: func(s *session) bool { return s.State == fleet.Working }, whyNone: "None that is marked is working.",
	}
	snoozeMarked = &batchAction{
		run: (*flows).toggleSnoozeAll, takes: (*session).live, whyNone: allEnded,
		labelFor: func(sessions []*session) string {
			if allSnoozed(sessions) {
				return "wake"
			}
			return "snooze"
		},
	}
	snoozeMarkedFor = &batchAction{run: (*flows).pickSnoozeAll, takes: (*session).live, whyNone: allEnded}
	attachMarked    = &batchAction{label: "mission", run: (*flows).pickMissionAll}
	restartMarked   = &batchAction{label: "restart", run: (*flows).restartAll}
	endMarked       = &batchAction{
		run: (*flows).stopOrRemoveAll,
		labelFor: func(sessions []*session) string {
			if slices.ContainsFunc(sessions, (*session).live) {
				return "stop"
			}
			return "remove"
		},
	}
	landMarked = &batchAction{
		label: "land", run: (*flows).landAll, whyNone: "None that is marked has work to land.",
		takes: func(s *session) bool {
			return s.Worktree != "" && s.Seat != fleet.Reviewer && !s.Landing.Open() && s.Landing != fleet.LandingDone
		},
	}
)

// runsText reports whether a prompt goes to a program that is no agent, which may run it.
func (s *session) runsText() bool { return s.Agent == "shell" || s.Agent == "command" }

// promptAll leaves shells out of a prompt for agents, since a mission or a team may well have one.
func (f *flows) promptAll(b batch) tea.Cmd {
	if agents := b.only(func(s *session) bool { return !s.runsText() }); len(agents.sessions) > 0 {
		b = agents
	}
	e := f.NewReplyEditor("Prompt for "+b.String(), "", func(text string) tea.Cmd {
		if strings.TrimSpace(text) == "" {
			return nil
		}
		return f.runBatch(deed{"prompt", "Sending to", "Sent to"}, b, oneByOne(func(ctx context.Context, s *session) error {
			_, err := api.Prompt.Call(ctx, s.host.Client, api.PromptRequest{Session: string(s.ID), Text: text})
			return err
		}))
	})
	var sentences []string
	e.Topic, e.Note = "prompt for the marked", f.Muted.Span("")
	for i, note := range f.describe(b) {
		if sentences = append(sentences, note.Text); i == 0 {
			e.Note = note
		}
	}
	if busy := b.only(func(s *session) bool { return !s.runsText() && (s.State == fleet.Working || s.State == fleet.Blocked) }).sessions; len(busy) > 0 {
		sentences = append(sentences, "It is queued for "+listOf(busy)+".")
	}
	e.Note.Text = strings.Join(sentences, " ")
	return f.open(e)
}

func (f *flows) interruptAll(b batch) tea.Cmd {
	return f.unlessHidden("Interrupt", b, func() tea.Cmd {
		return f.runBatch(deed{"interrupt", "Interrupting", "Interrupted"}, b, oneByOne(func(ctx context.Context, s *session) error {
			_, err := api.Interrupt.Call(ctx, s.host.Client, s.ref())
			return err
		}))
	})
}

// changing is the job of making the same change to each session.
func changing(change api.SessionChange) batchJob {
	return oneByOne(func(ctx context.Context, s *session) error {
		own := change
		own.Session = string(s.ID)
		_, err := api.ChangeSession.Call(ctx, s.host.Client, own)
		return err
	})
}

func allSnoozed(sessions []*session) bool {
	return !slices.ContainsFunc(sessions, func(s *session) bool { return !s.Snoozed })
}

var snoozing = deed{"snooze", "Snoozing", "Snoozed"}

func (f *flows) toggleSnoozeAll(b batch) tea.Cmd {
	d, snoozed := snoozing, !allSnoozed(b.sessions)
	if !snoozed {
		d = deed{"wake", "Waking", "Woke"}
	}
	return f.unlessHidden(capitalize(d.verb), b, func() tea.Cmd { return f.runBatch(d, b, changing(api.SessionChange{Snoozed: &snoozed})) })
}

func (f *flows) pickSnoozeAll(b batch) tea.Cmd {
	return f.openSnoozeMenu(f.batchMenu("Snooze", b), func(change api.SessionChange) tea.Cmd { return f.runBatch(snoozing, b, changing(change)) })
}

// pickMissionAll offers the missions of the sessions' hosts. A new one is made on each host, as a mission has only one.
func (f *flows) pickMissionAll(b batch) tea.Cmd {
	p, attaching := f.NewSearch("Mission of "+b.String(), "type to filter, or to name a new one"), deed{"attach", "Attaching", "Attached"}
	p.Notes = f.describe(b)
	attach := func(id fleet.MissionID) batchJob {
		ref := string(id)
		return changing(api.SessionChange{Mission: &ref})
	}
	for _, h := range b.hosts() {
		for _, m := range f.hosts.board.activeMissions(h) {
			p.Add(ui.Choice{Label: m.Name + h.suffix(), Remark: f.Faint.Span(ui.Plural(len(m.Sessions), "session")), Pick: func() tea.Cmd {
				return f.runBatch(attaching, b, func(ctx context.Context, on *host, sessions []*session) refusals {
					if on != h {
						return refuseAll(sessions, fmt.Errorf("the mission %s is on another host", m.Name))
					}
					return attach(m.ID)(ctx, h, sessions)
				})
			}})
		}
	}
	if slices.ContainsFunc(b.sessions, func(s *session) bool { return s.mission != nil }) {
		p.Add(ui.Choice{Label: "Detach (none)", Pick: func() tea.Cmd { return f.runBatch(deed{"detach", "Detaching", "Detached"}, b, attach("")) }})
	}
	p.Create = func(name string) ui.Choice {
		return ui.Choice{Mark: f.Accent.Span("+"), Label: name, Remark: f.Faint.Span("new mission"), Pick: func() tea.Cmd {
			return f.runBatch(attaching, b, func(ctx context.Context, h *host, sessions []*session) refusals {
				made, err := api.CreateMission.Call(ctx, h.Client, api.MissionRequest{Name: name})
				if err != nil {
					return refuseAll(sessions, err)
				}
				return attach(made.ID)(ctx, h, sessions)
			})
		}}
	}
	return f.open(p)
}

// restartAll starts Supervisors first, so that no Worker is back without one.
func (f *flows) restartAll(b batch) tea.Cmd {
	p := f.batchMenu("Restart", b)
	b.sessions = f.hosts.board.supervisorsFirst(b.sessions)
	restarting := func(request api.RestartRequest) func() tea.Cmd {
		return func() tea.Cmd {
			request.Size = f.sessionSize()
			return f.runBatch(deed{"restart", "Restarting", "Restarted"}, b, oneByOne(func(ctx context.Context, s *session) error {
				own := request
				own.Session, own.Env = string(s.ID), s.host.sessionEnv(f.env)
				_, err := api.Restart.Call(ctx, s.host.Client, own)
				return err
			}))
		}
	}
	working := b.only(func(s *session) bool { return s.State == fleet.Working }).sessions
	say(p, len(working) > 0, f.Warning, "This cuts off the turn of %s.", listOf(working))
	p.Add(ui.Choice{Key: "y", Label: "Restart", Pick: restarting(api.RestartRequest{})})
	if len(working) > 0 || slices.ContainsFunc(b.sessions, func(s *session) bool { return s.CutOff }) {
		p.Add(ui.Choice{Key: "c", Label: "Restart, and continue what is cut off", Pick: restarting(api.RestartRequest{Continue: true})})
	}
	p.Add(ui.Choice{Key: "f", Label: "Restart with new conversations", Pick: restarting(api.RestartRequest{Fresh: true})}, cancelChoice)
	return f.open(p)
}

// landAll lands Workers first, as their work may be for their Supervisor's branch.
func (f *flows) landAll(b batch) tea.Cmd {
	p := f.batchMenu("Land", b)
	b.sessions = f.hosts.board.supervisorsFirst(b.sessions)
	slices.Reverse(b.sessions)
	say(p, true, f.Muted, "Each lands on its base, in turn. One with uncommitted work, a conflict or a failed check is refused.")
	p.Checkbox = &ui.Checkbox{Label: "then remove the sessions"}
	landing := func(squash bool) func() tea.Cmd {
		return func() tea.Cmd {
			remove := p.Checkbox.On
			return f.runBatch(deed{"land", "Landing", "Landed"}, b, func(ctx context.Context, h *host, sessions []*session) refusals {
				landings, err := api.LandWork.Call(ctx, h.Client, api.LandWorkRequest{Sessions: idsOf(sessions), Squash: squash, Remove: remove, Env: h.sessionEnv(f.env)})
				refused := refuseAll(sessions, err)
				for i, l := range landings[:min(len(landings), len(sessions))] {
					if l.State != fleet.LandingDone {
						refused[sessions[i].ID] = errors.New(cmp.Or(strings.TrimSuffix(l.Reason, "."), "its landing is "+string(l.State)))
					}
				}
				return refused
			})
		}
	}
	p.Add(ui.Choice{Key: "y", Label: "Land", Pick: landing(false)}, ui.Choice{Key: "s", Label: "Land, each squashed into one commit", Pick: landing(true)}, cancelChoice)
	return f.open(p)
}
