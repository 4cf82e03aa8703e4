// Package notify words what the person is wanted for, and sends that to a terminal, a desktop or a phone.
package notify

import (
	"slices"

	"director/fleet"
	"director/internal/api"
)

// Call is one thing that the person should hear of.
type Call struct {
	// Row is where the person finds it. Cause is the same session, or a Worker that the row stands for.
	Row, Cause api.Session
}

// Calls returns all that the person is wanted for at the rows that pass a test. Those of one row are together.
func Calls(sessions []api.Session, wanted func(row api.Session) bool) (calls []Call) {
	places := make(map[fleet.SessionID]int, len(sessions))
	for i, s := range sessions {
		places[s.ID] = i
	}
	for _, row := range sessions {
		if !wanted(row) {
			continue
		}
		workers := row.OnBehalfOf.All()
		if len(workers) == 0 || hasOwnNeed(row) {
			calls = append(calls, Call{row, row})
		}
		for _, id := range workers {
			if i, known := places[id]; known {
				calls = append(calls, Call{row, sessions[i]})
			}
		}
	}
	return calls
}

// hasOwnNeed reports whether a row that stands for Workers may want the person without them too.
func hasOwnNeed(row api.Session) bool {
	return row.State == fleet.Blocked || row.Raised != "" || row.ResumesAt.IsZero() && (row.State == fleet.Waiting || row.Trouble != "")
}

// CallsOf returns what an alert tells of. Each row has at least one, unless a budget holds them.
func CallsOf(alert api.Alert) (calls []Call) {
	if alert.Spent != nil {
		return nil
	}
	for _, row := range alert.Sessions {
		before, workers := len(calls), row.OnBehalfOf.All()
		for _, cause := range alert.Causes {
			if cause.ID == row.ID || slices.Contains(workers, cause.ID) {
				calls = append(calls, Call{row, cause})
			}
		}
		if len(calls) == before {
			calls = append(calls, Call{row, row})
		}
	}
	return calls
}

// IsPause reports whether the call only says that a limit holds the session, and so asks for nothing.
func (c Call) IsPause() bool { return c.Row.Attention == fleet.AttentionPaused && c.Row.Need == "" }

func (c Call) forWorker() bool { return c.Row.ID != c.Cause.ID }
