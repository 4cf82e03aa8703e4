package stage

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	// minSplit is the narrowest pane that holds both a rail and a session.
	minSplit = 80
	// minShared is the narrowest pane of the person's that is shared sideways, and not downwards.
	minShared = 130
)

// Why a session cannot be shown on the stage.
var (
	ErrNoTmux = errors.New("the dashboard is not in a tmux pane")
	ErrNoRoom = errors.New("the window is too narrow for a stage")
)

// keep is the stage's program. The key that leaves a session ends its client, so this hands the
// focus back to the rail and attaches again, until that fails. It leaves time to read why.
const keep = `while "$@" || { sleep 4; false; }; do tmux if-shell -F -t "$TMUX_PANE" '#{pane_active}' "select-pane -t $0" || break; done`

// Stage is the pane beside a dashboard in which sessions are shown. It is safe for concurrent use.
type Stage struct {
	launch Launch
	rail   string

	mu   sync.Mutex
	pane string
	// sideWidth is a side pane's width, to which it returns when the stage closes.
	sideWidth int
}

// New returns the stage of the pane that this process runs in. It opens nothing yet.
func New(launch Launch) *Stage {
	s := &Stage{launch: launch}
	if os.Getenv("TMUX") != "" {
		s.rail = os.Getenv("TMUX_PANE")
	}
	return s
}

// window returns the rail's pane and the others beside it.
func (s *Stage) window() (rail pane, others []pane, err error) {
	if s.rail == "" {
		return rail, nil, ErrNoTmux
	}
	others, _ = panes("-t", s.rail)
	i := slices.IndexFunc(others, func(p pane) bool { return p.id == s.rail && isOurTerminal(p.tty) })
	if i < 0 {
		return rail, nil, ErrNoTmux
	}
	rail = others[i]
	return rail, slices.Delete(others, i, i+1), nil
}

// isOurTerminal tells a pane from a terminal that only inherited its variables, such as an editor's.
func isOurTerminal(tty string) bool {
	theirs, err := os.Stat(tty)
	if err != nil {
		return false
	}
	ours, err := os.Stdin.Stat()
	return err == nil && os.SameFile(ours, theirs)
}

// Show runs Director with the given arguments on the stage, and moves the focus there. If the
// rail's own pane must be split, railWidth says how many of its columns the rail keeps.
func (s *Stage) Show(args []string, railWidth func(paneWidth int) int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	rail, others, err := s.window()
	if err != nil {
		return err
	}
	program := s.program(args)
	if i := slices.IndexFunc(others, func(p pane) bool { return p.stageOf == s.rail }); i >= 0 {
		s.pane = others[i].id
		_, err = tmux(append([]string{"respawn-pane", "-k", "-t", s.pane}, program...), []string{"select-pane", "-t", s.pane})
		return err
	}
	how := placeStage(rail, others, railWidth(rail.width))
	if how == nil {
		return ErrNoRoom
	}
	s.sideWidth = 0
	if rail.width < minSplit {
		s.sideWidth = rail.width
	}
	s.pane, err = split(append(how, program...), stageMark, s.rail)
	return err
}

// Replace is Show for a stage that is open. It does not move the focus.
func (s *Stage) Replace(args []string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pane == "" {
		return errors.New("there is no stage")
	}
	_, err := tmux(append([]string{"respawn-pane", "-k", "-t", s.pane}, s.program(args)...))
	return err
}

func (s *Stage) program(args []string) []string {
	return s.launch.pane(slices.Concat([]string{"/bin/sh", "-c", keep, s.rail, s.launch.Executable}, args)...)
}

// placeStage returns how to split the window, or nil if it has no room.
func placeStage(rail pane, others []pane, railWidth int) []string {
	if rail.width >= minSplit {
		return []string{"-h", "-t", rail.id, "-l", strconv.Itoa(rail.width - railWidth - 1)}
	}
	var neighbour pane
	for _, p := range others {
		if p.touches(rail) && p.width*p.height > neighbour.width*neighbour.height {
			neighbour = p
		}
	}
	switch {
	case neighbour.width <= rail.width:
		return nil
	case neighbour.width < minShared:
		return []string{"-v", "-b", "-t", neighbour.id, "-l", "70%"}
	case neighbour.left > rail.left:
		return []string{"-h", "-b", "-t", neighbour.id, "-l", "62%"}
	default:
		return []string{"-h", "-t", neighbour.id, "-l", "62%"}
	}
}

// Focus moves the focus to the stage, and leaves what it shows alone.
func (s *Stage) Focus() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := tmux([]string{"select-pane", "-t", s.pane})
	return err
}

// Open reports whether the stage is still there. The person may have closed it, or its session ended.
func (s *Stage) Open() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pane == "" {
		return false
	}
	_, others, _ := s.window()
	if !slices.ContainsFunc(others, func(p pane) bool { return p.id == s.pane }) {
		s.close()
	}
	return s.pane != ""
}

// Close closes the stage, if it is open. Its session goes on.
func (s *Stage) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.close()
}

// CloseUnlessFocused is Close for a stage that the person is not in. It reports whether the stage is gone.
func (s *Stage) CloseUnlessFocused() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pane == "" {
		return true
	}
	// One command asks and closes, so that the focus cannot move in between.
	if out, _ := tmux([]string{"if-shell", "-F", "-t", s.pane, "#{pane_active}", "display-message -p focused", "kill-pane -t " + s.pane}); out == "focused" {
		return false
	}
	s.forget()
	return true
}

// close ignores errors, which mean that a pane is gone already.
func (s *Stage) close() {
	if s.pane == "" {
		return
	}
	_, _ = tmux([]string{"kill-pane", "-t", s.pane})
	s.forget()
}

// forget gives a side pane its width back, once the stage is gone.
func (s *Stage) forget() {
	if s.sideWidth > 0 {
		_, _ = tmux([]string{"resize-pane", "-t", s.rail, "-x", strconv.Itoa(s.sideWidth)})
	}
	s.pane = ""
}

// Viewer is a terminal that is attached to the dashboard's tmux session.
type Viewer struct {
	// TTY is empty for a terminal that drives tmux in control mode, and so reads the panes itself.
	TTY, Term string
	// PID is that of the tmux client, which has the terminal's environment.
	PID int
	// Looking means that it shows the dashboard's window.
	Looking bool
}

// Viewers lists the terminals in which the person may be. It fails with ErrNoTmux outside tmux.
func (s *Stage) Viewers() ([]Viewer, error) {
	if _, _, err := s.window(); err != nil {
		return nil, err
	}
	out, err := tmux([]string{"list-clients", "-t", s.rail, "-F", "#{?client_control_mode,,#{client_tty}},#{client_termname},#{client_pid},#{P:#{pane_id} }."})
	var viewers []Viewer
	for line := range strings.SplitSeq(out, "\n") {
		if f := strings.Split(line, ","); len(f) == 4 {
			pid, _ := strconv.Atoi(f[2])
			viewers = append(viewers, Viewer{f[0], f[1], pid, slices.Contains(strings.Fields(f[3]), s.rail)})
		}
	}
	return viewers, err
}
