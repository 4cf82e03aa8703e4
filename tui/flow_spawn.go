package tui

import (
	"cmp"
	"errors"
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
	flows *flows
	host  *host

	name, command, model             *ui.LineInput
	folder                           *ui.FolderInput
	agent, role, mission, supervisor *ui.Selector
	prompt                           *ui.TextInput
	// hosts is nil if there is only one host. workflow is nil in the form for a plain session.
	hosts, workflow, reviewer *ui.Selector
	workflows                 []api.Workflow

	// agents is the host's, once they have come.
	agents []api.Agent
	past   *pastChoice
	dialog *ui.Form

	worktree     *ui.Selector
	branch, base *ui.LineInput
}

func (f *flows) newSession() tea.Cmd { return f.openSpawnForm(nil, false) }

func (f *flows) newSessionUnder(supervisor *session) tea.Cmd {
	return f.openSpawnForm(supervisor, false)
}

func (f *flows) newRun() tea.Cmd { return f.openSpawnForm(nil, true) }

// openSpawnForm starts from the Supervisor's folder and mission, if there is one.
func (f *flows) openSpawnForm(supervisor *session, workflow bool) tea.Cmd {
	selector := func(title string, options ...ui.Option) *ui.Selector {
		return f.NewSelector(f.dialogs, title, options...)
	}
	form := &spawnForm{
		flows: f, host: f.hosts.primary(),
		name:    f.NewLineInput("", "optional"),
		command: f.NewLineInput("", "such as npm run dev"),
		model:   f.NewLineInput("", "the agent's own choice"), past: f.newPastChoice(),
		folder: f.NewFolderInput(f.env.expand),
		agent:  selector("Agent"), mission: selector("Mission"), supervisor: selector("Supervisor"),
		role:   selector("Role", ui.Option{Label: none, Remark: "follows the wiring"}),
		prompt: f.NewTextInput("", "optional"),

		reviewer: selector("Reviewer"),
		worktree: f.worktreeSelector("it works in the folder", "a checkout and a branch of its own"),
		branch:   f.NewLineInput("", "named after the session"), base: f.NewLineInput("", "the current branch"),
	}
	for _, role := range declarableRoles {
		form.role.Options = append(form.role.Options, ui.Option{Value: string(role), Label: role.Title()})
	}
	form.supervisor.OnChange = form.showInheritedMission

	title, selected := "New session", f.outline.selected()
	if workflow {
		title, form.workflow, form.prompt = "Run a workflow", selector("Workflow"), f.NewTextInput("", "what is to be done")
	}
	onHeading := selected.group != nil && selected.session == nil && selected.group.mission != nil
	if supervisor != nil {
		title, form.host = title+" under "+supervisor.Name, supervisor.host
	} else if onHeading {
		form.host = selected.group.mission.host
	}
	cmd := form.useHost()
	if supervisor != nil {
		form.supervisor.Value = string(supervisor.ID)
		form.folder.SetValue(form.displayPath(supervisor.Dir))
		form.showInheritedMission()
	} else if onHeading && selected.group.mission.State == fleet.Active {
		form.mission.Value = string(selected.group.mission.ID)
	}

	if len(f.hosts.all) > 1 {
		form.hosts = form.hostSelector(selector("Host"))
	}
	form.dialog = f.NewForm(title, "start", form.fields, form.submit)
	f.open(form.dialog)
	return cmd
}

func (f *flows) worktreeSelector(without, with string) *ui.Selector {
	return f.NewSelector(f.dialogs, "Worktree", ui.Option{Label: "no", Remark: without}, ui.Option{Value: "yes", Label: "yes", Remark: with})
}

