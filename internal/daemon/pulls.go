package daemon

import "director/internal/api"

func (d *daemon) openPull(c call, req api.PullWish) (api.PullResult, error) {
	state, s, err := d.find(c, req.Session)
	if err != nil {
		return api.PullResult{}, err
	}
	return d.forge.Open(c, state.Fleet, s, d.library.FirstPrompt(s), req)
}

func (d *daemon) sendFeedback(c call, req api.SessionRef) (api.Receipt, error) {
	_, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Receipt{}, err
	}
	prompt, err := d.forge.Feedback(c, s)
	if err != nil {
		return api.Receipt{}, err
	}
	return d.prompt(c, api.PromptRequest{Session: string(s.ID), Text: prompt})
}
