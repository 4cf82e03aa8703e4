package daemon

import (
	"time"

	"director/internal/agent"
	"director/internal/api"
	"director/internal/system/async"
)

func (d *daemon) interrupt(c call, req api.SessionRef) (api.Session, error) {
	s, t, err := d.findLive(c, req.Session)
	if err != nil {
		return api.Session{}, err
	}
	profile := t.profile()
	keys := profile.Screen.Interrupt
	if len(keys) == 0 {
		keys = []string{"C-c"}
	}
	// At an agent's prompt the same keys would rub out a draft, open a menu or quit.
	if profile.IsAgent() && s.AtPrompt() {
		return d.ledger.Now().SessionView(s.ID), nil
	}
	before, err := t.sight(c)
	if err != nil {
		return api.Session{}, err
	}
	for i, key := range keys {
		if i > 0 {
			async.Sleep(c, pasteSettles)
		}
		if err := d.tmux.Press(c, t.launch, key); err != nil {
			return api.Session{}, err
		}
	}
	if profile.Kind != agent.ShellKind {
		patience := time.Second
		if before.hasBox {
			patience = dialogPatience
		}
		t.awaitSight(c, patience, func(now sight) bool { return now.State != s.State })
	}
	if key := profile.Screen.Input.Clear; key != "" && before.reading.Input && !before.hasDraft() {
		// An agent that had not begun to answer puts the prompt back in its box, where it would hold up
		// the next. With a person at the terminal, what is there may be theirs.
		if now, err := t.sight(c); err == nil && now.unsafe() == "" && now.hasDraft() && now.pane.Viewers == 0 {
			_ = d.tmux.Press(c, t.launch, key)
			t.awaitSight(c, time.Second, func(now sight) bool { return !now.hasDraft() })
		}
	}
	return d.ledger.Now().SessionView(s.ID), nil
}
