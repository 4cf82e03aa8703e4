// Package keeper listens to the sessions while no daemon does.
//
// The keeper is one process for the whole fleet, which holds a copy of every tap. While a daemon is
// connected it does nothing. Otherwise it reads the taps, and keeps their reports and bells for the
// next daemon. It outlives upgrades, so its messages must keep their meaning.
package keeper

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"director/fleet"
	"director/internal/agent/osc"
	"director/internal/system/sock"
	"director/internal/terminals/pane"
)

// message, from the daemon, gives a tap to hold, or with no file takes one back. From the keeper it
// returns a tap and what was heard on it, and with no launch says that those were all.
type message struct {
	Launch fleet.LaunchID `json:"launch"`
	Heard  []byte         `json:"heard,omitempty"`
}

func socketIn(runDir string) string { return filepath.Join(runDir, "keeper.sock") }

const (
	firstDaemonTimeout = 30 * time.Second
	maxHeard           = 256
)

type held struct {
	tap     *os.File
	scanner osc.Scanner
	heard   []string
	ended   bool
}

// Run is the keeper. It returns when there is neither a daemon nor anything to hold.
func Run(runDir string) error {
	listener, err := sock.Listen(socketIn(runDir))
	if err != nil {
		return err
	}
	_ = listener.SetDeadline(time.Now().Add(firstDaemonTimeout))
	taps := map[fleet.LaunchID]*held{}
	for {
		var reading sync.WaitGroup
		for _, h := range taps {
			_ = h.tap.SetReadDeadline(time.Time{})
			reading.Go(h.listen)
		}
		daemon, err := listener.Next()
		if err != nil {
			return err
		}
		_ = listener.SetDeadline(time.Time{})
		for _, h := range taps {
			_ = h.tap.SetReadDeadline(time.Now())
		}
		reading.Wait()
		serve(daemon, taps)
		if len(taps) == 0 {
			return nil
		}
	}
}

func (h *held) listen() {
	err := pane.ReadTap(h.tap, func(output []byte) {
		for _, event := range h.scanner.Scan(output) {
			h.remember(event)
		}
	})
	h.ended = !errors.Is(err, os.ErrDeadlineExceeded)
}

// remember keeps output that would cause the event again. Titles it leaves to tmux, and text it
// drops, since only its time would tell anything.
func (h *held) remember(event osc.Event) {
	var output string
	switch event.Kind {
	case osc.Reported:
		output = event.Report.String()
	case osc.Rang:
		output = "\a"
	default:
		return
	}
	if n := len(h.heard); n == 0 || h.heard[n-1] != output {
		h.heard = append(h.heard, output)
	}
	if len(h.heard) > maxHeard {
		h.heard = summary(h.heard)
	}
}

// summary is the last report of each record, in their order.
func summary(heard []string) []string {
	var scanner osc.Scanner
	var kept []string
	seen := map[string]bool{}
	for _, output := range slices.Backward(heard) {
		if event := scanner.Scan([]byte(output))[0]; event.Kind == osc.Reported && !seen[event.Report.ID] &&
			(event.Report.ID == "" || len(kept) < maxHeard/2) {
			seen[event.Report.ID], kept = true, append(kept, output)
		}
	}
	slices.Reverse(kept)
	return kept
}

func serve(daemon *net.UnixConn, taps map[fleet.LaunchID]*held) {
	defer daemon.Close()
	drop := func(launch fleet.LaunchID) {
		if h := taps[launch]; h != nil {
			_ = h.tap.Close()
			delete(taps, launch)
		}
	}
	for launch, h := range taps {
		if h.ended {
			drop(launch)
		} else if sock.Send(daemon, message{launch, []byte(strings.Join(h.heard, "") + h.scanner.Unfinished())}, h.tap) != nil {
			return
		}
	}
	if sock.Send(daemon, message{}, nil) != nil {
		return
	}
	for {
		m, tap, err := sock.Receive[message](daemon)
		if err != nil {
			return
		}
		if drop(m.Launch); tap != nil {
			taps[m.Launch] = &held{tap: tap}
		}
	}
}