func (form *spawnForm) fields() []ui.Field {
	var fields []ui.Field
	add := func(when bool, label string, c ui.Control) {
		if when {
			fields = append(fields, ui.Field{Label: label, Control: c})
		}
	}
	plain, chosen := form.workflow == nil, form.chosenWorkflow()
	// A past conversation has its own agent and folder.
	fresh := form.past.Value == ""
	inWorktree := fresh && (form.worktree.Value != "" || chosen.Worktree)
	add(!plain, "Workflow", form.workflow)
	add(true, "Name", form.name)
	add(form.hosts != nil, "Host", form.hosts)
	add(fresh, "Folder", form.folder)
	add(fresh, "Agent", form.agent)
	add(!fresh, "Folder", form.past.folder)
	add(!fresh, "Agent", form.past.agent)
	add(form.isService(), "Command", form.command)
	add(form.takesModel(), "Model", form.model)
	add(plain && !form.isService(), "Continue", form.past.Selector)
	add(chosen.Rounds > 0, "Reviewer", form.reviewer)
	add(plain, "Role", form.role)
	add(!chosen.NewMission, "Mission", form.mission)
	add(plain, "Supervisor", form.supervisor)
	add(!chosen.Worktree, "Worktree", form.worktree)
	add(inWorktree, "Branch", form.branch)
	add(inWorktree, "Base", form.base)
	add(!form.isService(), "Prompt", form.prompt)
	return fields
}

func (form *spawnForm) hostSelector(s *ui.Selector) *ui.Selector {
	hosts := form.flows.hosts.all
	for _, h := range hosts {
		o := ui.Option{Value: h.Name, Label: cmp.Or(h.Name, "this machine")}
		if h.linkErr != nil {
			o.Remark = "out of reach"
		}
		s.Options = append(s.Options, o)
	}
	s.Value = form.host.Name
	s.OnChange = func() tea.Cmd {
		form.host = hosts[s.Index()]
		return form.useHost()
	}
	return s
}

func (form *spawnForm) displayPath(dir string) string {
	return form.host.displayPath(dir, form.flows.env)
}

// useHost fills the fields with the missions, sessions, folders and agents of the form's host.
func (form *spawnForm) useHost() tea.Cmd {
	h := form.host
	form.agent.Options, form.agent.Value = []ui.Option{{Label: "default"}}, ""
	form.mission.Options, form.mission.Value = []ui.Option{{Label: none}}, ""
	form.supervisor.Options, form.supervisor.Value = []ui.Option{{Label: none, Remark: "it answers to you"}}, ""
	for _, mission := range form.flows.hosts.board.activeMissions(h) {
		form.mission.Options = append(form.mission.Options, ui.Option{Value: string(mission.ID), Label: mission.Name})
	}
	sessions := form.flows.hosts.board.where(func(s *session) bool { return s.host == h })
	for _, s := range sessions {
		if s.live() {
			form.supervisor.Options = append(form.supervisor.Options, ui.Option{Value: string(s.ID), Label: s.Name, Remark: s.Role.Title()})
		}
	}
	var recent []string
	for _, s := range slices.Backward(sessions) {
		if dir := form.displayPath(s.Dir); s.Worktree == "" && !slices.Contains(recent, dir) {
			recent = append(recent, dir)
		}
	}
	form.folder.Suggest(recent, h.isLocal())
	if h.isLocal() {
		form.folder.SetValue(form.displayPath(form.flows.env.dir))
	} else {
		form.folder.SetValue(append(recent, "~")[0])
	}
	form.reviewer.Options, form.reviewer.Value = []ui.Option{{Label: "default"}}, ""
	form.agents = nil
	var past tea.Cmd
	if form.workflow == nil {
		past = form.past.load(h)
	}
	return tea.Batch(past, form.loadWorkflows(), ask(form.flows.requests, h, api.ListAgents, h.environment(form.flows.env), func(agents []api.Agent) tea.Cmd {
		if form.host == h {
			form.offerAgents(agents)
		}
		return nil
	}))
}

func (form *spawnForm) offerAgents(agents []api.Agent) {
	form.agents = agents
	for _, agent := range agents {
		o := agentOption(agent)
		if agent.Installed {
			form.reviewer.Options = append(form.reviewer.Options, o)
		}
		switch {
		case agent.Default:
			o.Value = ""
			form.agent.Options[0] = o
		case agent.Installed:
			form.agent.Options = append(form.agent.Options, o)
		}
	}
	if form.workflow == nil {
		form.agent.Options = append(form.agent.Options, serviceOption)
	}
}

