package tui

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/internal/stage"
	"director/internal/text/grid"
	"director/tui/internal/drafts"
	"director/tui/internal/reviews"
	"director/tui/internal/tty"
	"director/tui/internal/ui"
)

// ageInterval is how often the ages on the screen are refreshed.
const ageInterval = 15 * time.Second

// model holds the parts of the dashboard. It gives each message to the part that it concerns, and
// then lays the parts out. No part has a pointer to the model.
type model struct {
	ui.Widgets
	options    Options
	env        environment
	appearance *appearance
	keymap     keymap
	runner     *runner

	hosts   *hostSet
	outline *outline
	view    listView
	preview *preview
	tooltip tooltip
	dialogs *ui.Stack
	status  *status
	notes   *notes
	guard   *keyGuard
	typing  *typing

	requests *requests
	flows    *flows
	stage    *sessionStage
	alerts   *alerts
	absence  *absence

	focus     focus
	lastClick click
	// screen is the cells that draw writes, and areas is how the last layout divided it.
	screen grid.Grid
	areas  areas
}

// focus is whether the dashboard's terminal has the keyboard. Not every terminal reports it.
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
	m := &model{options: options, env: env, runner: runner, appearance: appearance, keymap: keymap}
	m.status, m.outline = &status{}, newOutline()
	m.typing = &typing{store: drafts.New(options.Home.DraftsDir()), dir: options.Home.DraftsDir(), runner: runner, status: m.status, env: env}
	m.Widgets = ui.Widgets{Theme: &appearance.theme, Keys: keymap.keys, Memory: m.typing.store, Edit: m.typing.edit}
	m.dialogs = m.NewStack()
	m.requests = &requests{runner: runner, status: m.status, dialogs: m.dialogs, now: env.now}
	m.guard = &keyGuard{runner: runner, status: m.status, now: env.now}
	m.preview = &preview{Widgets: m.Widgets, runner: runner, requests: m.requests, height: m.previewHeight}
	m.stage = &sessionStage{
		runner: runner, status: m.status, guard: m.guard, now: env.now,
		pane: stage.New(options.Launch), launch: options.Launch, enabled: options.Config.Dashboard.Stage,
	}
	m.alerts = &alerts{runner: runner, client: options.Client, stage: m.stage, settings: options.Config.Notify, env: env}
	m.setMapOpen(options.View == Map)
	if env.handover != nil {
		m.takeOver(*env.handover)
	}
	m.hosts = newHostSet(options.Client, m.options.Host, env.now)
	m.notes = &notes{Widgets: m.Widgets, failures: &failures{}, status: m.status, requests: m.requests, hosts: m.hosts, dialogs: m.dialogs, dismissed: map[string]bool{}}
	m.flows = &flows{
		Widgets: m.Widgets, dialogs: m.dialogs, requests: m.requests, status: m.status, guard: m.guard,
		hosts: m.hosts, outline: m.outline, env: env, home: options.Home, handingOver: map[fleet.SessionID]bool{}, failures: m.notes.failures, sessionSize: m.newSessionSize,
		notebook: &notebook{folder: reviews.Folder(options.Home.ReviewsDir()), status: m.status, open: map[fleet.SessionID]*reviewNotes{}},
		keymap:   keymap, screenWidth: func() int { return m.screen.Width() }, copyText: m.stage.copyText,
	}
	m.absence = &absence{flows: m.flows, stage: m.stage, home: options.Home, after: options.Config.Dashboard.DigestAfter.Duration, since: env.lastSeen}
	m.notes.absence = m.absence
	return m, nil
}

// refreshAges sends a message at every interval. The frame that follows it has the new ages.
func refreshAges(r *runner) tea.Cmd {
	return r.after(ageInterval, func() tea.Cmd { return refreshAges(r) })
}

func (m *model) init() tea.Cmd {
	return tea.Batch(refreshAges(m.runner), m.notes.readCaptions(m.runner.ctx, m.options.Captions), m.hosts.watch(m.runner, m.options.Home), m.alerts.watch())
}

func (m *model) update(msg tea.Msg) tea.Cmd {
	cmd := tea.Batch(m.notePresence(msg), m.route(msg), m.absence.sync(), m.syncStage(), m.syncPreview(), m.syncQueue(), m.typing.sync(msg))
	m.layout()
	if page := m.dialogs.Page(); page != nil {
		return tea.Batch(cmd, page.Sync())
	}
	return cmd
}

