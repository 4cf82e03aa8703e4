package tui

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
)

// silentDaemon accepts requests and never answers. It is slow to notice that one is cancelled.
type silentDaemon struct{ open atomic.Int32 }

const cancelDelay = 10 * time.Millisecond

func (d *silentDaemon) RoundTrip(request *http.Request) (*http.Response, error) {
	d.open.Add(1)
	defer d.open.Add(-1)
	<-request.Context().Done()
	time.Sleep(cancelDelay)
	return nil, request.Context().Err()
}

func TestStoppingWaitsForEveryStreamRequestAndTimer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		daemon := &silentDaemon{}
		r := billing(t, func(o *Options, _ *environment) { o.Client, o.Captions = api.Through(daemon), make(chan string) })
		r.runner.send = func(tea.Msg) {}
		r.runner.start(r.init())
		r.runner.start(r.update(keyMsg("jzz")))
		r.runner.start(r.mouse("M  6", tea.MouseButtonNone))
		synctest.Wait()
		if got := daemon.open.Load(); got != 5 {
			t.Errorf("%d requests are open, want the fleet, the hosts, the alerts, a screen and the first change", got)
		}

		began := time.Now()
		r.runner.stop()
		if got := daemon.open.Load(); got != 0 {
			t.Errorf("%d requests are still open", got)
		}
		// The second change waits for the first.
		if took := time.Since(began); took > 2*cancelDelay {
			t.Errorf("stopping took %v, so some command ignores its context", took)
		}
	})
}

func TestStoppingGivesUpOnWorkThatCannotBeCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, blocked := newRunner(t.Context()), make(chan tea.Msg)
		defer close(blocked)
		r.start(func() tea.Msg { return <-blocked })
		began := time.Now()
		r.stop()
		if took := time.Since(began); took != stopTimeout {
			t.Errorf("stopping took %v", took)
		}
	})
}

// The terminal is given back by deferred calls, which a panic in another goroutine would skip.
func TestACommandsPanicComesOutOfStop(t *testing.T) {
	r := newRunner(t.Context())
	r.start(func() tea.Msg { panic("a fault") })
	<-r.ctx.Done()
	defer func() {
		if report, _ := recover().(string); !strings.Contains(report, "a fault") || !strings.Contains(report, "runner_test.go") {
			t.Errorf("got %q", report)
		}
	}()
	r.stop()
}
