package tui

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/system/smallfile"
	"director/tui/internal/ui"
)

const maxChoicesSize = 64 << 10

// lastChoices is what the form last started a session with on one host. It has none of the rare fields,
// since nobody should start a session with a choice that they cannot see.
type lastChoices struct {
	Agent    string                     `json:"agent"`
	Models   map[fleet.AgentName]string `json:"models"`
	Worktree string                     `json:"worktree"`
	Mission  string                     `json:"mission"`
	Folder   string                     `json:"folder"`
	// OpenedIn is the dashboard's own folder then. One that is opened elsewhere offers that place.
	OpenedIn string `json:"opened_in"`
}

// recall fills the form with the host's last choices, as far as they still exist.
func (form *spawnForm) recall() {
	var last lastChoices
	if data, err := smallfile.Read(form.flows.home.ChoicesFile(form.host.Name), maxChoicesSize); err != nil || json.Unmarshal(data, &last) != nil {
		last = lastChoices{}
	}
	form.last, form.agent.Value, form.worktree.Value = last, last.Agent, last.Worktree
	if last.Agent != "" {
		// The person may confirm before the host has listed its agents.
		form.agent.Options = append(form.agent.Options, ui.Option{Value: last.Agent, Label: last.Agent})
	}
	if !form.host.isLocal() || last.OpenedIn == form.flows.env.dir {
		if last.Folder != "" {
			form.folder.SetValue(last.Folder)
		}
		if slices.ContainsFunc(form.mission.Options, func(o ui.Option) bool { return o.Value == last.Mission }) {
			form.mission.Value = last.Mission
		}
	}
	form.offerModel()
}

// offerModel puts in the model that the chosen agent had last, unless the person has typed another.
func (form *spawnForm) offerModel() tea.Cmd {
	model := form.last.Models[form.agentName()]
	if form.past.Value != "" {
		model = ""
	}
	if form.model.Value() == form.offeredModel {
		*form.model = *form.flows.NewLineInput(model, modelPlaceholder)
	}
	form.offeredModel = model
	return nil
}

const modelPlaceholder = "the agent's own choice"

// remember keeps the choices of a session that has started. If that fails, the next form only offers older ones.
func (form *spawnForm) remember() {
	if form.runsCommand() {
		return
	}
	last := form.last
	last.Agent, last.Worktree = form.agent.Value, form.worktree.Value
	if !form.placed {
		last.Folder, last.Mission, last.OpenedIn = form.folder.Value(), form.mission.Value, form.flows.env.dir
	}
	if last.Models == nil {
		last.Models = map[fleet.AgentName]string{}
	}
	if name := form.agentName(); name != "" && form.takesModel() {
		last.Models[name] = strings.TrimSpace(form.model.Value())
	}
	file := form.flows.home.ChoicesFile(form.host.Name)
	if data, err := json.Marshal(last); err == nil && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = os.WriteFile(file, data, 0o600)
	}
}
