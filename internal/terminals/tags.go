package terminals

import (
	"context"
	"encoding/json"
	"errors"

	"director/fleet"
	"director/internal/system/async"
	"director/internal/terminals/tmux"
	"director/internal/text"
)

// tag is kept on a session's terminal, and is enough to rebuild the session without the database.
type tag struct {
	Session fleet.Session  `json:"session"`
	Mission *fleet.Mission `json:"mission,omitempty"`
}

// tag writes the session's present place in the fleet on its terminal.
func (t *tracker) tag(ctx context.Context) error {
	t.tagMu.Lock()
	defer t.tagMu.Unlock()
	f := t.Ledger.Now().Fleet
	s := t.launch.In(f)
	if s == nil {
		return nil
	}
	current := tag{Session: *s}
	current.Session.Answer, current.Session.Raise = "", fleet.Raise{} // Either can be long.
	if m := f.Missions[s.Mission]; m != nil {
		current.Mission = &fleet.Mission{ID: m.ID, Name: m.Name, State: m.State, Created: m.Created}
	}
	encoded, err := json.Marshal(current)
	if err != nil {
		return err
	}
	return t.terminal.Mark(ctx, encoded, text.Line(s.Title()), t.profile().IsAgent())
}

func (t *tracker) retag(ctx context.Context) {
	async.Retry(ctx, "tag a terminal", func() error { return unlessGone(t.tag(ctx)) })
}

func unlessGone(err error) error {
	if errors.Is(err, tmux.ErrGone) {
		return nil
	}
	return err
}
