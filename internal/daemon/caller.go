package daemon

import (
	"context"
	"net"
	"net/http"
	"slices"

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
	pid, _ := r.Context().Value(peerKey{}).(int)
	if peer, err := proc.Find(pid); err == nil && agent.Env(peer.Environment()).Get(agent.LaunchVariable) != "" {
		return true
	}
	lineage := proc.Lineage(pid)
	for _, s := range f.Sessions {
		if s.Live() && slices.Contains(lineage, s.Process.PID) {
			return true
		}
	}
	return false
}
