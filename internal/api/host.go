package api

import (
	"context"
	"net/http"
	"net/url"
	"time"
)

// HostState says whether what is known of a host is current.
type HostState string

// The states of a host.
const (
	// Connecting lasts until the first try has worked or failed.
	Connecting  HostState = "connecting"
	Connected   HostState = "connected"
	Unreachable HostState = "unreachable"
)

// Host is another machine. Its version and its counts are the last that were heard.
type Host struct {
	Name        string    `json:"name"`
	Destination string    `json:"destination"`
	State       HostState `json:"state"`
	// Since is when it was connected, or when it last was.
	Since time.Time `json:"since"`
	// Error says why it is unreachable, and what to do.
	Error    string `json:"error"`
	Version  string `json:"version"`
	Sessions int    `json:"sessions"`
	Tally    Tally  `json:"counts"`
}

// HostRequest names a host. Only a new one needs its destination.
type HostRequest struct {
	Name        string `json:"name"`
	Destination string `json:"destination,omitempty"`
}

// HostsRequest asks for the hosts as they are known, or as they are after another try at each.
type HostsRequest struct {
	Check bool `json:"check,omitempty"`
}

// HostFleet is a host and its last snapshot, whose ids are those of a Merged client.
type HostFleet struct {
	Host
	Snapshot Snapshot
}

// HostUpdate is a host, and what has changed in its fleet.
type HostUpdate struct {
	Host
	Update Update `json:"update"`
}

// Command is Director's arguments, its standard input and its TERM.
type Command struct {
	Args  []string `json:"args"`
	Input string   `json:"input,omitempty"`
	Term  string   `json:"term,omitempty"`
}

// Outcome is how a Command ended.
type Outcome struct {
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
	Status int    `json:"status"`
}

// WatchHosts calls each with every host as it is, and again after every change. It returns when the
// context ends, the connection to this machine's daemon breaks or each fails.
func WatchHosts(ctx context.Context, c *Client, each func([]HostFleet) error) error {
	var known map[string]Snapshot
	return HostUpdates.Follow(ctx, c, None{}, func(updates []HostUpdate) error {
		fleets, next := make([]HostFleet, len(updates)), map[string]Snapshot{}
		for i, u := range updates {
			next[u.Name] = known[u.Name]
			if !u.Update.Empty() {
				next[u.Name] = known[u.Name].Apply(u.Update)
			}
			fleets[i] = HostFleet{u.Host, next[u.Name]}
		}
		known = next
		return each(fleets)
	})
}

// On returns a client for a host's daemon, by way of this one. There it is a person, with the
// environment of a login, from whose home a folder is found if it is not absolute.
func (c *Client) On(host string) *Client { return c.across(url.Values{"host": {host}}) }

// Merged is On for one who shows several hosts together: every id reads ID@HOST, both ways.
func (c *Client) Merged(host string) *Client {
	return c.across(url.Values{"host": {host}, "ids": {"merged"}})
}

func (c *Client) across(query url.Values) *Client {
	other := &Client{link: c.link, caller: c.caller, query: "?" + query.Encode()}
	other.guest.Store(c.guest.Load())
	return other
}

// HostOf returns the host that a request is for, or nothing for this machine.
func HostOf(r *http.Request) (host string, merged bool) {
	query := r.URL.Query()
	return query.Get("host"), query.Get("ids") == "merged"
}

// Through returns a client whose requests go to a transport, and not to a daemon's socket.
func Through(transport http.RoundTripper) *Client { return &Client{transport: transport} }
