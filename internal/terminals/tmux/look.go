package tmux

import (
	"context"
	"strings"

	"director/internal/system/ttyin"
)

// Look is what a terminal shows and where its keys would go, at one instant.
type Look struct {
	Pane
	// Lines have their colours.
	Lines []string
	// FullScreen means that the program has taken the alternate screen.
	CursorShown, FullScreen bool
	Device                  ttyin.Device
}

// Look reads the terminal. It has all that the program had printed before the call.
func (t *Terminal) Look(ctx context.Context) (Look, error) {
	lines, err := t.server.run(ctx, t.describe(),
		command{"list-panes", "-t", t.target(), "-F", "#{cursor_flag}#{alternate_on}#{pane_tty}"},
		command{"capture-pane", "-p", "-e", "-t", t.target()})
	if err != nil {
		return Look{}, err
	}
	flags, device, _ := strings.Cut(lines[1], "/")
	return Look{
		Pane: parsePane(lines[0]), Lines: lines[2:], Device: ttyin.Device("/" + device),
		CursorShown: strings.HasPrefix(flags, "1"), FullScreen: strings.HasSuffix(flags, "1"),
	}, nil
}
