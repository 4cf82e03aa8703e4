package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"director/fleet"
	"director/internal/system/build"
)

// The headers of a request.
const (
	// CallerHeader holds the id of the session that asks. A person sends none.
	CallerHeader = "Director-Caller"
	// BuildHeader holds the client's build. A daemon that is older answers 426 and does nothing.
	BuildHeader = "Director-Build"
)

// answerTimeout is how long a daemon may take to answer a question, or to take a change.
const answerTimeout = 25 * time.Second

// Link is the way to a daemon.
type Link interface {
	// Dial connects to the daemon, starting it if it must.
	Dial(ctx context.Context) (net.Conn, error)
	// Upgrade replaces the daemon with this build.
	Upgrade(ctx context.Context) error
}

// Client talks to one daemon, as one caller. It is safe for concurrent use.
type Client struct {
	link   Link
	caller fleet.SessionID
	// guest is set once the client has had its one try at replacing an older daemon.
	guest atomic.Bool
	// query names the host that the daemon is to pass requests on to.
	query string
	// transport, if set, takes the place of the link.
	transport http.RoundTripper
}

// NewClient returns a client that speaks for the given session, or for a person if that is empty.
func NewClient(link Link, caller fleet.SessionID) *Client {
	return &Client{link: link, caller: caller}
}

// Guest returns a client that takes the daemon as it finds it, however old.
func Guest(link Link) *Client {
	c := &Client{link: link}
	c.guest.Store(true)
	return c
}

// Error is the daemon's refusal.
type Error struct {
	Message string `json:"error"`
	// Usage marks a request that could never be right.
	Usage bool `json:"usage,omitempty"`
	// Unreachable marks a request for a host whose link is down.
	Unreachable bool `json:"unreachable,omitempty"`
	// CannotResume marks a restart that would work with a new conversation.
	CannotResume bool `json:"cannot_resume,omitempty"`
	// NoLog marks a request for the conversation of a program that keeps none.
	NoLog bool `json:"no_log,omitempty"`
	// CanFork marks an import that would work as a fork.
	CanFork bool `json:"can_fork,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Usage marks an error as that of a request which could never be right.
func Usage(err error) error { return &Error{Message: err.Error(), Usage: true} }

// Call asks the daemon, and waits for its answer. A change that the daemon has taken is waited for
// however long it takes, since giving up would not stop it.
func (r Route[Request, Answer]) Call(ctx context.Context, c *Client, request Request) (Answer, error) {
	if r.Path.Rules().ReadOnly {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, answerTimeout)
		defer cancel()
	}
	var answer Answer
	body, err := post(ctx, c, r.Path, request)
	if err != nil {
		return answer, err
	}
	defer body.Close()
	return answer, interrupted(ctx, json.NewDecoder(body).Decode(&answer))
}

// Follow calls each for every item. It returns when the context ends, the connection breaks or
// each fails, and never with a nil error.
func (s Stream[Request, Item]) Follow(ctx context.Context, c *Client, request Request, each func(Item) error) error {
	body, err := post(ctx, c, s.Path, request)
	if err != nil {
		return err
	}
	defer body.Close()
	for items := json.NewDecoder(body); ; {
		var item Item
		if err := items.Decode(&item); err != nil {
			return interrupted(ctx, err)
		}
		if err := each(item); err != nil {
			return err
		}
	}
}

func post[Request any](ctx context.Context, c *Client, path Path, request Request) (io.ReadCloser, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	response, err := c.exchange(ctx, path, body)
	if err == nil && response.StatusCode == http.StatusUpgradeRequired {
		_ = response.Body.Close()
		if err = c.link.Upgrade(ctx); err == nil {
			c.guest.Store(true)
			response, err = c.exchange(ctx, path, body)
		}
	}
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	refusal := &Error{}
	if json.NewDecoder(response.Body).Decode(refusal) != nil {
		refusal.Message = fmt.Sprintf("the daemon answered %s to %s: it may need a newer Director", response.Status, path)
	}
	return nil, refusal
}

func (c *Client) exchange(ctx context.Context, path Path, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://director"+string(path)+c.query, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if c.transport != nil {
		return c.transport.RoundTrip(request)
	}
	request.Header.Set(CallerHeader, string(c.caller))
	if !c.guest.Load() {
		request.Header.Set(BuildHeader, build.Current().String())
	}
	return Deliver(c.link, request)
}

// ErrDisconnected means that the daemon went away in the middle of a request.
var ErrDisconnected = errors.New("the daemon went away before it had answered: check whether the change was made, then try again")

var errNoAnswer = errors.New("the daemon did not answer in time, and may be suspended")

func interrupted(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("%w: %w", errNoAnswer, ctx.Err())
	case ctx.Err() != nil:
		return ctx.Err()
	default:
		return ErrDisconnected
	}
}
