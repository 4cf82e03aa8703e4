package tui

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/kballard/go-shellquote"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"director/fleet"
	"director/internal/api"
	"director/internal/system/smallfile"
)

func (form *spawnForm) submit() tea.Cmd {
	request, err := form.request()
	switch {
	case err != nil:
		return form.flows.requests.refuse(err)
	case form.past.Value != "":
		request.Agent, request.Dir, request.WorktreeWish = "", "", api.WorktreeWish{Worktree: request.Worktree}
		return form.flows.importConversation(form.dialog, form.host, api.ImportRequest{ID: form.past.Value, SpawnRequest: request})
	case form.workflow != nil:
		return form.startRun(form.chosenWorkflow(), request)
	}
	return call(form.flows.requests, form.host, "Starting "+cmp.Or(request.Name, "a session"), api.Spawn, request, func(s api.Session) tea.Cmd {
		form.remember()
		return form.flows.showStarted(s)
	})
}

func (form *spawnForm) request() (request api.SpawnRequest, err error) {
	request = api.SpawnRequest{
		Name: strings.TrimSpace(form.name.Value()), Dir: form.folder.Value(), Agent: fleet.AgentName(form.agent.Value), Role: fleet.Role(form.role.Value),
		Mission: form.mission.Value, Supervisor: form.supervisor.Value, Env: form.host.sessionEnv(form.flows.env), Size: form.flows.sessionSize(),
	}
	if form.takesModel() {
		request.Model = fleet.Model(strings.TrimSpace(form.model.Value()))
	}
	if form.host.isLocal() {
		request.Dir = filepath.Clean(form.flows.env.expand(request.Dir))
	}
	if form.worktree.Value != "" || form.chosenWorkflow().Worktree {
		request.WorktreeWish = api.WorktreeWish{Worktree: true, Branch: strings.TrimSpace(form.branch.Value()), Base: strings.TrimSpace(form.base.Value())}
	}
	if form.runsCommand() {
		err = form.addCommand(&request)
	} else {
		err = form.addArguments(&request)
	}
	if err == nil && !form.isService() {
		request.Prompt, err = form.firstPrompt()
	}
	return request, err
}

// addCommand takes a command line, as the person would type it in a shell.
func (form *spawnForm) addCommand(request *api.SpawnRequest) error {
	words := strings.Fields(form.command.Value())
	if len(words) == 0 && form.isService() {
		return errors.New("a service needs a command")
	} else if len(words) == 0 {
		return errors.New("say which command to run")
	}
	request.Service, request.Agent, request.Args = form.isService(), "", []string{"sh", "-c", form.command.Value()}
	if name := filepath.Base(words[0]); len(form.flows.hosts.board.where(func(s *session) bool { return s.Name == name })) == 0 {
		request.Name = cmp.Or(request.Name, name)
	}
	return nil
}

func (form *spawnForm) addArguments(request *api.SpawnRequest) (err error) {
	if request.Args, err = shellquote.Split(form.arguments.Value()); err != nil {
		return fmt.Errorf("the arguments cannot be split: %w", err)
	}
	// With no agent named, the arguments would be run as a command.
	if len(request.Args) > 0 {
		if request.Agent = form.agentName(); request.Agent == "" {
			return errors.New("the arguments need an agent, and the default one is not known yet")
		}
	}
	return nil
}

// firstPrompt is what was typed, and then the file. That is on this machine, whatever the host.
func (form *spawnForm) firstPrompt() (string, error) {
	typed, path := strings.TrimSpace(form.prompt.Value()), strings.TrimSpace(form.promptFile.Value())
	if path == "" {
		return typed, nil
	}
	data, err := smallfile.Read(form.flows.env.expand(path), fleet.MaxPromptBytes)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return "", fmt.Errorf("cannot read the prompt: %w", err)
	}
	return strings.TrimSpace(typed + "\n\n" + string(data)), nil
}
