package typing

import (
	"context"
	"strings"
	"time"

	"director/fleet"
)

// Obstacle is why nothing may be typed into a session now. It completes "the prompt is queued, as …".
type Obstacle string

const (
	// notAtPrompt stands for all that the session's state tells.
	notAtPrompt  Obstacle = "it is not at its prompt"
	dialogOpen   Obstacle = "a dialog is open"
	scrolledBack Obstacle = "somebody has scrolled back in it"
	halfTyped    Obstacle = "something is half typed in it"
	noInputBox   Obstacle = "its input box is not on screen"
	inMode       Obstacle = "it is in "

	guestGone    Obstacle = "the agent that it was meant for is not running there"
	asksQuestion Obstacle = "it asks a question"
	runsCommand  Obstacle = "a command is running in it"
	fullScreen   Obstacle = "a full-screen program is open in it"
	notReading   Obstacle = "it is not reading its terminal"

	pasteDropped Obstacle = "it drops the text that is pasted"
	textChanged  Obstacle = "its input box has other text than was pasted"
	enterIgnored Obstacle = "it does not take the text that is in its input box"
)

// Recheck is how soon to look again at an obstacle that can go with nothing printed. It is 0 for the others.
func (o Obstacle) Recheck() time.Duration {
	switch {
	case o == scrolledBack || strings.HasPrefix(string(o), string(inMode)):
		return 500 * time.Millisecond
	case o == notReading:
		return time.Second
	}
	return 0
}

// Reason is what to record of the obstacle: nothing, if the session's state tells it.
func (o Obstacle) Reason() string {
	if o == notAtPrompt {
		return ""
	}
	return string(o)
}

// unsafe says why a key could do harm, whatever it follows.
func (s view) unsafe() Obstacle {
	switch {
	case !s.Live() || s.Stopping || s.Dead || s.State == fleet.Blocked:
		return notAtPrompt
	case s.reading.State == fleet.Blocked:
		return dialogOpen
	case s.Scrolled:
		return scrolledBack
	case s.State == fleet.Starting:
		return notAtPrompt
	case s.reading.Mode != "":
		return inMode + Obstacle(s.reading.Mode)
	case s.hasBox && !s.reading.Input:
		return noInputBox
	}
	return ""
}

// Obstacle says why a prompt may not be begun.
func (t *Typist) Obstacle(ctx context.Context) (Obstacle, error) {
	t.prompting.Lock()
	defer t.prompting.Unlock()
	_, held, err := t.ready(ctx, false)
	return held, err
}

// ready looks at the session, and says why no text may be typed. Between the lines of one prompt,
// mere printing is no turn.
func (t *Typist) ready(ctx context.Context, midPrompt bool) (view, Obstacle, error) {
	s, held, err := t.looksReady(ctx, midPrompt)
	if held != "" || err != nil || s.hasBox {
		return s, held, err
	}
	// It is waiting to read now, but may have asked something since the screen was read.
	return t.looksReady(ctx, midPrompt)
}

func (t *Typist) looksReady(ctx context.Context, midPrompt bool) (view, Obstacle, error) {
	s, err := t.viewAsLeft(ctx)
	switch {
	case err != nil:
		return s, "", err
	case s.unsafe() != "":
		return s, s.unsafe(), nil
	case s.reading.State == fleet.Working || !s.AtPrompt() && (!midPrompt || s.State == fleet.Working && s.saysItsState()):
		return s, notAtPrompt, nil
	case !s.hasBox:
		return s, t.lineObstacle(s), nil
	case s.reading.Draft != "":
		return s, halfTyped, nil
	}
	return s, "", nil
}

// viewAsLeft first undoes what a viewer who has gone has left behind: scrolling, and a mode in an empty box.
// Vim's normal mode is where a box rests, so that is ended for a viewer who stays too.
func (t *Typist) viewAsLeft(ctx context.Context) (view, error) {
	s, err := t.view(ctx)
	if err != nil || s.Viewers > 0 && (s.Scrolled || s.reading.Mode != "") {
		return s, err
	}
	switch {
	case s.Scrolled:
		err = t.Terminal.LeaveCopyMode(ctx)
	case s.reading.Leave != "" && s.reading.Draft == "" && s.AtPrompt():
		err = t.Terminal.Press(ctx, s.reading.Leave)
		t.await(ctx, keyTimeout, func(now view) bool { return now.reading.Leave != s.reading.Leave })
	default:
		return s, nil
	}
	if err != nil {
		return s, err
	}
	return t.view(ctx)
}
