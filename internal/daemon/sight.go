package daemon

import (
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"director/fleet"
	"director/internal/agent"
	"director/internal/agent/screen"
	"director/internal/system/async"
	"director/internal/terminals/tmux"
	"director/internal/text"
)

// obstacle is why nothing may be typed into a session now.
type obstacle string

const (
	hasEnded     obstacle = "it has ended"
	starting     obstacle = "it is still starting"
	inTurn       obstacle = "it is working"
	dialogOpen   obstacle = "a dialog is open"
	scrolledBack obstacle = "somebody has scrolled back in it"
	halfTyped    obstacle = "something is half typed in it"
	noInputBox   obstacle = "its input box is not on screen"
	behindOthers obstacle = "earlier prompts are waiting"
	inHand       obstacle = "it has not taken the text yet"
)

// sight is a session's state and screen at one instant.
type sight struct {
	*fleet.Session
	pane tmux.Pane
	// hasBox is true for an agent whose profile describes its input box.
	hasBox  bool
	reading screen.Reading
	// typed is the cursor's line, up to the cursor.
	typed string
}

func (t *tracker) profile() *agent.Profile {
	return t.daemon.settings.Agents().Of(t.agent)
}

func (t *tracker) sight(ctx context.Context) (sight, error) {
	pane, lines, err := t.daemon.tmux.Capture(ctx, t.launch, 0)
	if err != nil {
		return sight{}, err
	}
	rules := t.profile().Screen
	s := sight{Session: t.daemon.ledger.Now().Sessions[t.session], pane: pane, hasBox: rules.Input != screen.InputBox{}, reading: rules.Read(lines)}
	if s.Session == nil || s.Process.Launch != t.launch {
		return s, tmux.ErrGone
	}
	if pane.CursorY < len(lines) {
		s.typed = ansi.Truncate(text.Plain(lines[pane.CursorY])+strings.Repeat(" ", pane.CursorX), pane.CursorX, "")
	}
	return s, nil
}

// unsafe says why a key could do harm, whatever it follows.
func (s sight) unsafe() obstacle {
	switch {
	case !s.Live() || s.Stopping:
		return hasEnded
	case s.State == fleet.Blocked || s.reading.State == fleet.Blocked:
		return dialogOpen
	case s.pane.Scrolled:
		return scrolledBack
	case s.State == fleet.Starting:
		return starting
	case s.hasBox && !s.reading.Input:
		return noInputBox
	}
	return ""
}

// A program with no profile shows a draft only by what is left of its cursor.
var (
	barePrompt    = regexp.MustCompile(`(^|[$#%>❯›»➜λ:?\])])\s*$`)
	typedAtPrompt = regexp.MustCompile(`\S$|[$#%>❯›] +\S`)
)

func (s sight) hasDraft() bool {
	if s.hasBox {
		return s.reading.Draft != ""
	}
	return !barePrompt.MatchString(s.typed) && typedAtPrompt.MatchString(s.typed)
}

// obstacle says why a prompt may not be begun.
func (t *tracker) obstacle(ctx context.Context) (obstacle, error) {
	s, err := t.sight(ctx)
	switch {
	case err != nil:
		return "its terminal cannot be read", err
	case s.unsafe() != "":
		return s.unsafe(), nil
	case !s.AtPrompt() || s.reading.State == fleet.Working:
		return inTurn, nil
	case s.hasDraft():
		return halfTyped, nil
	}
	return "", nil
}

// foldedPaste is what agents show in place of a long paste, or of a picture's path.
var foldedPaste = regexp.MustCompile(`^\[(Pasted|Image)[^\]]*\]$`)

// shows reports whether the input box holds the prompt, or as much of it as fits, and nothing else.
func (s sight) shows(prompt string) bool {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	draft := squeeze(s.reading.Draft)
	return draft != "" && (strings.HasSuffix(squeeze(prompt), draft) || foldedPaste.MatchString(draft))
}

// awaitSight reports whether the session came to look as wanted within the time.
func (t *tracker) awaitSight(ctx context.Context, limit time.Duration, wanted func(sight) bool) bool {
	for begun := time.Now(); time.Since(begun) < limit && ctx.Err() == nil; async.Sleep(ctx, min(20*time.Millisecond+time.Since(begun)/20, lookAgain)) {
		if s, err := t.sight(ctx); err == nil && wanted(s) {
			return true
		}
	}
	return false
}
