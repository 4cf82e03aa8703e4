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

// progressDelay is how long work may take before the dashboard says that it is under way.
const progressDelay = 200 * time.Millisecond

// requests is the work that is under way.
type requests struct {
	pending []*request
}

type request struct {
	// doing may change as the work goes on.
	doing string
	since time.Time
	slow  bool
}

func (r *requests) progress(now time.Time) string {
	i := slices.IndexFunc(r.pending, func(p *request) bool { return p.slow })
	if i < 0 {
		return ""
	}
	progress := r.pending[i].doing + "…"
	if seconds := now.Sub(r.pending[i].since) / time.Second; seconds > 0 {
		progress += fmt.Sprintf(" %ds", seconds)
	}
	return progress
}

// work runs a job in the background, and then next, if there is one. If the job fails, the error
// is shown, and a dialog that the person had typed into comes back as they left it.
func (m *model) work(doing string, job func(context.Context) error, next func() tea.Cmd) tea.Cmd {
	return m.track(&request{doing: doing}, job, next)
}

// track is work whose caller keeps the request, to say how far it has come.
func (m *model) track(r *request, job func(context.Context) error, next func() tea.Cmd) tea.Cmd {
	origin := m.dialogs.Pressed()
	r.since = m.env.now()
	m.requests.pending = append(m.requests.pending, r)
	return tea.Batch(m.showProgress(r, progressDelay), func() tea.Msg {
		err := job(m.runner.ctx)
		return ui.Callback(func() tea.Cmd {
			m.requests.pending = slices.DeleteFunc(m.requests.pending, func(p *request) bool { return p == r })
			if err != nil {
				m.status.fail(err)
				m.dialogs.Reopen(origin)
			} else if next != nil {
				return next()
			}
			return nil
		})
	})
}

func (m *model) showProgress(r *request, after time.Duration) tea.Cmd {
	return m.runner.after(after, func() tea.Cmd {
		r.slow = true
		if !slices.Contains(m.requests.pending, r) {
			return nil
		}
		return m.showProgress(r, time.Second)
	})
}

// call is work that is one request to a daemon.
func call[Request, Answer any](m *model, h *host, doing string, route api.Route[Request, Answer], request Request, next func(Answer) tea.Cmd) tea.Cmd {
	var answer Answer
	return m.work(doing, func(ctx context.Context) (err error) {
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
func ask[Request, Answer any](m *model, h *host, route api.Route[Request, Answer], request Request, next func(Answer) tea.Cmd) tea.Cmd {
	return call(m, h, "Asking the daemon", route, request, next)
}

// change alters a session. Changes reach the daemon in the order in which they were typed.
func (m *model) change(s *session, change api.SessionChange) tea.Cmd {
	change.Session = string(s.ID)
	earlier, done := s.host.lastChange, make(chan struct{})
	s.host.lastChange = done
	return m.work("Changing "+s.Name, func(ctx context.Context) error {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		_, err := api.ChangeSession.Call(ctx, s.host.Client, change)
		return err
	}, nil)
}
