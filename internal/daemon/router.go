package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/settings"
	"director/internal/system/build"
)

// maxRequest fits the largest prompt with every byte escaped, and an environment.
const maxRequest = 16 << 20

// call is a request's context, and who makes it.
type call struct {
	context.Context
	// caller is empty for a person. On a route that is open to other hosts, it is for a stranger too.
	caller  fleet.SessionID
	request *http.Request
}

// router checks who may call a route, and hands the request to its handler or to another host.
type router struct {
	local    *http.ServeMux
	hosts    http.Handler
	ledger   *ledger.Ledger
	settings *settings.Settings
	// refresh comes before each handler.
	refresh func()
	// stopping ends the streams.
	stopping context.Context
}

func (rt *router) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host, _ := api.HostOf(r)
	state := rt.ledger.Now()
	rules, caller := api.Path(r.URL.Path).Rules(), state.Sessions[fleet.SessionID(r.Header.Get(api.CallerHeader))]
	switch {
	case build.Parse(r.Header.Get(api.BuildHeader)).Newer(build.Current()):
		w.WriteHeader(http.StatusUpgradeRequired)
	case caller == nil && !rules.Allow(api.OtherHosts) && isStranger(state.Fleet, r):
		refuse(w, fmt.Errorf("%s, and this runs in a session that the fleet does not know: use the dashboard, or another terminal", rules.PersonOnly()))
	case caller != nil && host != "" && !rules.Allow(api.OtherHosts):
		refuse(w, fmt.Errorf("on another host, %s: ask them", rules.PersonOnly()))
	case host != "":
		rt.hosts.ServeHTTP(w, r)
	case caller != nil && !rules.Allow(api.Sessions):
		refuse(w, fmt.Errorf("%s, and this runs in session %s: use the dashboard, or another terminal", rules.PersonOnly(), caller))
	case caller != nil:
		rt.local.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, caller.ID)))
	default:
		rt.local.ServeHTTP(w, r)
	}
}

// answer serves a route.
func answer[Request, Answer any](rt *router, route api.Route[Request, Answer], handle func(call, Request) (Answer, error)) {
	accept(rt, route.Path, func(c call, request Request, w http.ResponseWriter) error {
		result, err := handle(c, request)
		if err == nil {
			_ = json.NewEncoder(w).Encode(result)
		}
		return err
	})
}

// stream serves a stream, until its client leaves or the daemon stops.
func stream[Request, Item any](rt *router, route api.Stream[Request, Item], handle func(call, Request, func(Item) error) error) {
	accept(rt, route.Path, func(c call, request Request, w http.ResponseWriter) error {
		ctx, cancel := context.WithCancel(c.Context)
		defer cancel()
		control := http.NewResponseController(w)
		defer context.AfterFunc(rt.stopping, func() {
			cancel()
			_ = control.SetWriteDeadline(time.Now())
		})()
		begun := false
		err := handle(call{ctx, c.caller, c.request}, request, func(item Item) error {
			begun = true
			return errors.Join(json.NewEncoder(w).Encode(item), control.Flush())
		})
		if begun {
			return nil
		}
		return err
	})
}

func accept[Request any](rt *router, path api.Path, handle func(call, Request, http.ResponseWriter) error) {
	rt.local.HandleFunc("POST "+string(path), func(w http.ResponseWriter, r *http.Request) {
		defer refusePanic(w)
		w.Header().Set("Content-Type", "application/json")
		var request Request
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&request); err != nil {
			refuse(w, api.Usage(fmt.Errorf("the request cannot be read: %w", err)))
			return
		}
		rt.refresh()
		if carrier, ok := any(&request).(api.WithEnv); ok {
			*carrier.CallersEnv() = rt.settings.Agents().WithoutShellSettings(*carrier.CallersEnv(), peerOf(r))
		}
		caller, _ := r.Context().Value(callerKey{}).(fleet.SessionID)
		if err := handle(call{r.Context(), caller, r}, request, w); err != nil {
			refuse(w, err)
		}
	})
}

// refusePanic keeps the daemon alive for a request that came by letterbox, which net/http does not guard.
func refusePanic(w http.ResponseWriter) {
	if cause := recover(); cause != nil {
		slog.Error("a request panicked", "cause", cause, "stack", string(debug.Stack()))
		refuse(w, fmt.Errorf("a fault in Director cut the request short (%v): its log has the details", cause))
	}
}

func refuse(w http.ResponseWriter, err error) {
	refusal, status := &api.Error{Message: err.Error()}, http.StatusConflict
	if errors.As(err, &refusal) && refusal.Usage {
		status = http.StatusBadRequest
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(refusal)
}