// notePresence passes on the messages that show the person to be there.
func (m *model) notePresence(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg, tty.BurstMsg, tea.FocusMsg:
		return m.absence.notePresence()
	case tea.MouseMsg:
		if mouse := ui.ReadMouse(msg); mouse.Click || mouse.Wheel != 0 {
			return m.absence.notePresence()
		}
	}
	return nil
}

// syncQueue keeps a list of landings or prompts up to date while it is in view.
func (m *model) syncQueue() tea.Cmd {
	switch q := m.dialogs.Top().(type) {
	case *queueMenu:
		return q.sync()
	case *promptsMenu:
		return q.sync()
	}
	return nil
}

// syncPreview streams a session's screen while there is a place to show it.
func (m *model) syncPreview() tea.Cmd {
	a, s := m.divideScreen(), m.previewed()
	if !a.hasDetail() {
		return m.preview.sync(nil)
	}
	cmd := m.preview.sync(s)
	m.preview.asks = s != nil && (s.State == fleet.Blocked || s.State == fleet.Waiting && s.Agent != "shell")
	m.preview.replying = m.dialogs.Top() != nil
	m.preview.layout(a.detail.Inset(1, 0).Width())
	return cmd
}

// previewed is the session that is being replied to, or else the selected one. It may be nil.
func (m *model) previewed() *session {
	if d, ok := m.dialogs.Top().(replyDialog); ok && m.hosts.board.byID[d.repliesTo()] != nil {
		return m.hosts.board.byID[d.repliesTo()]
	}
	return m.outline.selectedSession()
}

// syncStage opens the session that was handed over, and gives a stage whose session has ended to its successor.
// It closes one that has nothing to show, or that shows another session than the rail does.
func (m *model) syncStage() tea.Cmd {
	if m.screen.Width() == 0 {
		return nil // How a session opens depends on the size, which is not known yet.
	}
	pending := m.stage.takePending(m.hosts.board)
	if pending != nil {
		return m.openSession(pending)
	}
	m.stage.guardIfGone(m.hosts.board)
	if s := m.hosts.board.byID[m.stage.showing]; s != nil && m.hosts.board.byID[s.Successor] != nil {
		return m.stage.follow(m.hosts.board.byID[s.Successor])
	}
	return tea.Batch(m.stage.closeIfEnded(m.hosts.board), m.stage.closeIfLeft(m.hosts.board, m.previewed()))
}

func (m *model) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return m.handleKeys(msg)
	case tty.BurstMsg:
		return m.handleBurst([]rune(msg))
	case tty.LargePasteMsg:
		m.status.inform("Nothing was pasted, as a paste may be at most 1 MiB.")
	case tea.MouseMsg:
		return m.handleMouse(ui.ReadMouse(msg))
	case tea.WindowSizeMsg:
		m.screen = grid.New(msg.Width, msg.Height)
		return m.stage.checkPane()
	case tea.FocusMsg:
		m.focus = focusHere
	case tea.BlurMsg:
		m.focus = focusElsewhere
		m.tooltip.leave()
		m.stage.noteBlur(m.hosts.board)
	case tty.BackgroundMsg:
		m.appearance.setBackground(msg.Light)
	case snapshotMsg:
		m.hosts.setLocal(msg.snapshot)
		m.outline.setBoard(m.hosts.board)
	case hostsMsg:
		m.hosts.setRemote(msg)
		m.outline.setBoard(m.hosts.board)
	case hostsErrorMsg:
		m.hosts.setRemoteError(msg.err)
	case linkErrorMsg:
		m.hosts.setLocalError(msg.err)
	case suspendedMsg:
		m.hosts.setSuspended(bool(msg))
	case screenMsg:
		m.preview.receive(msg)
	case alertMsg:
		return m.alerts.notify(api.Alert(msg), m.preview.source.id, m.focus == focusHere)
	case ui.Callback:
		return msg()
	}
	return nil
}

// noteInput is called for each key or click. By then, the person has read the status.
func (m *model) noteInput() {
	m.status.clear()
	m.outline.noteInput()
	m.stage.noteInput()
}
