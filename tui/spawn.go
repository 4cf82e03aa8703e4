package tui

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
)

// spawnForm is the form for a new session, or for the first session of a workflow.
type spawnForm struct {
	m    *model
	host *host

	name                             *lineInput
	folder                           *folderControl
	agent, role, mission, supervisor *selector
	prompt                           *textInput
	// hosts is nil where there is only one, and workflow in the form for a plain session.
	hosts, workflow, reviewer *selector
	workflows                 []api.Workflow

	worktree     *selector
	branch, base *lineInput
}

// openSpawnForm starts from the Supervisor's folder and mission, if there is one.
func (m *model) openSpawnForm(supervisor *session, workflow bool) tea.Cmd {
	choose := func(title string, options ...option) *selector {
		return &selector{kit: m.kit, title: title, options: options, open: m.push}
	}
	f := &spawnForm{
		m: m, host: m.hosts[0],
		name:   m.newLineInput("", "optional"),
		folder: &folderControl{kit: m.kit, input: m.newLineInput("", ""), around: m.around},
		agent:  choose("Agent"), mission: choose("Mission"), supervisor: choose("Supervisor"),
		role:   choose("Role", option{"", none, "follows the wiring"}),
		prompt: m.newTextInput("", "optional"),

		reviewer: choose("Reviewer"),
		worktree: choose("Worktree", option{"", "no", "it works in the folder"}, option{"yes", "yes", "a checkout and a branch of its own"}),
		branch:   m.newLineInput("", "named after the session"), base: m.newLineInput("", "the current branch"),
	}
	for _, role := range declarableRoles {
		f.role.options = append(f.role.options, option{value: string(role), label: role.Title()})
	}
	f.supervisor.changed = f.inherit

	title, selected := "New session", m.outline.selected()
	if workflow {
		title, f.workflow, f.prompt.Placeholder = "Run a workflow", choose("Workflow"), "what is to be done"
	}
	onHeading := selected.group != nil && selected.session == nil && selected.group.mission != nil
	if supervisor != nil {
		title, f.host = title+" under "+supervisor.Name, supervisor.host
	} else if onHeading {
		f.host = selected.group.mission.host
	}
	cmd := f.useHost()
	if supervisor != nil {
		f.supervisor.value = string(supervisor.ID)
		f.folder.set(f.shown(supervisor.Dir))
		f.inherit()
	} else if onHeading && selected.group.mission.State == fleet.Active {
		f.mission.value = string(selected.group.mission.ID)
	}

	if len(m.hosts) > 1 {
		f.hosts = f.hostSelector(choose("Host"))
	}
	m.push(&form{kit: m.kit, title: title, verb: "start", fields: f.fields, submit: f.submit})
	return cmd
}

func (f *spawnForm) fields() []field {
	var fields []field
	add := func(when bool, label string, c control) {
		if when {
			fields = append(fields, field{label, c})
		}
	}
	keys, plain, chosen := f.m.keys, f.workflow == nil, f.chosenWorkflow()
	isolated := f.worktree.value != "" || chosen.Worktree
	add(!plain, "Workflow", f.workflow)
	add(true, "Name", lineControl{f.name, keys})
	add(f.hosts != nil, "Host", f.hosts)
	add(true, "Folder", f.folder)
	add(true, "Agent", f.agent)
	add(chosen.Rounds > 0, "Reviewer", f.reviewer)
	add(plain, "Role", f.role)
	add(!chosen.NewMission, "Mission", f.mission)
	add(plain, "Supervisor", f.supervisor)
	add(!chosen.Worktree, "Worktree", f.worktree)
	add(isolated, "Branch", lineControl{f.branch, keys})
	add(isolated, "Base", lineControl{f.base, keys})
	add(true, "Prompt", textControl{f.prompt})
	return fields
}

func (f *spawnForm) hostSelector(s *selector) *selector {
	hosts := f.m.hosts
	for _, h := range hosts {
		o := option{value: h.Name, label: cmp.Or(h.Name, "this machine")}
		if h.trouble != nil {
			o.remark = "out of reach"
		}
		s.options = append(s.options, o)
	}
	s.value = f.host.Name
	s.changed = func() tea.Cmd {
		f.host = hosts[s.index()]
		return f.useHost()
	}
	return s
}

