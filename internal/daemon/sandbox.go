package daemon

import (
	"context"
	"net/http"

	"director/fleet"
	"director/internal/api"
)

type sandboxedKey struct{}

// sandboxed reports whether a request came through a letterbox.
func (c call) sandboxed() bool { return c.Value(sandboxedKey{}) != nil }

// sandboxHandler serves the requests in a session's letterbox, which can be nobody else's.
func (d *daemon) sandboxHandler(id fleet.SessionID) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !d.mayAskFromSandbox(id, r) {
			refuse(w, api.ErrSandboxed)
			return
		}
		r.Header = http.Header{api.CallerHeader: {string(id)}}
		d.router.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), sandboxedKey{}, true)))
	})
}

func (d *daemon) mayAskFromSandbox(id fleet.SessionID, r *http.Request) bool {
	path := api.Path(r.URL.Path)
	d.settings.Refresh()
	state := d.ledger.Now()
	if host, _ := api.HostOf(r); host != "" || !path.Rules().Allow(api.Sandboxes) || path.Rules().Team && !state.Policy.TeamCommands {
		return false
	}
	// The reviewer's set-up, such as npm ci, would run the author's code with no sandbox around it.
	if s := state.Sessions[id]; path == api.Submit.Path && s != nil && state.Worktrees[s.Worktree] != nil {
		w := state.Worktrees[s.Worktree]
		return !d.runs.SetsUp(r.Context(), w, w.Path)
	}
	return true
}
