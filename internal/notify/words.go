package notify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
)

const (
	maxTitle = 80
	maxBody  = 200
	// maxPush keeps a push under the 4096 bytes past which ntfy makes an attachment of it.
	maxPush = 4000
)

// Message is one notification. Its text is on one line, and free of control characters.
type Message struct {
	Title, Body string
}

// About words one notification for a whole alert.
func About(alert api.Alert) Message {
	var needs, pauses []Call
	for _, c := range CallsOf(alert) {
		if c.IsPause() {
			pauses = append(pauses, c)
		} else {
			needs = append(needs, c)
		}
	}
	m := aboutPauses(pauses, time.Now())
	if alert.Spent != nil {
		m = aboutBudget(*alert.Spent, alert.Sessions)
	} else if len(needs) > 0 {
		m = Message{title(needs), summary(needs)}
		if len(pauses) > 0 {
			m.Body += " (paused: " + strings.Join(rowNames(pauses), ", ") + ")"
		}
	}
	return Message{text.Clip(text.Line(m.Title), maxTitle), text.Clip(text.Line(m.Body), maxBody)}
}

// AboutPush words a push, with a line for each call. Without quoting, it has only names and kinds of need.
func AboutPush(calls []Call, quoting bool) (heading, body string) {
	if !quoting {
		// A gist quotes a prompt.
		calls = slices.Clone(calls)
		for i := range calls {
			calls[i].Row.Gist, calls[i].Cause.Gist = "", ""
		}
	}
	for i, c := range calls {
		line := c.Cause.Title() + " " + need(c.Cause)
		if c.forWorker() {
			line = c.Row.Title() + "'s Worker " + line
		}
		if words := text.Line(c.words()); quoting && words != "" {
			line += ": " + text.Clip(words, maxBody)
		}
		if line = text.Line(line); len(body)+len(line) > maxPush {
			body += fmt.Sprintf("and %d more", len(calls)-i)
			break
		}
		body += line + "\n"
	}
	return text.Clip(text.Line(title(calls)), 2*maxTitle), strings.TrimSpace(body)
}

func title(calls []Call) string {
	allCrashed := !slices.ContainsFunc(calls, func(c Call) bool { return c.Row.State != fleet.Crashed || waitsOnRun(c.Row) })
	switch names := rowNames(calls); {
	case len(names) == 1 && allCrashed:
		return names[0] + " crashed"
	case len(names) == 1:
		return names[0] + " needs you"
	case allCrashed:
		return fmt.Sprintf("%d sessions crashed", len(names))
	default:
		return fmt.Sprintf("%d sessions need you", len(names))
	}
}

func rowNames(calls []Call) (names []string) {
	for i, c := range calls {
		if i == 0 || c.Row.ID != calls[i-1].Row.ID {
			names = append(names, c.Row.Title())
		}
	}
	return names
}

// summary names the rows if there are several, and otherwise says what the one is wanted for.
func summary(calls []Call) string {
	if names := rowNames(calls); len(names) > 1 {
		return strings.Join(names, ", ")
	}
	var sentences []string
	for _, c := range calls {
		sentence := "It " + need(c.Cause)
		if c.forWorker() {
			sentence = "Its Worker " + c.Cause.Title() + " " + need(c.Cause)
		}
		sentences = append(sentences, sentence)
	}
	c := calls[0]
	switch words := c.words(); {
	case len(calls) > 1:
		return strings.Join(sentences, ". ") + "."
	case !c.forWorker() && wordsSuffice(c.Cause):
		return cmp.Or(words, c.Row.AttentionReason)
	case words == "":
		return sentences[0] + "."
	default:
		return sentences[0] + ": " + words
	}
}

// wordsSuffice reports whether a session's own words say what it needs: a question, an answer or how it ended.
func wordsSuffice(s api.Session) bool {
	return s.State == fleet.Blocked || s.Raised != "" || s.Trouble == "" && !s.Lost && !waitsOnRun(s) && !isOverdue(s)
}

// words is what the session itself has said of the need.
func (c Call) words() string {
	switch s := c.Cause; {
	case s.State == fleet.Blocked:
		return s.Detail
	case s.Raised != "":
		return s.Raised
	case waitsOnRun(s), isOverdue(s):
		return ""
	default:
		return s.Detail
	}
}

// need is a clause to follow a session's name. No word of it is the session's.
func need(s api.Session) string {
	switch {
	case s.BlockedOn == fleet.Permission:
		return "wants a permission"
	case s.BlockedOn == fleet.Auth:
		return "wants a login"
	case s.State == fleet.Blocked:
		return "has a question"
	case s.Raised != "":
		return "asks for help"
	case waitsOnRun(s) && s.RunState == fleet.Approved:
		return "has an approved run for you to land"
	case waitsOnRun(s) && s.RunState == fleet.Undecided:
		return "has a run for you to decide"
	case waitsOnRun(s):
		return "has a run whose review has stalled"
	case s.Lost:
		return "was lost with its terminal, and can be restored"
	case s.State == fleet.Crashed:
		return "crashed"
	case s.Trouble == fleet.TroubleStalled:
		return "has stalled"
	case s.Trouble == fleet.TroubleUsageLimit:
		return "has hit a usage limit"
	case s.Trouble == fleet.TroubleAPIError:
		return "was stopped by an API error"
	case isOverdue(s):
		return "has a prompt or mail that does not go in"
	case s.CutOff:
		return "was cut off in a turn"
	default:
		return "waits for a prompt"
	}
}

func waitsOnRun(s api.Session) bool { return s.RunState.NeedsYou() && s.State != fleet.Working }

// isOverdue has to work it out for a Worker, whose need has moved to the row that stands for it.
func isOverdue(s api.Session) bool {
	if s.Role == fleet.Worker && s.Need == "" {
		return s.Trouble == "" && s.Queued+s.Unread > 0 && !s.WakeLimited
	}
	return s.Trouble == "" && s.Need == fleet.NeedTrouble && s.OnBehalfOf == fleet.ListOf()
}

func aboutPauses(pauses []Call, now time.Time) Message {
	var end time.Time
	for _, c := range pauses {
		if c.Row.ResumesAt.After(end) {
			end = c.Row.ResumesAt.Time
		}
	}
	until := end.Local().Format("15:04")
	if end.Sub(now) > 12*time.Hour {
		until = end.Local().Format("Mon 2 Jan 15:04")
	}
	if !slices.ContainsFunc(pauses, func(c Call) bool { return c.Row.PausedBy != fleet.ByReserve }) {
		return Message{"The reserve pauses Workers until " + until, "It has paused " + strings.Join(rowNames(pauses), ", ") + ". The rest of the allowance is kept for the others."}
	}
	return Message{"A usage limit lasts until " + until, "It has paused " + strings.Join(rowNames(pauses), ", ") + ". The work goes on after the reset."}
}

func aboutBudget(m api.Mission, held []api.Session) Message {
	body := fmt.Sprintf("It has spent %s of %s.", m.Usage.CostUSD.Value, m.BudgetUSD.Value)
	var names []string
	for _, s := range held {
		names = append(names, s.Title())
	}
	if len(names) > 0 {
		body += " Paused until you raise it: " + strings.Join(names, ", ") + "."
	}
	return Message{m.Name + " has spent its budget", body}
}
