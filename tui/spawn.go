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

// spawnForm is the form for a new session.
type spawnForm struct {
	m    *model
	host *host

	name                             *lineInput
	folder                           *folderControl
	agent, role, mission, supervisor *selector
	prompt                           *textInput
}

// openSpawnForm starts from the Supervisor's folder and mission, if there is one.
func (m *model) openSpawnForm(supervisor *session) tea.Cmd {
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
	}
	for _, role := range declarableRoles {
		f.role.options = append(f.role.options, option{value: string(role), label: role.Title()})
	}
	f.supervisor.changed = f.inherit

	title, selected := "New session", m.outline.selected()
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

	fields := []field{
		{"Name", lineControl{f.name, m.keys}}, {"Folder", f.folder}, {"Agent", f.agent}, {"Role", f.role},
		{"Mission", f.mission}, {"Supervisor", f.supervisor}, {"Prompt", textControl{f.prompt}},
	}
	if len(m.hosts) > 1 {
		fields = slices.Insert(fields, 1, field{"Host", f.hostSelector(choose("Host"))})
	}
	m.push(&form{kit: m.kit, title: title, verb: "start", fields: fields, submit: f.submit})
	return cmd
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
		if dir := f.shown(s.Dir); !slices.Contains(f.folder.recent, dir) {
			f.folder.recent = append(f.folder.recent, dir)
		}
	}
	if f.folder.local {
		f.folder.set(f.shown(m.around.dir))
	} else {
		f.folder.set(append(f.folder.recent, "~")[0])
	}
	return ask(m, h, api.ListAgents, api.Environment{Env: h.env(m.around)}, func(agents []api.Agent) tea.Cmd {
		if f.host == h {
			f.offer(agents)
		}
		return nil
	})
}

func (f *spawnForm) offer(agents []api.Agent) {
	for _, agent := range agents {
		switch o := (option{string(agent.Name), string(agent.Name), agent.Title}); {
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
	return call(m, f.host, "Starting "+cmp.Or(request.Name, "a session"), api.Spawn, request, func(s api.Session) tea.Cmd {
		m.outline.show(s.ID, m.board)
		return nil
	})
}
