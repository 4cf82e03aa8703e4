package library

import (
	"log/slog"
	"path/filepath"
	"time"

	"director/internal/api"
)

// List gives the conversations that have had a prompt, the newest first.
func (l *Library) List(req api.ConversationsRequest) ([]api.Conversation, error) {
	archives, err := l.ofAgent(l.archives(req.Env), req.Agent)
	if err != nil {
		return nil, err
	}
	everyOne, problems := all(archives, "")
	for _, problem := range problems {
		slog.Warn("conversations are left out", "cause", problem)
	}
	f, list := l.ledger.Now().Fleet, []api.Conversation{}
	resolved, _ := filepath.EvalSymlinks(req.Dir)
	users := l.users(everyOne)
	for _, c := range everyOne {
		if req.Limit > 0 && len(list) == req.Limit {
			break
		}
		about := c.Summary()
		if about.Title == "" || req.Dir != "" && !within(about.Dir, req.Dir) && (resolved == "" || !within(about.Dir, resolved)) {
			continue
		}
		view := api.Conversation{ID: c.ID(), Agent: c.Profile.Name, Title: about.Title, Dir: about.Dir, Updated: c.Updated().UTC().Truncate(time.Second)}
		if s := f.InConversation(c.ID()); s != nil {
			view.Session = s.ID
		}
		view.PID = api.PID(users.pids[c.ID()])
		view.InUse = view.PID != 0
		list = append(list, view)
	}
	return list, nil
}
