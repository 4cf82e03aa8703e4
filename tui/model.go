package tui

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/stage"
	"director/internal/text/grid"
	"director/tui/internal/tty"
	"director/tui/internal/ui"
)

// ageInterval is how late an age may be. Nothing else wakes an idle dashboard.
const ageInterval = 15 * time.Second

// model is the whole dashboard. It routes each message to the part that it concerns.
type model struct {
	options Options
	env     environment
	*kit

	runner   *runner
	terminal terminal

	hosts   []*host
	board   board
	outline outline
	// mapOpen puts the map in place of the rail.
	mapOpen bool
	// scroll is the first line in sight, of the rail or the map.
	scroll int
	// revealed is what was last scrolled into sight. The wheel may have moved on since.
	revealed sight

	preview  preview
	stage    stageState
	dialogs  *ui.Stack
	tooltip  tooltip
	status   status
	requests requests
	pointer  pointer
	focus    focus

	screen grid.Grid
}

// focus is where the keys go, if the terminal says.
type focus int

const (
	focusUnknown focus = iota
	focusHere
	focusElsewhere
)

// kit is what every part draws and reads keys with.
type kit struct {
	*appearance
	keys    keymap
	widgets ui.Widgets
}

func newModel(options Options, env environment, runner *runner) (*model, error) {
	appearance, err := newAppearance(options.Config.Dashboard, options.Home.Config, env)
	if err != nil {
		return nil, err
	}
	keys, err := newKeymap(options.Config.Keys, options.Home.ConfigFile())
	if err != nil {
		return nil, err
	}
	m := &model{options: options, env: env, runner: runner, kit: &kit{appearance, keys, ui.Widgets{Theme: &appearance.Theme, Keys: keys.Keys}}, mapOpen: options.View == Map}
	m.outline.Folded, m.status.read = map[groupID]bool{}, map[string]bool{}
	m.dialogs = m.widgets.NewStack()
	m.stage.pane = stage.New(options.Launch)
	if env.handover != nil {
		m.takeOver(*env.handover)
	}
	m.hosts = []*host{m.newHost(m.options.Host)}
	return m, nil
}

// refreshAges only causes a new frame, again and again.
func refreshAges(r *runner) tea.Cmd {
	return r.after(ageInterval, func() tea.Cmd { return refreshAges(r) })
}

func (m *model) init() tea.Cmd {
	return tea.Batch(refreshAges(m.runner), m.readCaptions(), m.watch(m.hosts[0]), m.watchHosts(), m.listen())
}

func (m *model) update(msg tea.Msg) tea.Cmd {
	cmd := m.route(msg)
	m.keepInSight()
	return tea.Batch(cmd, m.followSelection(), m.keepStage())
}

func (m *model) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return m.typed(msg)
	case tea.MouseMsg:
		return m.pointed(ui.ReadMouse(msg))
	case tea.WindowSizeMsg:
		m.screen = grid.New(msg.Width, msg.Height)
		return m.checkStage()
	case tea.FocusMsg:
		m.focus = focusHere
	case tea.BlurMsg:
		m.focus = focusElsewhere
		m.tooltip.leave()
	case tty.BackgroundMsg:
		m.setBackground(msg.Light)
	case snapshotMsg:
		return m.receive(msg)
	case hostsMsg:
		m.receiveHosts(msg)
	case linkErrorMsg:
		msg.host.setLinkError(msg.err, m.env.now())
	case screenMsg:
		m.preview.receive(msg)
	case alertMsg:
		return m.ring(msg)
	case ui.Callback:
		return msg()
	}
	return nil
}

// touch is any key or click: the person has read the message, and takes charge of the selection.
func (m *model) touch() {
	m.status.dismiss()
	m.outline.wanted, m.outline.hadInput = rowID{}, true
}

// typed takes apart the keys that arrived in one read. A paste stays whole, and is never a command.
func (m *model) typed(msg tea.KeyMsg) tea.Cmd {
	if m.stage.takesKeys(m.env.now()) {
		return nil
	}
	m.touch()
	if _, bound := m.keys.find(msg, onRail); msg.Alt && !bound && !m.keys.Is(msg, ui.NewLine) && !ui.EditsWords(msg) {
		// Escape and the key after it came in one read.
		msg.Alt = false
		return tea.Batch(m.press(tea.KeyMsg{Type: tea.KeyEscape}), m.press(msg))
	}
	if msg.Type != tea.KeyRunes || msg.Paste {
		return m.press(msg)
	}
	cmds := make([]tea.Cmd, len(msg.Runes))
	for i, r := range msg.Runes {
		cmds[i] = m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}, Alt: msg.Alt})
	}
	return tea.Batch(cmds...)
}

func (m *model) press(msg tea.KeyMsg) tea.Cmd {
	if m.dialog() != nil {
		return m.dialogs.Press(msg)
	}
	a, found := m.keys.find(msg, onRail)
	if !found {
		return nil
	}
	return m.perform(a)
}

func (m *model) perform(a *action) tea.Cmd {
	if reason := a.whyNot(m); reason != "" {
		m.status.inform(reason)
		return nil
	}
	return a.run(m)
}
