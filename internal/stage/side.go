package stage

import (
	"errors"
	"os"
	"strconv"
)

// ToggleSide runs Director with the given arguments in a pane at the left of the current window, or
// closes the one that is there, with its stage.
func ToggleSide(launch Launch, width int, args ...string) error {
	if os.Getenv("TMUX") == "" {
		return errors.New("a side pane needs tmux: run this inside tmux, or run `director rail`")
	}
	window, err := panes()
	if err != nil {
		return err
	}
	for _, side := range window {
		if !side.side {
			continue
		}
		var kills [][]string
		for _, p := range window {
			if p.id == side.id || p.stageOf == side.id {
				kills = append(kills, []string{"kill-pane", "-t", p.id})
			}
		}
		_, err := tmux(kills...)
		return err
	}
	how := []string{"-h", "-b", "-f", "-l", strconv.Itoa(width), "-c", "#{pane_current_path}"}
	_, err = split(append(how, launch.pane(append([]string{launch.Executable}, args...)...)...), sideMark, "1")
	return err
}
