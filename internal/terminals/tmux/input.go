package tmux

import (
	"context"
	"slices"
)

// Buffer names text that tmux holds for one paste. Pasting uses it up in the same instant, so
// whether it is still there tells a later daemon whether the text went in.
type Buffer string

// Load puts text into a buffer.
func (t *Terminal) Load(ctx context.Context, buffer Buffer, text string) error {
	_, err := t.server.call(ctx, command{"load-buffer", "-b", string(buffer), "-"}, text)
	return err
}

// LoadEnter puts the Enter key into a buffer.
func (t *Terminal) LoadEnter(ctx context.Context, buffer Buffer) error {
	_, err := t.server.run(ctx, command{"set-buffer", "-b", string(buffer), "\r"})
	return err
}

// Holds reports whether a buffer has yet to be pasted.
func (t *Terminal) Holds(ctx context.Context, buffer Buffer) (bool, error) {
	names, err := t.server.run(ctx, command{"list-buffers", "-F", "#{buffer_name}"})
	return slices.Contains(names, string(buffer)), err
}

// Show returns what a buffer holds. For one that is not there, the error is a Refusal.
func (t *Terminal) Show(ctx context.Context, buffer Buffer) (string, error) {
	return t.server.call(ctx, command{"show-buffer", "-b", string(buffer)}, "")
}

// Discard drops buffers, if they are there.
func (t *Terminal) Discard(ctx context.Context, buffers ...Buffer) {
	var commands []command
	for _, buffer := range buffers {
		// Asked to delete one that is not there, tmux 3.2 deletes another.
		commands = append(commands, command{"set-buffer", "-b", string(buffer), "none"}, command{"delete-buffer", "-b", string(buffer)})
	}
	_, _ = t.server.run(ctx, commands...)
}

// Paste puts a buffer into a terminal as one paste, bracketed if the program asked for that.
func (t *Terminal) Paste(ctx context.Context, buffer Buffer) error {
	_, err := t.server.run(ctx, command{"paste-buffer", "-d", "-p", "-b", string(buffer), "-t", t.target()})
	return err
}

// Type puts a buffer into a terminal as if its keys were pressed.
func (t *Terminal) Type(ctx context.Context, buffer Buffer) error {
	_, err := t.server.run(ctx, command{"paste-buffer", "-d", "-b", string(buffer), "-t", t.target()})
	return err
}

// TypeAndNote types keys, and in the same instant puts a note of that into a buffer.
func (t *Terminal) TypeAndNote(ctx context.Context, keys string, buffer Buffer, note string) error {
	typed := string(buffer) + "-keys"
	_, err := t.server.call(ctx, arguments([]command{
		{"load-buffer", "-b", typed, "-"}, {"paste-buffer", "-d", "-b", typed, "-t", t.target()}, {"set-buffer", "-b", string(buffer), note},
	}), keys)
	return err
}

func (t *Terminal) leaveCopyMode() command { return command{"copy-mode", "-q", "-t", t.target()} }

// LeaveCopyMode scrolls back to the program's own screen.
func (t *Terminal) LeaveCopyMode(ctx context.Context) error {
	_, err := t.server.run(ctx, t.leaveCopyMode())
	return err
}

// Press sends keys to the program by their tmux names, such as Enter or C-c. It leaves copy mode,
// which would take them for its own.
func (t *Terminal) Press(ctx context.Context, keys ...string) error {
	_, err := t.server.run(ctx, t.leaveCopyMode(), append(command{"send-keys", "-t", t.target(), "--"}, keys...))
	return err
}
