package typing

import (
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"director/fleet"
	"director/internal/agent/screen"
	"director/internal/system/async"
	"director/internal/terminals/tmux"
	"director/internal/text"
)

// Obstacle is why nothing may be typed into a session now.
type Obstacle string

// The obstacles.
const (
	Ended        Obstacle = "it has ended"
	Starting     Obstacle = "it is still starting"
	inTurn       Obstacle = "it is working"
	dialogOpen   Obstacle = "a dialog is open"
	scrolledBack Obstacle = "somebody has scrolled back in it"
	halfTyped    Obstacle = "something is half typed in it"
	noInputBox   Obstacle = "its input box is not on screen"
	BehindOthers Obstacle = "earlier prompts are waiting"
	NotTakenYet  Obstacle = "it has not taken the text yet"
)

// view is a session's state and screen at one instant.
type view struct {
	*fleet.Session
	pane tmux.Pane
	// hasBox is true for an agent whose profile describes its input box.
	hasBox  bool
	reading screen.Reading
	// typed is the cursor's line, up to the cursor.
	typed string
}

func (t *Typist) view(ctx context.Context) (view, error) {
	pane, lines, err := t.Terminal.Capture(ctx, 0)
	if err != nil {
		return view{}, err
	}
	rules := t.Profile().Screen
	s := view{Session: t.Launch.Session(), pane: pane, hasBox: rules.Input != screen.InputBox{}, reading: rules.Read(lines)}
	if s.Session == nil {
		return s, tmux.ErrGone
	}
	if pane.CursorY < len(lines) {
		s.typed = ansi.Truncate(text.Plain(lines[pane.CursorY])+strings.Repeat(" ", pane.CursorX), pane.CursorX, "")
	}
	return s, nil
}

// unsafe says why a key could do harm, whatever it follows.
func (s view) unsafe() Obstacle {
	switch {
	case !s.Live() || s.Stopping:
		return Ended
	case s.State == fleet.Blocked || s.reading.State == fleet.Blocked:
		return dialogOpen
	case s.pane.Scrolled:
		return scrolledBack
	case s.State == fleet.Starting:
		return Starting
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

func (s view) hasDraft() bool {
	if s.hasBox {
		return s.reading.Draft != ""
	}
	return !barePrompt.MatchString(s.typed) && typedAtPrompt.MatchString(s.typed)
}

// Obstacle says why a prompt may not be begun.
func (t *Typist) Obstacle(ctx context.Context) (Obstacle, error) {
	s, err := t.view(ctx)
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
func (s view) shows(prompt string) bool {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	draft := squeeze(s.reading.Draft)
	return draft != "" && (strings.HasSuffix(squeeze(prompt), draft) || foldedPaste.MatchString(draft))
}

// await reports whether the session came to look as wanted within the time.
func (t *Typist) await(ctx context.Context, limit time.Duration, wanted func(view) bool) bool {
	for begun := time.Now(); time.Since(begun) < limit && ctx.Err() == nil; async.Sleep(ctx, min(20*time.Millisecond+time.Since(begun)/20, RecheckInterval)) {
		if s, err := t.view(ctx); err == nil && wanted(s) {
			return true
		}
	}
	return false
}