func agentOption(agent api.Agent) ui.Option {
	o := ui.Option{Value: string(agent.Name), Label: string(agent.Name), Remark: agent.Title}
	if strings.EqualFold(o.Label, o.Remark) {
		o.Remark = ""
	}
	return o
}

// serviceOption is offered among the agents. No profile can have its value for a name.
var serviceOption = ui.Option{Value: "/service", Label: "service", Remark: "a command that may be quiet"}

func (form *spawnForm) isService() bool {
	return form.agent.Value == serviceOption.Value && form.past.Value == ""
}

func (form *spawnForm) takesModel() bool {
	name := cmp.Or(form.past.chosen().Agent, fleet.AgentName(form.agent.Value))
	return !form.isService() && !slices.ContainsFunc(form.agents, func(a api.Agent) bool {
		// An older Director tells of no lacks, and would ignore the model.
		return (a.Name == name || name == "" && a.Default) && (a.Lacks == nil || a.Lacks[api.CanPickModel] != "")
	})
}

// showInheritedMission makes the chosen Supervisor's mission the default.
func (form *spawnForm) showInheritedMission() tea.Cmd {
	form.mission.Options = slices.DeleteFunc(form.mission.Options, func(o ui.Option) bool { return o.Value == none })
	form.mission.Options[0] = ui.Option{Label: none}
	if s := form.flows.hosts.board.byID[fleet.SessionID(form.supervisor.Value)]; s != nil && s.mission != nil && s.mission.State == fleet.Active {
		form.mission.Options[0] = ui.Option{Label: s.mission.Name, Remark: "from " + s.Name}
		form.mission.Options = append(form.mission.Options, ui.Option{Value: none, Label: none})
	}
	return nil
}

func (form *spawnForm) submit() tea.Cmd {
	request := api.SpawnRequest{
		Name: strings.TrimSpace(form.name.Value()), Dir: form.folder.Value(), Prompt: strings.TrimSpace(form.prompt.Value()),
		Agent: fleet.AgentName(form.agent.Value), Role: fleet.Role(form.role.Value),
		Mission: form.mission.Value, Supervisor: form.supervisor.Value, Env: form.host.sessionEnv(form.flows.env), Size: form.flows.sessionSize(),
	}
	if form.takesModel() {
		request.Model = fleet.Model(strings.TrimSpace(form.model.Value()))
	}
	if id := form.past.Value; id != "" {
		request.Agent, request.Dir, request.Worktree = "", "", form.worktree.Value != ""
		return form.flows.importConversation(form.dialog, form.host, api.ImportRequest{ID: id, SpawnRequest: request})
	}
	if form.host.isLocal() {
		request.Dir = filepath.Clean(form.flows.env.expand(request.Dir))
	}
	chosen := form.chosenWorkflow()
	if form.worktree.Value != "" || chosen.Worktree {
		request.WorktreeWish = api.WorktreeWish{Worktree: true, Branch: strings.TrimSpace(form.branch.Value()), Base: strings.TrimSpace(form.base.Value())}
	}
	if form.workflow != nil {
		return form.startRun(chosen, request)
	}
	if form.isService() {
		words := strings.Fields(form.command.Value())
		if len(words) == 0 {
			return form.flows.requests.refuse(errors.New("a service needs a command"))
		}
		// The field holds a command line, as the person would type it in a shell.
		request.Service, request.Agent, request.Prompt, request.Args = true, "", "", []string{"sh", "-c", form.command.Value()}
		if name := filepath.Base(words[0]); len(form.flows.hosts.board.where(func(s *session) bool { return s.Name == name })) == 0 {
			request.Name = cmp.Or(request.Name, name)
		}
	}
	return call(form.flows.requests, form.host, "Starting "+cmp.Or(request.Name, "a session"), api.Spawn, request, form.flows.showStarted)
}

// showStarted selects a new session.
func (f *flows) showStarted(s api.Session) tea.Cmd {
	f.outline.show(s.ID)
	if s.Untrusted {
		f.status.inform("The repository's .director.toml was left out, until you run: director worktree trust")
	}
	return nil
}
