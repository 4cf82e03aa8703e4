package api

import (
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

var errNotTaken = fmt.Errorf("%w, so nothing was changed", errNoAnswer)

// Deliver sends a request on a connection of its own. So none is sent down one that a dead daemon
// left behind, and none is sent twice.
//
// A change is sent only once the daemon asks for it (Expect: 100-continue). Otherwise a suspended
// daemon would find it on waking, and carry out what the caller was told had failed.
func Deliver(link Link, request *http.Request) (*http.Response, error) {
	dialing, cancel := context.WithTimeout(request.Context(), answerTimeout)
	defer cancel()
	conn, err := link.Dial(dialing)
	if err != nil {
		return nil, err
	}
	change := &heldBody{ReadCloser: request.Body}
	if !Path(request.URL.Path).Rules().ReadOnly {
		request.Header.Set("Expect", "100-continue")
		request.Body, request.GetBody = change, nil
		defer time.AfterFunc(answerTimeout, func() {
			if change.state.CompareAndSwap(held, withdrawn) {
				_ = conn.Close()
			}
		}).Stop()
	}
	transport := &http.Transport{
		DisableKeepAlives: true, ExpectContinueTimeout: math.MaxInt64,
		DialContext: func(context.Context, string, string) (net.Conn, error) { return conn, nil },
	}
	response, err := transport.RoundTrip(request)
	if err == nil {
		return response, nil
	}
	_ = conn.Close()
	if change.state.Load() == withdrawn {
		return nil, errNotTaken
	}
	return nil, interrupted(request.Context(), err)
}

// heldBody is the body of a change, which is either sent or withdrawn, and never both.
type heldBody struct {
	io.ReadCloser
	state atomic.Int32
}

const (
	held = iota
	sent
	withdrawn
)

func (b *heldBody) Read(p []byte) (int, error) {
	b.state.CompareAndSwap(held, sent)
	if b.state.Load() == withdrawn {
		return 0, errNotTaken
	}
	return b.ReadCloser.Read(p)
}
