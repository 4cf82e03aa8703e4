package tui

import (
	"cmp"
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

	// more stands for the rare fields until it is opened, and is then nil.
	more                  *ui.Selector
	arguments, promptFile *ui.LineInput

	// last is what was chosen on the host before, and offeredModel what the form has put in that field.
	last         lastChoices
	offeredModel string
	// placed means that the folder or the mission came from the selected row, and not from a habit.
	placed bool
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
		model:   f.NewLineInput("", modelPlaceholder), past: f.newPastChoice(),
		folder: f.NewFolderInput(f.env.expand),
		agent:  selector("Agent"), mission: selector("Mission"), supervisor: selector("Supervisor"),
		role:   selector("Role", ui.Option{Label: none, Remark: "follows the wiring"}),
		prompt: f.NewTextInput("", "what it is to do; optional"),

		arguments: f.NewLineInput("", "for the agent, as in a shell"), promptFile: f.NewLineInput("", "a file to add to the prompt"),

		reviewer: selector("Reviewer"),
		worktree: f.worktreeSelector("it works in the folder", "a checkout and a branch of its own"),
		branch:   f.NewLineInput("", "named after the session"), base: f.NewLineInput("", "the current branch"),
	}
	for _, role := range declarableRoles {
		form.role.Options = append(form.role.Options, ui.Option{Value: string(role), Label: role.Title()})
	}
	form.supervisor.OnChange, form.agent.OnChange, form.past.onChange = form.showInheritedMission, form.offerModel, form.offerModel
	form.more = selector("More", ui.Option{Label: "…", Remark: "continue, role, Supervisor, arguments, prompt file"})
	form.more.OnChange = func() tea.Cmd {
		form.more = nil
		form.dialog.Focus(form.rareFields()[0].Control)
		return nil
	}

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
		form.supervisor.Value, form.mission.Value, form.placed = string(supervisor.ID), "", true
		form.folder.SetValue(form.displayPath(supervisor.Dir))
		form.showInheritedMission()
	} else if onHeading && selected.group.mission.State == fleet.Active {
		form.mission.Value, form.placed = string(selected.group.mission.ID), true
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

// fieldList is the fields that apply to what is chosen.
type fieldList []ui.Field

func (l *fieldList) add(when bool, label string, c ui.Control) {
	if when {
		*l = append(*l, ui.Field{Label: label, Control: c})
	}
}

func (form *spawnForm) fields() []ui.Field {
	var fields fieldList
	plain, chosen := form.workflow == nil, form.chosenWorkflow()
	// A past conversation has its own agent and folder.
	fresh := form.past.Value == ""
	inWorktree := fresh && (form.worktree.Value != "" || chosen.Worktree)
	fields.add(!form.isService(), "Prompt", form.prompt)
	fields.add(!plain, "Workflow", form.workflow)
	fields.add(true, "Name", form.name)
	fields.add(form.hosts != nil, "Host", form.hosts)
	fields.add(fresh, "Folder", form.folder)
	fields.add(fresh, "Agent", form.agent)
	fields.add(!fresh, "Folder", form.past.folder)
	fields.add(!fresh, "Agent", form.past.agent)
	fields.add(form.runsCommand(), "Command", form.command)
	fields.add(form.takesModel(), "Model", form.model)
	fields.add(chosen.Rounds > 0, "Reviewer", form.reviewer)
	fields.add(!chosen.Worktree, "Worktree", form.worktree)
	fields.add(inWorktree, "Branch", form.branch)
	fields.add(inWorktree, "Base", form.base)
	fields.add(!chosen.NewMission, "Mission", form.mission)
	fields.add(plain && form.more != nil, "More", form.more)
	if form.more == nil {
		fields = append(fields, form.rareFields()...)
	}
	return fields
}

func (form *spawnForm) rareFields() (fields fieldList) {
	fields.add(!form.runsCommand(), "Continue", form.past.Selector)
	fields.add(true, "Role", form.role)
	fields.add(true, "Supervisor", form.supervisor)
	fields.add(!form.runsCommand(), "Arguments", form.arguments)
	fields.add(!form.isService(), "File", form.promptFile)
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
	form.recall()
	return tea.Batch(past, form.loadWorkflows(), ask(form.flows.requests, h, api.ListAgents, h.environment(form.flows.env), func(agents []api.Agent) tea.Cmd {
		if form.host == h {
			form.offerAgents(agents)
		}
		return nil
	}))
}

func (form *spawnForm) offerAgents(agents []api.Agent) {
	form.agents, form.agent.Options = agents, form.agent.Options[:1]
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
		form.agent.Options = append(form.agent.Options, commandOption, serviceOption)
	}
	// The agent that was chosen last may have gone, or have become the default.
	form.agent.Value = form.agent.Options[form.agent.Index()].Value
	form.offerModel()
}

func agentOption(agent api.Agent) ui.Option {
	o := ui.Option{Value: string(agent.Name), Label: string(agent.Name), Remark: agent.Title}
	if strings.EqualFold(o.Label, o.Remark) {
		o.Remark = ""
	}
	return o
}

// These are offered among the agents. No profile can have their values for a name.
var (
	commandOption = ui.Option{Value: "/command", Label: "command", Remark: "any program"}
	serviceOption = ui.Option{Value: "/service", Label: "service", Remark: "a command that may be quiet"}
)

func (form *spawnForm) runsCommand() bool {
	return form.isService() || form.agent.Value == commandOption.Value && form.past.Value == ""
}

// agentName is empty for the default agent, until the host has said which that is.
func (form *spawnForm) agentName() fleet.AgentName {
	name := cmp.Or(form.past.chosen().Agent, fleet.AgentName(form.agent.Value))
	if i := slices.IndexFunc(form.agents, func(a api.Agent) bool { return a.Default }); i >= 0 && name == "" {
		return form.agents[i].Name
	}
	return name
}

func (form *spawnForm) isService() bool {
	return form.agent.Value == serviceOption.Value && form.past.Value == ""
}

func (form *spawnForm) takesModel() bool {
	name := form.agentName()
	return !form.runsCommand() && !slices.ContainsFunc(form.agents, func(a api.Agent) bool {
		// An older Director tells of no lacks, and would ignore the model.
		return a.Name == name && (a.Lacks == nil || a.Lacks[api.CanPickModel] != "")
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

// showStarted selects a new session.
func (f *flows) showStarted(s api.Session) tea.Cmd {
	f.outline.show(s.ID)
	if s.Untrusted {
		f.status.inform("The repository's .director.toml was left out: " + f.Keys.Label(trust) + " shows it, and lets it run.")
	}
	return nil
}
