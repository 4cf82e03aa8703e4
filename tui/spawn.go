package tui

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

// spawnForm is the form for a new session, or for the first session of a workflow.
type spawnForm struct {
	m    *model
	host *host

	name                             *ui.LineInput
	folder                           *ui.FolderInput
	agent, role, mission, supervisor *ui.Selector
	prompt                           *ui.TextInput
	// hosts is nil where there is only one, and workflow in the form for a plain session.
	hosts, workflow, reviewer *ui.Selector
	workflows                 []api.Workflow

	worktree     *ui.Selector
	branch, base *ui.LineInput
}

// openSpawnForm starts from the Supervisor's folder and mission, if there is one.
func (m *model) openSpawnForm(supervisor *session, workflow bool) tea.Cmd {
	choose := func(title string, options ...ui.Option) *ui.Selector {
		return m.NewSelector(m.dialogs, title, options...)
	}
	f := &spawnForm{
		m: m, host: m.hosts.primary(),
		name:   m.NewLineInput("", "optional"),
		folder: m.NewFolderInput(m.env.expand),
		agent:  choose("Agent"), mission: choose("Mission"), supervisor: choose("Supervisor"),
		role:   choose("Role", ui.Option{Label: none, Remark: "follows the wiring"}),
		prompt: m.NewTextInput("", "optional"),

		reviewer: choose("Reviewer"),
		worktree: choose("Worktree", ui.Option{Label: "no", Remark: "it works in the folder"}, ui.Option{Value: "yes", Label: "yes", Remark: "a checkout and a branch of its own"}),
		branch:   m.NewLineInput("", "named after the session"), base: m.NewLineInput("", "the current branch"),
	}
	for _, role := range declarableRoles {
		f.role.Options = append(f.role.Options, ui.Option{Value: string(role), Label: role.Title()})
	}
	f.supervisor.OnChange = f.inherit

	title, selected := "New session", m.outline.selected()
	if workflow {
		title, f.workflow, f.prompt = "Run a workflow", choose("Workflow"), m.NewTextInput("", "what is to be done")
	}
	onHeading := selected.group != nil && selected.session == nil && selected.group.mission != nil
	if supervisor != nil {
		title, f.host = title+" under "+supervisor.Name, supervisor.host
	} else if onHeading {
		f.host = selected.group.mission.host
	}
	cmd := f.useHost()
	if supervisor != nil {
		f.supervisor.Value = string(supervisor.ID)
		f.folder.SetValue(f.shown(supervisor.Dir))
		f.inherit()
	} else if onHeading && selected.group.mission.State == fleet.Active {
		f.mission.Value = string(selected.group.mission.ID)
	}

	if len(m.hosts.all) > 1 {
		f.hosts = f.hostSelector(choose("Host"))
	}
	m.push(m.NewForm(title, "start", f.fields, f.submit))
	return cmd
}

func (f *spawnForm) fields() []ui.Field {
	var fields []ui.Field
	add := func(when bool, label string, c ui.Control) {
		if when {
			fields = append(fields, ui.Field{Label: label, Control: c})
		}
	}
	plain, chosen := f.workflow == nil, f.chosenWorkflow()
	isolated := f.worktree.Value != "" || chosen.Worktree
	add(!plain, "Workflow", f.workflow)
	add(true, "Name", f.name)
	add(f.hosts != nil, "Host", f.hosts)
	add(true, "Folder", f.folder)
	add(true, "Agent", f.agent)
	add(chosen.Rounds > 0, "Reviewer", f.reviewer)
	add(plain, "Role", f.role)
	add(!chosen.NewMission, "Mission", f.mission)
	add(plain, "Supervisor", f.supervisor)
	add(!chosen.Worktree, "Worktree", f.worktree)
	add(isolated, "Branch", f.branch)
	add(isolated, "Base", f.base)
	add(true, "Prompt", f.prompt)
	return fields
}

func (f *spawnForm) hostSelector(s *ui.Selector) *ui.Selector {
	hosts := f.m.hosts.all
	for _, h := range hosts {
		o := ui.Option{Value: h.Name, Label: cmp.Or(h.Name, "this machine")}
		if h.linkErr != nil {
			o.Remark = "out of reach"
		}
		s.Options = append(s.Options, o)
	}
	s.Value = f.host.Name
	s.OnChange = func() tea.Cmd {
		f.host = hosts[s.Index()]
		return f.useHost()
	}
	return s
}

