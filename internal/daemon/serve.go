package daemon

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// drainTimeout is how long a daemon that stops waits for the requests under way.
const drainTimeout = 10 * time.Second

// serve returns once the context has ended, and all who had connected have been answered.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) {
	var open atomic.Int64
	server := &http.Server{
		Handler:           handler,
		ConnContext:       withPeer,
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelError),
		ConnState: func(_ net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				open.Add(1)
			case http.StateClosed:
				open.Add(-1)
			default:
			}
		},
	}
	var accepting sync.WaitGroup
	defer accepting.Wait()
	defer server.Close()
	accepting.Go(func() { _ = server.Serve(listener) })
	<-ctx.Done()
	// Server.Shutdown would drop those who have connected and not yet asked.
	_ = os.Remove(listener.Addr().String())
	for begun := time.Now(); time.Since(begun) < drainTimeout; {
		time.Sleep(10 * time.Millisecond)
		if open.Load() == 0 {
			return
		}
	}
}
