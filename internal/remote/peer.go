package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"director/internal/api"
	"director/internal/home"
	"director/internal/system/async"
)

// How long a link that failed is left alone, unless a person asks for something.
const (
	shortestRest = time.Second
	longestRest  = 15 * time.Second
	// loginRest is longer, since a server may ban an address for its failed logins.
	loginRest = time.Minute
)

// peer is a host, the link to it, and the last that was heard from it.
type peer struct {
	entry
	home home.Home
	// group runs the links.
	group *async.Group
	ctx   context.Context
	stop  context.CancelFunc
	// retry wakes the watcher of a host that is out of reach.
	retry chan struct{}

	mu   sync.Mutex
	link *link
	// begun is when the link was last tried.
	begun time.Time
	fleet api.HostFleet
	// checking means that somebody waits to hear what comes of the next try.
	checking bool
}

// connection returns the link, once it is up. One that has ended is replaced, if it has had its
// rest or a person is waiting.
func (p *peer) connection(ctx context.Context, urgent bool) (*link, error) {
	p.mu.Lock()
	if p.link == nil || p.link.ctx.Err() != nil && (urgent || p.checking || time.Since(p.begun) > p.rest()) {
		p.link, p.begun = p.connect(), time.Now()
	}
	l := p.link
	p.mu.Unlock()
	return l, l.await(ctx)
}

// rest grows with the time that the host has been away.
func (p *peer) rest() time.Duration {
	switch {
	case errors.Is(context.Cause(p.link.ctx), errLogin):
		return loginRest
	case p.fleet.State == api.Connected:
		return shortestRest
	default:
		return min(max(time.Since(p.fleet.Since)/4, shortestRest), longestRest)
	}
}

// unreachable is the failure of the link, as against a refusal by the host's daemon.
func (p *peer) unreachable(cause error) error {
	return &api.Error{Message: fmt.Sprintf("cannot reach %s: %s", p.Name, cause), Unreachable: true}
}

// crossing takes requests to a peer's daemon.
type crossing struct {
	peer   *peer
	merged bool
	// passive starts no daemon there.
	passive bool
}

func (c crossing) RoundTrip(r *http.Request) (*http.Response, error) {
	b := border{host: c.peer.Name, merged: c.merged}
	request, err := rewrite(r, b.depart)
	if err != nil {
		return nil, err
	}
	if c.passive {
		request.Header.Set(passiveHeader, "yes")
	}
	l, err := c.peer.connection(r.Context(), !api.Path(r.URL.Path).Rules().Automatic)
	if err != nil {
		return nil, c.peer.unreachable(err)
	}
	response, err := l.transport.RoundTrip(request)
	if err != nil {
		return nil, c.peer.unreachable(fmt.Errorf("%w: check whether the change was made, then try again", errDropped))
	}
	// Only this machine's daemon may ask to be replaced.
	if response.StatusCode == http.StatusUpgradeRequired {
		response.StatusCode = http.StatusBadGateway
	}
	response.Body = b.filter(response.Body)
	return response, nil
}
