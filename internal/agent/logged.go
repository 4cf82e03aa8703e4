package agent

import (
	"regexp"
	"slices"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/conversation"
	"director/internal/system/proc"
)

// turnLog follows an agent by the end of its conversation's log.
type turnLog struct {
	logFile
	format *conversation.Format
}

func (l *turnLog) files() []string {
	if l.path == "" {
		return nil
	}
	return []string{l.path}
}

// account says how the latest turn ended, or how it is getting on.
func (l *turnLog) account(id string, seen Seen) Account {
	end := l.read(func(path string) desk.Notes { return endOf(l.format.At(id, path)) })
	if !seen.Idle {
		retrying := end.Trouble != "" && end.TurnEnded.After(seen.TurnBegan)
		return Account{Notes: desk.Notes{Conversation: id, Progressed: lastWritten(l.path)}, Retrying: retrying}
	}
	end.Conversation = id
	return Account{Notes: end, EndDue: l.path != ""}
}

var limitWords = regexp.MustCompile(`(?i)quota|usage.limit|hit (a|your) .{0,20}limit`)

// endOf is the answer or the error that a log ends on. It is empty for one that ends on a prompt or a tool.
// Progressed is the time of its last entry.
func endOf(log conversation.Log) (end desk.Notes) {
	_ = log.Backward(conversation.End, func(r conversation.Record) bool {
		for _, e := range slices.Backward(r.Entries) {
			if e.Kind != conversation.Usage {
				end.Progressed = latest(end.Progressed, e.Time)
			}
			switch {
			case e.Kind == conversation.Prompt || e.Kind == conversation.Tool:
				return false
			case e.Text == "" || e.Kind != conversation.Answer && e.Kind != conversation.Error:
				continue
			case e.Kind == conversation.Error && limitWords.MatchString(e.Text):
				end.Trouble = fleet.TroubleUsageLimit
			case e.Kind == conversation.Error:
				end.Trouble = fleet.TroubleAPIError
			}
			end.Answer, end.TurnEnded = e.Text, e.Time
			return false
		}
		return true
	})
	return end
}

// claim is a file by which a process says that it is in a conversation.
type claim struct {
	path, conversation string
	pid                int
}

// claimsOf picks those of a process, or else of the nearest below it. That is the program itself
// behind its launchers, and no agent that it runs as a tool.
func claimsOf(pid int, all []claim) (own []claim) {
	nearest := -1
	for _, c := range all {
		line := proc.Ancestors(c.pid)
		depth := slices.IndexFunc(line, func(p proc.Process) bool { return p.PID == pid })
		switch {
		// A killed agent leaves its file behind.
		case depth < 0 || lastWritten(c.path).Before(line[0].Started()):
		case nearest < 0 || depth < nearest:
			own, nearest = []claim{c}, depth
		case depth == nearest:
			own = append(own, c)
		}
	}
	return own
}

func conversationsOf(claims []claim) (ids []string) {
	for _, c := range claims {
		ids = append(ids, c.conversation)
	}
	return ids
}
