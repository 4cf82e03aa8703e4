package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"time"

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

func (d *daemon) tag(ctx context.Context, f *fleet.Fleet, s *fleet.Session) error {
	t := tag{Session: *s}
	if m := f.Missions[s.Mission]; m != nil {
		t.Mission = &fleet.Mission{ID: m.ID, Name: m.Name, State: m.State, Created: m.Created}
	}
	encoded, err := json.Marshal(t)
	if err != nil {
		return err
	}
	return d.tmux.Mark(ctx, s.Process.Launch, encoded, text.Line(s.Name))
}

// keepTags rewrites a tag when the session's place in the fleet has changed.
func (d *daemon) keepTags() {
	was := d.ledger.Now()
	for m := range d.ledger.States(d.life) {
		for id, s := range m.Sessions {
			if old := was.Sessions[id]; old != s && s.Live() && (old == nil || old.Place() != s.Place()) {
				async.Retry(d.life, "tag a terminal", func() error {
					if err := d.tag(d.life, m.Fleet, s); !errors.Is(err, tmux.ErrGone) {
						return err
					}
					return nil
				})
			}
		}
		was = m
	}
}

// adoptTagged recovers the running sessions that the database has lost. If that is a stale backup,
// the tags are newer and replace what it has.
func adoptTagged(f *fleet.Fleet, panes []tmux.Pane, stale bool) {
	var found []fleet.Session
	for _, pane := range panes {
		var t tag
		if json.Unmarshal(pane.Tag, &t) != nil || !processOf(t.Session.Process).Alive() {
			continue
		}
		if known := f.Sessions[t.Session.ID]; stale || known == nil || known.Process.Launch != pane.Launch {
			slog.Warn("recovered from its terminal", "session", t.Session.ID)
			found = append(found, t.Session)
			if t.Mission != nil && f.Missions[t.Mission.ID] == nil {
				f.Missions[t.Mission.ID] = t.Mission
			}
		}
	}
	f.Recover(found, time.Now())
}
