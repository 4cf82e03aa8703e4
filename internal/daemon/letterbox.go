package daemon

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"

	"director/internal/agent/letterbox"
	"director/internal/api"
)

// sandboxRoutes are all that a sandboxed agent may ask. None starts, stops or types into a process,
// so Director is no way out of the sandbox.
var sandboxRoutes = []string{
	string(api.Fleet), api.Listing, string(api.ShowSession), string(api.Explain), string(api.Buffer), string(api.ShowDialog), string(api.ShowGuide),
	string(api.Report), string(api.Send), string(api.ReadInbox),
	string(api.ShowMission), string(api.CreateMission), string(api.ChangeMission), string(api.AddTask), string(api.ChangeTask),
	// A submission has a reviewer started, but only the one that the person chose for the run.
	string(api.Submit), string(api.Approve), string(api.Reject), string(api.ShowRun),
}

var errSandboxed = errors.New("this command does not work from inside your sandbox: run it again with escalated permissions, which the user approves")

func (t *tracker) mayAskFromSandbox(r *http.Request) bool {
	if host, _ := api.HostOf(r); host != "" || !slices.Contains(sandboxRoutes, r.URL.Path) {
		return false
	}
	// The reviewer's set-up, such as npm ci, would run the author's code with no sandbox around it.
	t.daemon.refreshSettings()
	m := t.daemon.ledger.now()
	if s := m.Sessions[t.session]; r.URL.Path == string(api.Submit) && s != nil && m.Worktrees[s.Worktree] != nil {
		return t.daemon.config().Worktrees.Setup == "" && m.Trusted[m.Worktrees[s.Worktree].GitDir] == nil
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
	collect := func() { go box.Collect(t.life, handler) }
	t.daemon.folders.watch(t.life, folder, collect)
	collect()
}
