package daemon

import (
	"errors"
	"net/http"

	"director/fleet"
	"director/internal/api"
)

var errSandboxed = errors.New("this command does not work from inside your sandbox: run it again with escalated permissions, which the user approves")

// sandboxHandler serves the requests in a session's letterbox, which can be nobody else's.
func (d *daemon) sandboxHandler(id fleet.SessionID) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !d.mayAskFromSandbox(id, r) {
			refuse(w, errSandboxed)
			return
		}
		r.Header = http.Header{api.CallerHeader: {string(id)}}
		d.router.ServeHTTP(w, r)
	})
}

func (d *daemon) mayAskFromSandbox(id fleet.SessionID, r *http.Request) bool {
	path := api.Path(r.URL.Path)
	if host, _ := api.HostOf(r); host != "" || !path.Rules().Allow(api.Sandboxes) {
		return false
	}
	// The reviewer's set-up, such as npm ci, would run the author's code with no sandbox around it.
	d.settings.Refresh()
	state := d.ledger.Now()
	if s := state.Sessions[id]; path == api.Submit.Path && s != nil && state.Worktrees[s.Worktree] != nil {
		return d.settings.Config().Worktrees.Setup == "" && state.Trusted[state.Worktrees[s.Worktree].GitDir] == nil
	}
	return true
}
