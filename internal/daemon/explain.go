package daemon

import (
	"fmt"

	"director/internal/api"
)

func (d *daemon) explain(c call, req api.SessionRef) (api.Explanation, error) {
	m, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Explanation{}, err
	}
	e := api.Explanation{
		Session: m.SessionView(s.ID), Source: s.Source, Conversation: s.Program.Conversation, Signals: []api.Signal{}, Options: []string{},
	}
	t := d.trackerOf(s)
	if t == nil || !s.Live() {
		return e, nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.signals == nil {
		return e, nil
	}
	for _, said := range t.signals.Evidence() {
		e.Signals = append(e.Signals, api.Signal{Source: said.Source, State: said.State, BlockedOn: said.BlockedOn, Detail: said.Detail, Rule: said.Rule})
	}
	for _, option := range t.signals.Screen().Options {
		e.Options = append(e.Options, fmt.Sprintf("%d. %s", option.Number, option.Label))
	}
	return e, nil
}
