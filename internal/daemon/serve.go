package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/system/build"
)

const (
	// maxRequest fits the largest prompt with every byte escaped, and an environment.
	maxRequest = 16 << 20
	drainLimit = 10 * time.Second
)

// call is a request's context, and who makes it.
type call struct {
	context.Context
	// caller is empty for a person.
	caller fleet.SessionID
}

// serve returns once the daemon is to stop and has answered all who had connected.
func (d *daemon) serve(listener net.Listener) {
	var open atomic.Int64
	server := &http.Server{
		Handler:           d.routes(),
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
	go func() { _ = server.Serve(listener) }()
	<-d.life.Done()
	// Server.Shutdown would drop those who have connected and not yet asked.
	_ = os.Remove(d.home.Socket())
	for begun := time.Now(); ; {
		if time.Sleep(10 * time.Millisecond); open.Load() == 0 || time.Since(begun) > drainLimit {
			break
		}
	}
	_ = server.Close()
}

// mux is the daemon's routes.
type mux struct {
	*http.ServeMux
	daemon *daemon
}

// answer serves a route.
func answer[Request, Answer any](m mux, route api.Route[Request, Answer], handle func(call, Request) (Answer, error)) {
	accept(m, route.Path, func(c call, request Request, w http.ResponseWriter) error {
		result, err := handle(c, request)
		if err == nil {
			_ = json.NewEncoder(w).Encode(result)
		}
		return err
	})
}

// stream serves a stream, until its client leaves or the daemon stops.
func stream[Request, Item any](m mux, route api.Stream[Request, Item], handle func(call, Request, func(Item) error) error) {
	accept(m, route.Path, func(c call, request Request, w http.ResponseWriter) error {
		ctx, cancel := context.WithCancel(c.Context)
		defer cancel()
		control := http.NewResponseController(w)
		defer context.AfterFunc(m.daemon.life, func() {
			cancel()
			_ = control.SetWriteDeadline(time.Now())
		})()
		begun := false
		err := handle(call{ctx, c.caller}, request, func(item Item) error {
			begun = true
			return errors.Join(json.NewEncoder(w).Encode(item), control.Flush())
		})
		if begun {
			return nil
		}
		return err
	})
}

func accept[Request any](m mux, path api.Path, handle func(call, Request, http.ResponseWriter) error) {
	m.HandleFunc("POST "+string(path), func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		var request Request
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&request); err != nil {
			refuse(w, usage(fmt.Errorf("the request cannot be read: %w", err)))
			return
		}
		m.daemon.settings.Refresh()
		if err := handle(call{r.Context(), m.daemon.callerOf(r)}, request, w); err != nil {
			refuse(w, err)
		}
	})
}

// callerOf is empty for a person. An id from another fleet, or of a session since removed, is nobody here.
func (d *daemon) callerOf(r *http.Request) fleet.SessionID {
	if id := fleet.SessionID(r.Header.Get(api.CallerHeader)); d.ledger.Now().Sessions[id] != nil {
		return id
	}
	return ""
}

func (m mux) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if build.Parse(r.Header.Get(api.BuildHeader)).Newer(build.Current()) {
		w.WriteHeader(http.StatusUpgradeRequired)
		return
	}
	host, _ := api.HostOf(r)
	rules, caller := api.Path(r.URL.Path).Rules(), m.daemon.callerOf(r)
	switch {
	case caller != "" && host != "" && !rules.Allow(api.OtherHosts):
		refuse(w, fmt.Errorf("on another host, %s: ask them", rules.PersonOnly()))
	case host != "":
		m.daemon.hosts.ServeHTTP(w, r)
	case caller != "" && !rules.Allow(api.Sessions):
		refuse(w, fmt.Errorf("%s, and this runs in session %s: use the dashboard, or another terminal", rules.PersonOnly(), m.daemon.ledger.Now().Sessions[caller]))
	default:
		m.ServeMux.ServeHTTP(w, r)
	}
}

func usage(err error) error { return &api.Error{Message: err.Error(), Usage: true} }

func refuse(w http.ResponseWriter, err error) {
	refusal, status := &api.Error{Message: err.Error()}, http.StatusConflict
	if errors.As(err, &refusal) && refusal.Usage {
		status = http.StatusBadRequest
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(refusal)
}
