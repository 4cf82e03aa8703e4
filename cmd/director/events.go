package main

import (
	"cmp"
	"encoding/json"
	"os"
	"reflect"
	"time"

	"github.com/spf13/cobra"

	"director/internal/api"
)

type eventType string

// event is one line of `director events`.
type event struct {
	Type    eventType    `json:"type"`
	At      time.Time    `json:"at"`
	Session *api.Session `json:"session,omitempty"`
	// Was is the session before the change.
	Was     *api.Session `json:"was,omitempty"`
	Mission *api.Mission `json:"mission,omitempty"`
}

func eventsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "events", Short: "Print each change to the fleet as a line of JSON",
		Long: `Print each change to the fleet as a line of JSON, until interrupted. It outlasts restarts of the daemon.

Each line has "type" and "at", and "session" or "mission" as it is after the change.
  ready     the first line: all later changes will be printed
  spawned   a new session
  state     a session's state changed, or it began or ended another turn; "was" has it as before
  changed   anything else of a session changed, such as its role, attention or unread count
  removed   a session was removed
  mission   a mission was created or changed

Changes that come faster than they are read are merged.`,
		Example: `  director events | jq -c 'select(.session.attention == "needs-you") | .session.name'`,
		Args:    takes(0, 0),
		RunE: a.run(func([]string) error {
			out := json.NewEncoder(os.Stdout)
			var last *api.Snapshot
			var failed error
			err := watch(a.ctx, a, func(next api.Snapshot) bool {
				events := []event{{Type: "ready"}}
				if last != nil {
					events = eventsBetween(*last, next)
				}
				for _, e := range events {
					e.At = time.Now().UTC().Truncate(time.Second)
					failed = cmp.Or(failed, out.Encode(e))
				}
				last = &next
				return failed != nil
			})
			return cmp.Or(err, failed)
		}),
	}
}

func eventsBetween(old, next api.Snapshot) (events []event) {
	before, after := namesIn(old), namesIn(next)
	for _, m := range next.Missions {
		if !reflect.DeepEqual(m, before.missions[m.ID]) {
			events = append(events, event{Type: "mission", Mission: &m})
		}
	}
	for _, s := range next.Sessions {
		switch was, known := before.sessions[s.ID]; {
		case !known:
			events = append(events, event{Type: "spawned", Session: &s})
		case was.State != s.State || !was.Since.Equal(s.Since):
			events = append(events, event{Type: "state", Session: &s, Was: &was})
		case !reflect.DeepEqual(was, s):
			events = append(events, event{Type: "changed", Session: &s, Was: &was})
		}
	}
	for _, s := range old.Sessions {
		if _, kept := after.sessions[s.ID]; !kept {
			events = append(events, event{Type: "removed", Session: &s})
		}
	}
	return events
}
