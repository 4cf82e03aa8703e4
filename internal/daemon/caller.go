package daemon

import (
	"context"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/system/proc"
	"director/internal/system/sock"
)

type (
	peerKey   struct{}
	callerKey struct{}
)

// withPeer notes in a connection's context which process is at its other end.
func withPeer(ctx context.Context, conn net.Conn) context.Context {
	if unix, ok := conn.(*net.UnixConn); ok {
		return context.WithValue(ctx, peerKey{}, sock.PeerPID(unix))
	}
	return ctx
}

// isStranger reports whether a request that names none of the fleet's sessions comes from a session
// all the same: one that was removed, one of another fleet, or one that has dropped its id.
func isStranger(f *fleet.Fleet, r *http.Request) bool {
	if r.Header.Get(api.CallerHeader) != "" {
		return true
	}
	line := proc.Ancestors(peerOf(r))
	if len(line) > 0 && agent.Env(line[0].Environment()).Get(agent.LaunchVariable) != "" {
		return true
	}
	leaders := map[int]bool{}
	for _, ancestor := range line {
		leaders[ancestor.Leader()] = true
	}
	return slices.ContainsFunc(f.Roster(), func(s *fleet.Session) bool { return s.Live() && leaders[s.Process.PID] })
}

// sender is the caller, where a stranger must not pass for the person.
func (d *daemon) sender(c call) fleet.SessionID {
	if c.caller == "" && isStranger(d.ledger.Now().Fleet, c.request) {
		return api.Stranger
	}
	return c.caller
}

// peerOf is the process that makes a request, or 0.
func peerOf(r *http.Request) int {
	pid, _ := r.Context().Value(peerKey{}).(int)
	return pid
}

// dropShellSettings keeps what an agent has set for its shell out of a daemon that was started from there.
func dropShellSettings(agents agent.Catalog) {
	env := agents.WithoutShellSettings(os.Environ(), os.Getppid())
	os.Clearenv()
	for _, variable := range agents.WithoutMarkers(env) {
		name, value, _ := strings.Cut(variable, "=")
		_ = os.Setenv(name, value)
	}
}
