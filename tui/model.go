package tui

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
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
	ui.Widgets
	appearance *appearance
	keymap     keymap

	runner *runner

	hosts   *hostSet
	outline *outline
	// mapOpen puts the map in place of the rail.
	mapOpen bool
	// scroll is the first line in sight, of the rail or the map.
	scroll int
	// revealed is what was last scrolled into sight. The wheel may have moved on since.
	revealed sight

	preview  *preview
	stage    *sessionStage
	alerts   *alerts
	dialogs  *ui.Stack
	flows    *flows
	tooltip  tooltip
	status   *status
	notes    *notes
	requests *requests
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

func newModel(options Options, env environment, runner *runner) (*model, error) {
	appearance, err := newAppearance(options.Config.Dashboard, options.Home.Config, env)
	if err != nil {
		return nil, err
	}
	keymap, err := newKeymap(options.Config.Keys, options.Home.ConfigFile())
	if err != nil {
		return nil, err
	}
	m := &model{options: options, env: env, runner: runner, appearance: appearance, keymap: keymap, mapOpen: options.View == Map}
	m.Widgets = ui.Widgets{Theme: &appearance.theme, Keys: keymap.keys}
	m.dialogs, m.status, m.outline = m.NewStack(), &status{}, newOutline()
	m.requests = &requests{runner: runner, status: m.status, dialogs: m.dialogs, now: env.now}
	m.preview = &preview{runner: runner, requests: m.requests, height: m.previewHeight}
	m.stage = &sessionStage{
		runner: runner, status: m.status, now: env.now,
		pane: stage.New(options.Launch), launch: options.Launch, enabled: options.Config.Dashboard.Stage,
	}
	m.alerts = &alerts{runner: runner, client: options.Client, stage: m.stage, settings: options.Config.Notify, term: env.getenv("TERM")}
	if env.handover != nil {
		m.takeOver(*env.handover)
	}
	m.hosts = newHostSet(options.Client, m.options.Host, env.now)
	m.notes = &notes{Widgets: m.Widgets, status: m.status, requests: m.requests, hosts: m.hosts, dialogs: m.dialogs, dismissed: map[string]bool{}}
	m.flows = &flows{
		Widgets: m.Widgets, dialogs: m.dialogs, requests: m.requests, status: m.status,
		hosts: m.hosts, outline: m.outline, env: env, sessionSize: m.newSessionSize,
	}
	return m, nil
}

// refreshAges only causes a new frame, again and again.
func refreshAges(r *runner) tea.Cmd {
	return r.after(ageInterval, func() tea.Cmd { return refreshAges(r) })
}

func (m *model) init() tea.Cmd {
	return tea.Batch(refreshAges(m.runner), m.notes.readCaptions(m.runner.ctx, m.options.Captions), m.hosts.watch(m.runner), m.alerts.watch())
}

func (m *model) update(msg tea.Msg) tea.Cmd {
	cmd := m.route(msg)
	m.keepInSight()
	return tea.Batch(cmd, m.preview.sync(m.previewedSession()), m.stage.sync(m.hosts.board, m.screen.Width()))
}

func (m *model) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return m.typed(msg)
	case tea.MouseMsg:
		return m.pointed(ui.ReadMouse(msg))
	case tea.WindowSizeMsg:
		m.screen = grid.New(msg.Width, msg.Height)
		return m.stage.checkPane()
	case tea.FocusMsg:
		m.focus = focusHere
	case tea.BlurMsg:
		m.focus = focusElsewhere
		m.tooltip.leave()
	case tty.BackgroundMsg:
		m.appearance.setBackground(msg.Light)
	case snapshotMsg:
		return m.receiveSnapshot(msg.snapshot)
	case hostsMsg:
		m.hosts.setRemote(msg)
		m.outline.setBoard(m.hosts.board)
	case hostsErrorMsg:
		m.hosts.setRemoteError(msg.err)
	case linkErrorMsg:
		m.hosts.setLocalError(msg.err)
	case screenMsg:
		m.preview.receive(msg)
	case alertMsg:
		return m.alerts.notify(api.Alert(msg), m.preview.source.id, m.focus == focusHere)
	case ui.Callback:
		return msg()
	}
	return nil
}

func (m *model) receiveSnapshot(snapshot api.Snapshot) tea.Cmd {
	first := !m.hosts.primary().loaded
	m.hosts.setLocal(snapshot)
	m.outline.setBoard(m.hosts.board)
	// Once the person types, a dialog would take keys that were meant for the rail.
	if first && len(m.hosts.board.lost) > 0 && !m.outline.hadInput && !m.stage.framed {
		return m.flows.offerRestore()
	}
	return nil
}

// touch is any key or click: the person has read the message, and takes charge of the selection.
func (m *model) touch() {
	m.status.clear()
	m.outline.noteInput()
}

// typed takes apart the keys that arrived in one read. A paste stays whole, and is never a command.
func (m *model) typed(msg tea.KeyMsg) tea.Cmd {
	if m.stage.ignoresKeys() {
		return nil
	}
	m.touch()
	if _, bound := m.keymap.find(msg, onRail); msg.Alt && !bound && !m.Keys.Is(msg, ui.NewLine) && !ui.EditsWords(msg) {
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
	if m.dialogs.Top() != nil {
		return m.dialogs.Press(msg)
	}
	a, found := m.keymap.find(msg, onRail)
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
