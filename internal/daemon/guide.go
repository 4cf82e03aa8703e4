package daemon

import (
	"director/internal/agent/guide"
	"director/internal/api"
)

func (d *daemon) showGuide(c call, req api.SessionRef) (api.Guide, error) {
	m, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Guide{}, err
	}
	text, err := guide.For(m.Fleet, s.ID, d.settings.Agents().AgentNames())
	return api.Guide{Text: text}, err
}
