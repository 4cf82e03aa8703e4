// Package library finds the agents' conversations on this machine, and knows whose each one is.
// It keeps no index and does nothing until it is asked.
package library

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/conversation"
	"director/internal/ledger"
	"director/internal/settings"
	"director/internal/system/filewatch"
)

// Library is safe for concurrent use.
type Library struct {
	ledger   *ledger.Ledger
	settings *settings.Settings
	files    filewatch.Watcher
}

// New makes a library, which must be closed.
func New(l *ledger.Ledger, s *settings.Settings) *Library { return &Library{ledger: l, settings: s} }

// Close gives back what following has taken from the system.
func (l *Library) Close() { l.files.Close() }

// found is a conversation, and the archive that it is in.
type found struct {
	conversation.Log
	agent.Archive
}

// archives are the caller's and the sessions'.
func (l *Library) archives(env agent.Env) []agent.Archive {
	if len(env) == 0 {
		env = os.Environ()
	}
	return l.settings.Agents().Archives(env, l.ledger.Now().Roster())
}

// all lists the conversations whose ids begin as given, the newest first, and the archives that could not be read.
func all(archives []agent.Archive, start string) (list []found, problems []error) {
	updated := map[conversation.Log]int64{}
	for _, archive := range archives {
		logs, err := archive.Logs(start)
		if err != nil {
			problems = append(problems, err)
		}
		for _, log := range logs {
			list, updated[log] = append(list, found{log, archive}), log.Updated().UnixNano()
		}
	}
	slices.SortStableFunc(list, func(a, b found) int { return cmp.Compare(updated[b.Log], updated[a.Log]) })
	// An agent may keep an older copy of a conversation.
	seen := map[string]bool{}
	return slices.DeleteFunc(list, func(c found) (again bool) {
		again, seen[c.ID()] = seen[c.ID()], true
		return again
	}), problems
}

// find takes an id, or a unique start of one.
func (l *Library) find(env agent.Env, id string) (found, error) {
	list, problems := all(l.archives(env), id)
	switch {
	case id == "":
	case len(list) == 1:
		return list[0], nil
	case len(list) > 1:
		return found{}, fmt.Errorf("%d conversations begin with %q: give more of the id", len(list), id)
	case len(problems) > 0:
		return found{}, problems[0]
	}
	return found{}, fmt.Errorf("there is no conversation %q: see `director conversation list`", id)
}

// archiveOf fails for a program that keeps no log.
func (l *Library) archiveOf(s *fleet.Session) (agent.Archive, error) {
	agents := l.settings.Agents()
	if err := agents.Of(s.Program.ConversationAgent()).Require(api.CanTranscribe); err != nil {
		return agent.Archive{}, &api.Error{NoLog: true, Message: fmt.Sprintf("%v. `director session buffer %d` prints its screen", err, s.Number)}
	}
	archive, _ := agents.ArchiveOf(s.Program, os.Environ())
	return archive, nil
}

// ofSession has no log for an agent that has kept nothing yet.
func (l *Library) ofSession(s *fleet.Session) (c found, err error) {
	if c.Archive, err = l.archiveOf(s); err != nil {
		return c, err
	}
	c.Log, err = c.Archive.Log(s.Program.Conversation)
	// Until its first turn, a fork may have kept nothing of its own.
	if c.Log == nil && err == nil && !s.HadTurn {
		if c.Log, err = c.Archive.Log(s.Program.Inherited); c.Log != nil {
			c.Log = conversation.Until(c.Log, s.Created)
		}
	}
	if c.Log == nil && err == nil && !s.Live() && s.HadTurn && !s.Program.Unused {
		err = fmt.Errorf("the conversation of session %s is not in %s, and its agent may have deleted it. `director session buffer %d` prints its last screen", s, c.Folder, s.Number)
	}
	return c, err
}

func (l *Library) resolve(caller fleet.SessionID, ref api.TranscriptRef) (found, error) {
	if ref.ID != "" {
		return l.find(ref.Env, ref.ID)
	}
	s, err := l.ledger.Now().FindSession(ref.Session, caller)
	if err != nil {
		return found{}, err
	}
	return l.ofSession(s)
}

// ofAgent keeps the archives of one agent, if one is named.
func (l *Library) ofAgent(archives []agent.Archive, name fleet.AgentName) ([]agent.Archive, error) {
	if name == "" {
		return archives, nil
	}
	p, err := l.settings.Agents().Find(name)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(archives, func(a agent.Archive) bool { return a.Profile.Adapter != p.Adapter }), p.Require(api.CanTranscribe)
}

// within reports whether a folder is another, or below it.
func within(dir, top string) bool {
	return strings.HasPrefix(dir+"/", strings.TrimSuffix(top, "/")+"/")
}
