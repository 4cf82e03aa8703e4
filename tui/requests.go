package tui

import (
	"context"
	"fmt"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/tui/internal/ui"
)

// progressDelay is how long a request may take before the dashboard says that it is under way.
const progressDelay = 200 * time.Millisecond

// requests sends requests to the daemons, and keeps those that are under way.
type requests struct {
	runner  *runner
	status  *status
	dialogs *ui.Stack
	now     func() time.Time

	pending []*request
}

type request struct {
	// label says what is being done. It may change as the work goes on.
	label   string
	started time.Time
	slow    bool
}

// progress describes the oldest slow request, or is empty.
func (rs *requests) progress() string {
	i := slices.IndexFunc(rs.pending, func(r *request) bool { return r.slow })
	if i < 0 {
		return ""
	}
	progress := rs.pending[i].label + "…"
	if seconds := rs.now().Sub(rs.pending[i].started) / time.Second; seconds > 0 {
		progress += fmt.Sprintf(" %ds", seconds)
	}
	return progress
}

// has reports whether a request is under way.
func (rs *requests) has(label string) bool {
	return slices.ContainsFunc(rs.pending, func(r *request) bool { return r.label == label })
}

// start runs a job in the background, and then next, unless that is nil. If the job fails, the
// error is shown, and the dialog that started it reopens with what the person had typed.
func (rs *requests) start(label string, job func(context.Context) error, next func() tea.Cmd) tea.Cmd {
	return rs.track(&request{label: label}, job, next)
}

// refuse treats a request that is not worth sending as one that the daemon refused.
func (rs *requests) refuse(err error) tea.Cmd {
	return rs.start("", func(context.Context) error { return err }, nil)
}

// startInSteps is start for a job that changes its label as it goes on.
func (rs *requests) startInSteps(label string, job func(ctx context.Context, setLabel func(string)) error) tea.Cmd {
	r := &request{label: label}
	setLabel := func(label string) {
		rs.runner.send(ui.Callback(func() tea.Cmd {
			r.label = label
			return nil
		}))
	}
	return rs.track(r, func(ctx context.Context) error { return job(ctx, setLabel) }, nil)
}

func (rs *requests) track(r *request, job func(context.Context) error, next func() tea.Cmd) tea.Cmd {
	origin := rs.dialogs.Pressed()
	r.started = rs.now()
	rs.pending = append(rs.pending, r)
	return tea.Batch(rs.showProgress(r, progressDelay), func() tea.Msg {
		err := job(rs.runner.ctx)
		return ui.Callback(func() tea.Cmd {
			rs.pending = slices.DeleteFunc(rs.pending, func(p *request) bool { return p == r })
			if err != nil {
				rs.status.fail(err)
				rs.dialogs.Reopen(origin)
			} else if next != nil {
				return next()
			}
			return nil
		})
	})
}

// showProgress marks a request as slow after the delay, and then causes a frame each second until it ends.
func (rs *requests) showProgress(r *request, delay time.Duration) tea.Cmd {
	return rs.runner.after(delay, func() tea.Cmd {
		if !slices.Contains(rs.pending, r) {
			return nil
		}
		r.slow = true
		return rs.showProgress(r, time.Second)
	})
}

// call starts one request to a host's daemon, and gives the answer to next, unless that is nil.
func call[Request, Answer any](rs *requests, h *host, label string, route api.Route[Request, Answer], request Request, next func(Answer) tea.Cmd) tea.Cmd {
	var answer Answer
	return rs.start(label, func(ctx context.Context) (err error) {
		answer, err = route.Call(ctx, h.Client, request)
		return err
	}, func() tea.Cmd {
		if next == nil {
			return nil
		}
		return next(answer)
	})
}

// ask is a call that changes nothing.
func ask[Request, Answer any](rs *requests, h *host, route api.Route[Request, Answer], request Request, next func(Answer) tea.Cmd) tea.Cmd {
	return call(rs, h, "Asking the daemon", route, request, next)
}

// changeSession sends changes to each daemon in the order in which they were typed.
func (rs *requests) changeSession(s *session, change api.SessionChange) tea.Cmd {
	change.Session = string(s.ID)
	earlier, done := s.host.lastChange, make(chan struct{})
	s.host.lastChange = done
	return rs.start("Changing "+s.Name, func(ctx context.Context) error {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		_, err := api.ChangeSession.Call(ctx, s.host.Client, change)
		return err
	}, nil)
}

// askQuietly is ask for an answer that nobody waits for. It shows neither progress nor an error.
func askQuietly[Request, Answer any](rs *requests, h *host, route api.Route[Request, Answer], request Request, next func(Answer, error)) tea.Cmd {
	return func() tea.Msg {
		answer, err := route.Call(rs.runner.ctx, h.Client, request)
		return ui.Callback(func() tea.Cmd {
			next(answer, err)
			return nil
		})
	}
}
