//go:build soak && linux

package soak

import (
	"time"
)

type holding struct {
	descriptors int
	megabytes   float64
}

type usage map[string]holding

// usage is the least of a few looks, since a connection or a terminal may just be closing.
func (s *soak) usage() usage {
	status, u := s.Daemon(), usage{}
	for name, pid := range map[string]int{"daemon": int(status.PID), "tmux": int(s.Session("boss0").TmuxPID), "keeper": s.KeeperPID(), "dashboard": s.dashboard.PID()} {
		least := s.Descriptors(pid)
		for range 5 {
			time.Sleep(50 * time.Millisecond)
			least = min(least, s.Descriptors(pid))
		}
		u[name] = holding{least, s.Megabytes("Anonymous", pid)}
	}
	return u
}

// The slack is for a dashboard's reconnecting, and for a heap between two collections.
const (
	descriptorSlack = 4
	megabyteSlack   = 5
)

func (s *soak) checkFlat(when string, young, old usage, names ...string) {
	for _, name := range names {
		was, is := young[name], old[name]
		s.T.Logf("%s, %s: %d to %d descriptors, %.1f to %.1f MB", name, when, was.descriptors, is.descriptors, was.megabytes, is.megabytes)
		if is.descriptors > was.descriptors+descriptorSlack || is.megabytes > was.megabytes+megabyteSlack {
			s.T.Errorf("%s grew", name)
		}
	}
}