func (f *spawnForm) shown(dir string) string { return f.host.displayPath(dir, f.m.env) }

// useHost offers what there is on the form's host.
func (f *spawnForm) useHost() tea.Cmd {
	m, h := f.m, f.host
	f.agent.Options, f.agent.Value = []ui.Option{{Label: "default"}}, ""
	f.mission.Options, f.mission.Value = []ui.Option{{Label: none}}, ""
	f.supervisor.Options, f.supervisor.Value = []ui.Option{{Label: none, Remark: "it answers to you"}}, ""
	for _, mission := range m.hosts.board.activeMissions(h) {
		f.mission.Options = append(f.mission.Options, ui.Option{Value: string(mission.ID), Label: mission.Name})
	}
	sessions := m.hosts.board.where(func(s *session) bool { return s.host == h })
	for _, s := range sessions {
		if s.live() {
			f.supervisor.Options = append(f.supervisor.Options, ui.Option{Value: string(s.ID), Label: s.Name, Remark: s.Role.Title()})
		}
	}
	var recent []string
	for _, s := range slices.Backward(sessions) {
		if dir := f.shown(s.Dir); s.Worktree == "" && !slices.Contains(recent, dir) {
			recent = append(recent, dir)
		}
	}
	f.folder.Suggest(recent, h.isLocal())
	if h.isLocal() {
		f.folder.SetValue(f.shown(m.env.dir))
	} else {
		f.folder.SetValue(append(recent, "~")[0])
	}
	f.reviewer.Options, f.reviewer.Value = []ui.Option{{Label: "default"}}, ""
	return tea.Batch(f.loadWorkflows(), ask(m.requests, h, api.ListAgents, api.Environment{Env: h.sessionEnv(m.env)}, func(agents []api.Agent) tea.Cmd {
		if f.host == h {
			f.offer(agents)
		}
		return nil
	}))
}

func (f *spawnForm) offer(agents []api.Agent) {
	for _, agent := range agents {
		o := ui.Option{Value: string(agent.Name), Label: string(agent.Name), Remark: agent.Title}
		if strings.EqualFold(o.Label, o.Remark) {
			o.Remark = ""
		}
		if agent.Installed {
			f.reviewer.Options = append(f.reviewer.Options, o)
		}
		switch {
		case agent.Default:
			o.Value = ""
			f.agent.Options[0] = o
		case agent.Installed:
			f.agent.Options = append(f.agent.Options, o)
		}
	}
}

// inherit shows the mission that the chosen Supervisor would hand down.
func (f *spawnForm) inherit() tea.Cmd {
	f.mission.Options = slices.DeleteFunc(f.mission.Options, func(o ui.Option) bool { return o.Value == none })
	f.mission.Options[0] = ui.Option{Label: none}
	if s := f.m.hosts.board.byID[fleet.SessionID(f.supervisor.Value)]; s != nil && s.mission != nil && s.mission.State == fleet.Active {
		f.mission.Options[0] = ui.Option{Label: s.mission.Name, Remark: "from " + s.Name}
		f.mission.Options = append(f.mission.Options, ui.Option{Value: none, Label: none})
	}
	return nil
}

func (f *spawnForm) submit() tea.Cmd {
	m := f.m
	request := api.SpawnRequest{
		Name: strings.TrimSpace(f.name.Value()), Dir: f.folder.Value(), Prompt: strings.TrimSpace(f.prompt.Value()),
		Agent: fleet.AgentName(f.agent.Value), Role: fleet.Role(f.role.Value),
		Mission: f.mission.Value, Supervisor: f.supervisor.Value, Env: f.host.sessionEnv(m.env), Size: m.newSessionSize(),
	}
	if f.host.isLocal() {
		request.Dir = filepath.Clean(m.env.expand(request.Dir))
	}
	chosen := f.chosenWorkflow()
	if f.worktree.Value != "" || chosen.Worktree {
		request.WorktreeWish = api.WorktreeWish{Worktree: true, Branch: strings.TrimSpace(f.branch.Value()), Base: strings.TrimSpace(f.base.Value())}
	}
	if f.workflow != nil {
		return f.startRun(chosen, request)
	}
	return call(m.requests, f.host, "Starting "+cmp.Or(request.Name, "a session"), api.Spawn, request, func(s api.Session) tea.Cmd {
		m.outline.show(s.ID)
		if s.Untrusted {
			m.status.inform("The repository's .director.toml was left out, until you run: director worktree trust")
		}
		return nil
	})
}
