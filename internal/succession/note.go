package succession

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/conversation"
	"director/internal/ledger"
	"director/internal/text"
)

const (
	// turnTimeout is how long a turn under way is waited for, and then the note.
	turnTimeout = 2 * time.Minute
	// heldTimeout is how long something in the terminal, such as a draft, may keep the request out.
	heldTimeout = 3 * time.Second
	// lateAnswer is how long after a turn its answer or its error may still be read.
	lateAnswer = 3 * time.Second

	// A note has at most maxNote bytes, or maxShortNote for an agent that takes no long prompts.
	maxNote      = 24 << 10
	maxShortNote = 6 << 10
	// maxPages bounds how far back a log is read that is nearly all tools' output.
	maxPages = 20
)

const noteRequest = "Director: a new session is about to take over from you, and will know nothing of this conversation. " +
	"Answer with a hand-over note for it, in under 1,000 words: the goal, what you were told to keep to, what is done, what is under way and with whom, " +
	"and what comes next. Use no tools."

const introduction = `Director: you take over from session %d, with its name, team, tasks, mail and folder. %s

<hand-over>
%s
</hand-over>

%s Do nothing yet, and use no tools: say in one line that you are ready. What comes after that is yours to act on.`

// firstPrompt is the successor's, with the best note that can be had.
func (m *Successions) firstPrompt(ctx context.Context, id fleet.SessionID, reader *agent.Profile) (string, error) {
	note, obstacle := m.askForNote(ctx, id)
	state := m.ledger.Record(func(f *fleet.Fleet) { f.WithdrawNoteRequest(id) })
	s, size := state.Sessions[id], maxNote
	if ctx.Err() != nil {
		return "", errStopped
	} else if !leaving(s) {
		return "", fleet.ErrCalledOff
	} else if _, short := reader.Lacks[api.CanTakeLongPrompts]; short {
		size = maxShortNote
	}
	source, more := "This is its note.", fmt.Sprintf("`director session transcript %d --last N` prints more of it, should you need that later.", s.Number)
	if note == "" {
		source = "It wrote no note, as " + obstacle + ". This is the end of its conversation."
		note = m.endOfTranscript(s, size)
	}
	if note == "" {
		source, more = "It wrote no note, as "+obstacle+". This is its screen.", "That is all that is known of its work."
		lines, _ := m.terminals.Screen(ctx, s, 0)
		note = strings.TrimSpace(state.OwedBrief(s) + "\n\n" + text.PlainLines(strings.Join(lines, "\n")))
	}
	return fmt.Sprintf(introduction, s.Number, source, bothEnds(note, size), more), nil
}

func leaving(s *fleet.Session) bool { return s != nil && s.Succession.Leaving }

// askForNote returns the session's own note, or else why there is none.
func (m *Successions) askForNote(ctx context.Context, id fleet.SessionID) (note, obstacle string) {
	prompt, asked := ledger.NewID[fleet.PromptID](), false
	var blocked, held, silent streak
	hopeless := func(s *fleet.Session) bool {
		if !leaving(s) {
			return true
		}
		// The dialog in which its own request was approved may not yet have been seen to close.
		if closing := s.Succession.Own && s.State == fleet.Blocked; blocked.lasted(closing, heldTimeout) || !closing {
			obstacle = s.WhyNoNote()
		}
		return obstacle != ""
	}
	heldUp := func(f *fleet.Fleet) bool {
		reason, stuck := f.WhyQueued(id)
		if held.lasted(stuck, heldTimeout) {
			obstacle = reason
		}
		return obstacle != ""
	}
	if !m.await(ctx, id, turnTimeout, func(f *fleet.Fleet, s *fleet.Session) bool {
		if hopeless(s) {
			return true
		} else if s.AtPrompt() {
			m.ledger.Record(func(f *fleet.Fleet) { asked = f.RequestNote(id, prompt, noteRequest) })
		}
		return asked || heldUp(f)
	}) {
		return "", "its turn did not end in time"
	}
	if asked && !m.await(ctx, id, turnTimeout, func(f *fleet.Fleet, s *fleet.Session) bool {
		over := s != nil && s.AtPrompt() && !f.IsQueued(id, prompt)
		if over && s.AsideOver() && s.Trouble == "" && s.Answer != "" {
			note = s.Answer
		} else if silent.lasted(over, lateAnswer) {
			obstacle = "no answer of its could be read"
		}
		return note != "" || obstacle != "" || hopeless(s) || heldUp(f)
	}) {
		return "", "it did not answer in time"
	}
	return note, obstacle
}

// endOfTranscript is the newest prompts, answers, calls and errors that fit. Tools' output is left out.
func (m *Successions) endOfTranscript(s *fleet.Session, size int) string {
	var lines []string
	req := api.TranscriptRequest{TranscriptRef: api.TranscriptRef{Session: string(s.ID)}, Position: conversation.End, Backward: true}
	for pages, room := 0, size; pages < maxPages && room > 0 && req.Position > 0; pages++ {
		page, err := m.library.Read("", req)
		if err != nil {
			break
		}
		for _, e := range slices.Backward(page.Entries) {
			if !e.Shown() || e.Text == noteRequest {
				continue
			}
			line := fmt.Sprintf("[%s] %s", strings.TrimSpace(string(e.Kind)+" "+e.Tool), bothEnds(e.Text, size/3))
			if room -= len(line) + 1; room < 0 {
				break
			}
			lines = append(lines, line)
		}
		req.Position = page.Start
	}
	slices.Reverse(lines)
	return strings.Join(lines, "\n")
}

// bothEnds cuts the middle out of text that has more than size bytes.
func bothEnds(s string, size int) string {
	const gap = "\n[…]\n"
	if len(s) <= size {
		return s
	}
	kept := (size - len(gap)) / 2
	return strings.ToValidUTF8(s[:kept]+gap+s[len(s)-kept:], "")
}
