package daemon

import (
	"context"
	"errors"
	"log/slog"
	"net/http"

	"director/internal/agent/letterbox"
	"director/internal/api"
	"director/internal/system/async"
)

var errSandboxed = errors.New("this command does not work from inside your sandbox: run it again with escalated permissions, which the user approves")

func (t *tracker) mayAskFromSandbox(r *http.Request) bool {
	if host, _ := api.HostOf(r); host != "" || !api.Path(r.URL.Path).Rules().Allow(api.Sandboxes) {
		return false
	}
	// The reviewer's set-up, such as npm ci, would run the author's code with no sandbox around it.
	t.daemon.settings.Refresh()
	m := t.daemon.ledger.Now()
	if s := m.Sessions[t.session]; r.URL.Path == string(api.Submit.Path) && s != nil && m.Worktrees[s.Worktree] != nil {
		return t.daemon.settings.Config().Worktrees.Setup == "" && m.Trusted[m.Worktrees[s.Worktree].GitDir] == nil
	}
	return true
}

// openLetterbox serves a session whose sandbox refuses the socket.
func (t *tracker) openLetterbox() {
	folder := t.reader.Letterbox()
	if folder == "" {
		return
	}
	box, err := letterbox.Open(folder)
	if err != nil {
		slog.Warn("no letterbox", "session", t.session, "error", err)
		return
	}
	context.AfterFunc(t.life, box.Remove)
	routes := t.daemon.routes()
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !t.mayAskFromSandbox(r) {
			refuse(w, errSandboxed)
			return
		}
		r.Header = http.Header{api.CallerHeader: {string(t.session)}}
		routes.ServeHTTP(w, r)
	})
	collect := func() { go box.Collect(async.NewGroup(t.life), handler) }
	t.daemon.folders.watch(t.life, folder, collect)
	collect()
}
