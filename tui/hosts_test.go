package tui

import (
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
)

// farHost is a host with one red session.
func farHost(session string, state api.HostState) api.HostFleet {
	s := api.Session{
		ID: "k3f9x2ab@big", Number: 1, Name: session,
		State: fleet.Waiting, Attention: fleet.NeedsYou, Since: noon.Add(-time.Hour),
	}
	return api.HostFleet{
		Host:     api.Host{Name: "big", State: state, Since: noon.Add(-7 * time.Minute), Error: "no route"},
		Snapshot: api.Snapshot{Sessions: []api.Session{s}, Missions: []api.Mission{}},
	}
}

func TestTheRedCountAndTheJumpKeySpanTheHosts(t *testing.T) {
	r := billing(t).deliver(hostsMsg{farHost("indexer", api.Connected)}).sees("3 need you")
	r.hit("tab").sees("▌● 1 indexer @big").deliver(hostsMsg{}).sees("2 need you").lacks("indexer")
}

func TestALongNameGivesWayToItsHost(t *testing.T) {
	newRig(t, railAlone).publish().resize(28, 20).deliver(hostsMsg{farHost("a name too long for any rail", api.Connected)}).sees("… @big")
}

func TestAHostOutOfReachIsStaleAndCanBePutAway(t *testing.T) {
	away := farHost("indexer", api.Unreachable)
	r := billing(t).deliver(hostsMsg{away}).sees("indexer @big stale 7m", "Cannot reach big: no route", "3 need you").lacks("design stale")
	away.Error = "refused"
	r.hit("esc").deliver(hostsMsg{away}).lacks("Cannot reach").sees("stale 7m")

	justStarted := api.HostFleet{Host: api.Host{Name: "big", State: api.Connecting, Since: noon}}
	r.deliver(hostsMsg{justStarted}).sees("indexer @big stale 7m")
	r.deliver(hostsMsg{farHost("indexer", api.Connected)}).lacks("stale").deliver(hostsMsg{away}).sees("Cannot reach big: refused")
}
