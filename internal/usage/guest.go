package usage

import (
	"os"
	"slices"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/conversation"
	"director/internal/system/proc"
)

// guessPace is how often the conversation of a working guest is looked for, which takes a list of them all.
const guessPace = 5 * time.Second

// programOf is a session's program. For a guest that does not say which conversation it is in, it has a guess.
func (r *reader) programOf(f *fleet.Fleet, s *fleet.Session, m fleet.Meter, search bool) fleet.Program {
	p := s.Program
	if p.Conversation != "" || p.Guest == "" {
		return p
	}
	if p.Earlier = nil; m.Agent == p.Guest {
		p.Conversation = m.Conversation
	}
	if search || time.Since(r.guessed) > guessPace {
		r.guessed = time.Now()
		if id := r.guess(f, s, p.Conversation); id != "" {
			p.Conversation = id
		}
	}
	return p
}

// guess is the newest conversation of the guest's folder that has been written since it started. It
// is empty if that may as well be another agent's.
func (r *reader) guess(f *fleet.Fleet, s *fleet.Session, known string) string {
	agents := r.settings.Agents()
	guest, running := agents.FindRunning(processOf(s))
	archive, found := agents.ArchiveOf(s.Program, os.Environ())
	if !running || !found {
		return ""
	}
	dir, started := guest.Process.Dir(), guest.Process.Started()
	logs, _ := archive.Logs("")
	logs = slices.DeleteFunc(logs, func(log conversation.Log) bool {
		if log.Updated().Before(started) {
			return true
		}
		owner, about := f.InConversation(log.ID()), log.Summary()
		return owner != nil && owner.Live() || leftByAnother(f, log.ID()) || about.Title == "" || about.Dir != dir
	})
	if len(logs) == 0 {
		return ""
	}
	newest := slices.MaxFunc(logs, func(a, b conversation.Log) int { return a.Updated().Compare(b.Updated()) }).ID()
	if newest == known || slices.ContainsFunc(agents.Holders(), func(h *agent.Holder) bool {
		return h.Same(archive) && h.Dir == dir && h.Processes[0].InForeground() && mayRival(f, s, h.Processes[0])
	}) {
		return ""
	}
	return newest
}

func leftByAnother(f *fleet.Fleet, id string) bool {
	for _, s := range f.Sessions {
		if slices.Contains(s.Program.Earlier, id) {
			return true
		}
	}
	return false
}

// mayRival is false for the session's own processes, and for those of a session that will name its conversation.
func mayRival(f *fleet.Fleet, own *fleet.Session, process proc.Process) bool {
	line := proc.Ancestors(process.PID)
	for _, s := range f.Sessions {
		if (s.ID == own.ID || s.Process.Agent) && slices.Contains(line, processOf(s)) {
			return false
		}
	}
	return true
}

func processOf(s *fleet.Session) proc.Process {
	return proc.Process{PID: s.Process.PID, Birth: s.Process.Birth}
}
