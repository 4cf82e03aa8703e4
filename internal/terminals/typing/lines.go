package typing

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"director/fleet"
	"director/internal/system/async"
	"director/internal/system/ttyin"
	"director/internal/terminals/tmux"
)

// progress is how many bytes of a prompt and its last Enter have been typed, if it goes in line by line.
func (t *Typist) progress(ctx context.Context, p fleet.Prompt) (typed int, byLines bool, err error) {
	count, err := t.Terminal.Show(ctx, buffersOf(p).progress)
	if errors.As(err, new(tmux.Refusal)) {
		return 0, false, nil
	}
	typed, _ = strconv.Atoi(count)
	return min(typed, len(p.Text)+1), true, err
}

func (t *Typist) setProgress(ctx context.Context, p fleet.Prompt, typed int) error {
	return t.Terminal.Load(ctx, buffersOf(p).progress, strconv.Itoa(typed))
}

// typeLines takes one step with a prompt for a program that would act on each line of a paste. A line
// goes in only once the program wants another, so that none answers what the one before has led to.
func (t *Typist) typeLines(ctx context.Context, p fleet.Prompt, typed int) (Obstacle, error) {
	if typed > len(p.Text) {
		t.finish(ctx, p)
		return "", nil
	}
	s, held, err := t.readyAt(ctx, p, typed)
	if held != "" || err != nil {
		return held, err
	}
	mode := s.Device.Mode()
	keys, count := nextKeys(p.Text[typed:], mode)
	if last := typed+count > len(p.Text); last && !t.expectTurn(p) || !t.isQueued(p) {
		return "", nil
	}
	if err := t.Terminal.TypeAndNote(ctx, keys, buffersOf(p).progress, strconv.Itoa(typed+count)); err != nil {
		return "", err
	}
	if taken := t.takeBackUnread(ctx, s, keyTimeout); taken > 0 {
		t.attempt.unread = true
		return notReading, t.setProgress(ctx, p, typed+max(count-taken, 0))
	}
	t.attempt.enters += strings.Count(keys, "\r")
	t.lastLine = strings.TrimSuffix(keys, "\r")
	switch {
	case typed+count > len(p.Text):
		t.finish(ctx, p)
	case mode.ByLines:
		t.await(ctx, pasteDelay, func(now view) bool { return now.Device.Awaited(func() []int { return nil }) })
	default:
		async.Sleep(ctx, pasteDelay)
	}
	return "", nil
}

// readyAt is ready, for a prompt of which some has been typed. Within a line, the draft is that.
func (t *Typist) readyAt(ctx context.Context, p fleet.Prompt, typed int) (view, Obstacle, error) {
	if typed == 0 || p.Text[typed-1] == '\n' {
		return t.ready(ctx, typed > 0)
	}
	s, err := t.viewAsLeft(ctx)
	if err != nil {
		return s, "", err
	}
	if t.attempt.unread && s.Device.Mode().ByLines && !s.Device.Awaited(t.foreground) {
		return s, notReading, nil
	}
	return s, s.unsafe(), nil
}

// nextKeys gives what to type next of the rest of a prompt, and how many bytes of that it covers.
func nextKeys(rest string, mode ttyin.Mode) (keys string, count int) {
	line, _, _ := strings.Cut(rest, "\n")
	switch {
	case mode.ByLines && len(line) >= ttyin.MaxLine:
		return line[:ttyin.MaxLine-1] + string(rune(mode.PassOn)), ttyin.MaxLine - 1
	// A program that reads each key may take an Enter that comes with text for part of a paste.
	case !mode.ByLines && line != "":
		return line, len(line)
	}
	return line + "\r", len(line) + 1
}
