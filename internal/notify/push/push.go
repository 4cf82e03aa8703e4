// Package push sends to the person's phone what has wanted them for a while.
package push

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/config"
	"director/internal/home"
	"director/internal/ledger"
	"director/internal/notify"
	"director/internal/remote"
	"director/internal/settings"
	"director/internal/system/async"
)

const aboutPushes ledger.Topic = "pushes"

// reviewInterval is the least time between two looks at a busy fleet.
const reviewInterval = 200 * time.Millisecond

// Queue owns the needs that wait to be pushed. It is safe for concurrent use.
type Queue struct {
	ledger   *ledger.Ledger
	settings *settings.Settings
	hosts    *remote.Hosts
	waiting  *waitlist
	added    async.Event
	// failedWith is the settings that the warning is about, if there is one.
	failedWith *config.Notify
}

// New takes over what the last daemon left waiting.
func New(h home.Home, l *ledger.Ledger, s *settings.Settings, hosts *remote.Hosts) *Queue {
	return &Queue{ledger: l, settings: s, hosts: hosts, waiting: loadWaitlist(h)}
}

// Add starts the wait of each need in an alert. A pause needs nobody, and is left out.
func (q *Queue) Add(alert api.Alert) {
	q.settings.Refresh()
	if !q.settings.Config().Notify.Pushes() {
		return
	}
	for _, c := range notify.CallsOf(alert) {
		if !c.IsPause() {
			q.waiting.add(c.Cause.ID, time.Now())
		}
	}
	q.added.Fire()
}

// Run pushes each need as it falls due, until the context ends. While nothing waits, it follows nothing.
func (q *Queue) Run(ctx context.Context) {
	defer q.waiting.save()
	for ctx.Err() == nil {
		added := q.added.Next()
		var changedHere, changedThere <-chan struct{}
		var due <-chan time.Time
		if !q.waiting.empty() || q.failedWith != nil {
			changedHere, changedThere = q.ledger.Now().Outdated(), q.hosts.Changed()
			if next := q.review(ctx); !next.IsZero() {
				due = time.After(time.Until(next))
			}
			q.waiting.save()
		}
		select {
		case <-ctx.Done():
		case <-added:
		case <-due:
		case <-changedHere:
			async.Sleep(ctx, reviewInterval)
		case <-changedThere:
			async.Sleep(ctx, reviewInterval)
		}
	}
}

// review pushes what is due. It returns when to look again, or zero if only a change can bring that.
func (q *Queue) review(ctx context.Context) time.Time {
	q.settings.Refresh()
	set := q.settings.Config().Notify
	if was := q.failedWith; was != nil && (was.Ntfy != set.Ntfy || was.NtfyToken != set.NtfyToken) {
		q.clearWarning()
	}
	calls, standing := q.calls(set)
	due, next := q.waiting.due(standing, set.NtfyAfter.Duration, time.Now())
	if len(due) == 0 {
		return next
	}
	q.waiting.save()
	calls = slices.DeleteFunc(calls, func(c notify.Call) bool { _, isDue := due[c.Cause.ID]; return !isDue })
	title, body := notify.AboutPush(calls, set.NtfyText)
	switch err := notify.Push(ctx, set, title, body); {
	case err == nil:
		q.waiting.remove(due)
		q.clearWarning()
	case ctx.Err() == nil:
		q.waiting.postpone(due, time.Now())
		q.failedWith = &set
		q.ledger.Warn(aboutPushes, fmt.Sprintf("A push did not reach your phone: %v.", err))
		slog.Warn("cannot push", "error", err)
	}
	return time.Now()
}

func (q *Queue) clearWarning() {
	q.failedWith = nil
	q.ledger.Warn(aboutPushes, "")
}

// calls returns what the person is wanted for on every host, and how each session stands by that.
func (q *Queue) calls(set config.Notify) ([]notify.Call, func(fleet.SessionID) standing) {
	theirs, away := q.hosts.Sessions()
	calls := notify.Calls(slices.Concat(q.ledger.Now().Snapshot().Sessions, theirs), func(row api.Session) bool {
		// A question that is not red is one whose row above has been snoozed, or is left to a Supervisor.
		return row.Attention == fleet.NeedsYou || row.Need != "" && !row.Need.Asks()
	})
	calling := map[fleet.SessionID]bool{}
	for _, c := range calls {
		calling[c.Cause.ID] = true
	}
	return calls, func(id fleet.SessionID) standing {
		_, host, _ := strings.Cut(string(id), "@")
		switch {
		case !set.Pushes():
			return dealtWith
		case slices.Contains(away, host):
			return unknown
		case calling[id]:
			return wanted
		default:
			return dealtWith
		}
	}
}