func (f *spawnForm) shown(dir string) string { return f.host.shown(dir, f.m.around) }

// useHost offers what there is on the form's host.
func (f *spawnForm) useHost() tea.Cmd {
	m, h := f.m, f.host
	f.folder.local, f.folder.recent, f.folder.children = h.Name == "", nil, nil
	f.agent.options, f.agent.value = []option{{label: "default"}}, ""
	f.mission.options, f.mission.value = []option{{label: none}}, ""
	f.supervisor.options, f.supervisor.value = []option{{label: none, remark: "it answers to you"}}, ""
	for _, mission := range m.board.activeMissions(h) {
		f.mission.options = append(f.mission.options, option{value: string(mission.ID), label: mission.Name})
	}
	sessions := m.board.where(func(s *session) bool { return s.host == h })
	for _, s := range sessions {
		if s.live() {
			f.supervisor.options = append(f.supervisor.options, option{string(s.ID), s.Name, s.Role.Title()})
		}
	}
	for _, s := range slices.Backward(sessions) {
		if dir := f.shown(s.Dir); s.Worktree == "" && !slices.Contains(f.folder.recent, dir) {
			f.folder.recent = append(f.folder.recent, dir)
		}
	}
	if f.folder.local {
		f.folder.set(f.shown(m.around.dir))
	} else {
		f.folder.set(append(f.folder.recent, "~")[0])
	}
	f.reviewer.options, f.reviewer.value = []option{{label: "default"}}, ""
	return tea.Batch(f.loadWorkflows(), ask(m, h, api.ListAgents, api.Environment{Env: h.env(m.around)}, func(agents []api.Agent) tea.Cmd {
		if f.host == h {
			f.offer(agents)
		}
		return nil
	}))
}

func (f *spawnForm) offer(agents []api.Agent) {
	for _, agent := range agents {
		o := option{string(agent.Name), string(agent.Name), agent.Title}
		if strings.EqualFold(o.label, o.remark) {
			o.remark = ""
		}
		if agent.Installed {
			f.reviewer.options = append(f.reviewer.options, o)
		}
		switch {
		case agent.Default:
			o.value = ""
			f.agent.options[0] = o
		case agent.Installed:
			f.agent.options = append(f.agent.options, o)
		}
	}
}

// inherit shows the mission that the chosen Supervisor would hand down.
func (f *spawnForm) inherit() tea.Cmd {
	f.mission.options = slices.DeleteFunc(f.mission.options, func(o option) bool { return o.value == none })
	f.mission.options[0] = option{label: none}
	if s := f.m.board.byID[fleet.SessionID(f.supervisor.value)]; s != nil && s.mission != nil && s.mission.State == fleet.Active {
		f.mission.options[0] = option{label: s.mission.Name, remark: "from " + s.Name}
		f.mission.options = append(f.mission.options, option{value: none, label: none})
	}
	return nil
}

func (f *spawnForm) submit() tea.Cmd {
	m := f.m
	request := api.SpawnRequest{
		Name: strings.TrimSpace(f.name.Value()), Dir: f.folder.input.Value(), Prompt: strings.TrimSpace(f.prompt.Value()),
		Agent: fleet.AgentName(f.agent.value), Role: fleet.Role(f.role.value),
		Mission: f.mission.value, Supervisor: f.supervisor.value, Env: f.host.env(m.around), Size: m.previewSize(),
	}
	if f.folder.local {
		request.Dir = filepath.Clean(m.around.expand(request.Dir))
	}
	chosen := f.chosenWorkflow()
	if f.worktree.value != "" || chosen.Worktree {
		request.WorktreeWish = api.WorktreeWish{Worktree: true, Branch: strings.TrimSpace(f.branch.Value()), Base: strings.TrimSpace(f.base.Value())}
	}
	if f.workflow != nil {
		return f.startRun(chosen, request)
	}
	return call(m, f.host, "Starting "+cmp.Or(request.Name, "a session"), api.Spawn, request, func(s api.Session) tea.Cmd {
		if m.outline.show(s.ID, m.board); s.Untrusted {
			m.status.inform("The repository's .director.toml was left out, until you run: director worktree trust")
		}
		return nil
	})
}
