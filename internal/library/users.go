package library

import (
	"fmt"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/agent"
	"director/internal/system/proc"
)

// users knows which process has each conversation open.
type users struct {
	fleet *fleet.Fleet
	// conversations are the newest first.
	conversations []found
	// outsiders are the agents that are no session's.
	outsiders []*agent.Holder
	pids      map[string]int
}

func (l *Library) users(conversations []found) users {
	u := users{fleet: l.ledger.Now().Fleet, conversations: conversations, pids: map[string]int{}}
	for _, h := range l.settings.Agents().Holders() {
		for _, id := range h.Open {
			u.pids[id] = h.Processes[0].PID
		}
		if sessionOf(u.fleet, h.Processes[0].PID) == nil {
			u.outsiders = append(u.outsiders, h)
		}
	}
	owners := ownersIn(u.fleet)
	for _, c := range conversations {
		if s := owners.of(c.ID()); s != nil && s.Live() && s == u.fleet.InConversation(c.ID()) {
			u.pids[c.ID()] = s.Process.PID
		}
	}
	// An agent that does not tell is taken to be in the newest conversation that may be its, and in the one that it was given.
	for _, h := range u.outsiders {
		if h.Tells {
			continue
		}
		likely := slices.DeleteFunc(u.likely(h), func(c found) bool { return u.pids[c.ID()] != 0 })
		for i, c := range likely {
			if i == 0 || c.ID() == h.Named {
				u.pids[c.ID()] = h.Processes[0].PID
			}
		}
	}
	return u
}

// sessionOf is the live session whose terminal a process is in, or nil.
func sessionOf(f *fleet.Fleet, pid int) *fleet.Session {
	for _, ancestor := range proc.Ancestors(pid) {
		for _, s := range f.Sessions {
			if s.Live() && s.Process.PID == ancestor.PID && s.Process.Birth == ancestor.Birth {
				return s
			}
		}
	}
	return nil
}

// likely lists the conversations that an outsider is known to be in. Failing that, they are the one
// that it was given, and those of its folder that have been written since it started.
func (u users) likely(h *agent.Holder) (likely []found) {
	started := h.Processes[0].Started()
	for _, c := range u.conversations {
		var may bool
		switch {
		case !c.Same(h.Archive):
		case len(h.Open) > 0:
			may = slices.Contains(h.Open, c.ID()) && c.Summary().Title != ""
		case c.ID() == h.Named:
			may = true
		case c.Updated().After(started):
			s, about := u.fleet.InConversation(c.ID()), c.Summary()
			may = about.Title != "" && about.Dir == h.Dir && (s == nil || !s.Live())
		}
		if may {
			likely = append(likely, c)
		}
	}
	return likely
}

// ofProcess finds the conversation of a running agent, or of the one that a shell or a wrapper runs.
func (l *Library) ofProcess(env agent.Env, pid int) (found, error) {
	if _, err := proc.Find(pid); err != nil {
		return found{}, fmt.Errorf("there is no process %d", pid)
	}
	if s := sessionOf(l.ledger.Now().Fleet, pid); s != nil {
		return l.find(env, s.Program.Conversation)
	}
	u := l.users(nil)
	at := slices.IndexFunc(u.outsiders, func(h *agent.Holder) bool {
		return slices.ContainsFunc(proc.Ancestors(h.Processes[len(h.Processes)-1].PID), func(p proc.Process) bool { return p.PID == pid })
	})
	if at < 0 {
		return found{}, fmt.Errorf("process %d is no agent that Director knows, and runs none", pid)
	}
	h := u.outsiders[at]
	u.conversations, _ = all([]agent.Archive{h.Archive}, "")
	likely := u.likely(h)
	hasRival := slices.ContainsFunc(u.outsiders, func(other *agent.Holder) bool {
		return other != h && other.Same(h.Archive) && other.Dir == h.Dir && other.Processes[0].InForeground()
	})
	var ids []string
	for i, c := range likely {
		if ids = append(ids, c.ID()); i == 0 && (len(h.Open) > 0 || !hasRival) || c.ID() == h.Named {
			return c, nil
		}
	}
	if len(likely) == 0 {
		return found{}, fmt.Errorf("the %s of process %d has kept no conversation yet", h.Profile.Title, pid)
	}
	return found{}, fmt.Errorf("%s runs more than once in %s, and does not say which conversation is whose: it may be %s", h.Profile.Title, h.Dir, strings.Join(ids, " or "))
}
