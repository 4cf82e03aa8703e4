package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Decision is something that a mission has settled. The tags are the stored format.
type Decision struct {
	At time.Time `json:"at"`
	// Session is empty for the person. Name outlasts it.
	Session SessionID `json:"session,omitempty"`
	Name    string    `json:"name,omitempty"`
	Text    string    `json:"text"`
}

const (
	maxDecisions     = 1000
	maxDecisionBytes = 1 << 20
)

// Decide records a decision of a session's, or of the person's, on an active mission.
func (f *Fleet) Decide(id MissionID, text string, by SessionID, now time.Time) error {
	was, text := f.Missions[id], strings.TrimSpace(text)
	bytes := len(text)
	for _, d := range was.Decisions {
		bytes += len(d.Text)
	}
	switch err := cmp.Or(was.checkActive(), checkText("decision", text)); {
	case err != nil:
		return err
	case text == "":
		return errors.New("a decision cannot be empty")
	case len(was.Decisions) >= maxDecisions || bytes > maxDecisionBytes:
		return fmt.Errorf("mission %q is at its limit of %d decisions or 1 MiB: put the rest in a file", was.Name, maxDecisions)
	}
	decision := Decision{At: now, Text: text}
	if s := f.Sessions[by]; s != nil {
		decision.Session, decision.Name = s.ID, s.Title()
	}
	edit(f.Missions, id).Decisions = append(slices.Clip(was.Decisions), decision)
	return nil
}
