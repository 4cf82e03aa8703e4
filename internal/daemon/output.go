package daemon

import "director/internal/api"

func (d *daemon) showOutput(c call, req api.SessionRef) (api.Output, error) {
	_, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Output{}, err
	}
	answer, err := d.terminals.LastAnswer(s)
	return api.Output{Session: s.ID, Text: answer}, err
}
