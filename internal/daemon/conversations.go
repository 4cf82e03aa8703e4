package daemon

import (
	"cmp"
	"fmt"

	"director/internal/api"
	"director/internal/runs"
)

// showOutput asks the session's own signals first, which know an answer before its log does.
func (d *daemon) showOutput(c call, req api.SessionRef) (api.Output, error) {
	_, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Output{}, err
	}
	answer := d.terminals.LastAnswer(s)
	if answer == "" {
		answer, err = d.library.LastAnswer(s)
	}
	if answer == "" {
		err = cmp.Or(err, fmt.Errorf("no answer of session %s is known: `director session buffer %d` prints its screen", s, s.Number))
	}
	return api.Output{Session: s.ID, Text: answer}, err
}

func (d *daemon) readTranscript(c call, req api.TranscriptRequest) (api.Transcript, error) {
	if c.sandboxed() && req.ID != "" {
		return api.Transcript{}, api.ErrSandboxed
	}
	return d.library.Read(c.caller, req)
}

func (d *daemon) transcripts(c call, req api.FollowRequest, send func(api.Transcript) error) error {
	return d.library.Follow(c, c.caller, req, send)
}

func (d *daemon) listConversations(_ call, req api.ConversationsRequest) ([]api.Conversation, error) {
	return d.library.List(req)
}

func (d *daemon) search(c call, req api.SearchRequest, send func(api.SearchProgress) error) error {
	return d.library.Search(c, c.caller, req, send)
}

func (d *daemon) fork(c call, req api.ForkRequest) (api.Session, error) {
	return d.runs.Fork(c, c.caller, req)
}

func (d *daemon) importConversation(c call, req api.ImportRequest) (api.Session, error) {
	program, title, err := d.library.ToImport(req)
	if err != nil {
		return api.Session{}, err
	}
	return d.runs.Inherit(c, c.caller, runs.Inheritance{Program: program, Fork: req.Fork, DefaultName: title}, req.SpawnRequest)
}
