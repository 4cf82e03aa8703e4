package library

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/system/proc"
)

// ToImport finds a conversation, and says how it was run and what it is called. It refuses one that only a fork may continue.
func (l *Library) ToImport(req api.ImportRequest) (program fleet.Program, title string, err error) {
	var c found
	switch {
	case (req.ID == "") == (req.PID == 0) || req.PID < 0:
		err = api.Usage(errors.New("name a conversation by its id or by the process that is in it, and not by both: see `director conversation list`"))
	case req.PID != 0:
		c, err = l.ofProcess(req.Env, req.PID)
	default:
		c, err = l.find(req.Env, req.ID)
	}
	if err != nil {
		return program, "", err
	}
	about := c.Summary()
	program = fleet.Program{Agent: c.Profile.Name, Dir: cmp.Or(req.Dir, about.Dir), Conversation: c.ID(), Folders: c.Folders}
	if about.Title == "" {
		return program, "", fmt.Errorf("the conversation %s has had no prompt, or is that of an agent's own subagent", c.ID())
	} else if _, err := os.Stat(about.Dir); err != nil && req.Dir == "" {
		return program, "", fmt.Errorf("its folder %q is gone: --fork --dir DIR continues a copy in another", about.Dir)
	}
	if req.Fork {
		return program, about.Title, nil
	}
	if obstacle := l.obstacle(c, program.Dir != about.Dir || req.Worktree, req.Model); obstacle != "" {
		if c.Profile.Require(api.CanFork) != nil {
			return program, "", errors.New(obstacle)
		}
		return program, "", &api.Error{CanFork: true, Message: obstacle + ". --fork continues a copy"}
	}
	return program, about.Title, nil
}

// obstacle says why the conversation itself cannot be continued, if it cannot.
func (l *Library) obstacle(c found, elsewhere bool, model fleet.Model) string {
	if s := l.ledger.Now().InConversation(c.ID()); s != nil && s.Live() {
		return fmt.Sprintf("session %s is in that conversation", s)
	} else if s != nil {
		return fmt.Sprintf("that conversation is session %s's, which `director session restart %d` resumes", s, s.Number)
	}
	neighbours, _ := all([]agent.Archive{c.Archive}, "")
	if pid := l.users(neighbours).pids[c.ID()]; pid != 0 {
		advice := "quit that first"
		if !(proc.Process{PID: pid}).InForeground() {
			advice = "quit it where it is shown, after which a server may hold on for a minute"
		}
		return fmt.Sprintf("%s has the conversation %s open, in process %d: %s", c.Profile.Title, c.ID(), pid, advice)
	} else if elsewhere {
		return "a conversation stays in its own folder"
	} else if _, keepsModel := c.Profile.Lacks[api.CanSwitchModel]; keepsModel && model != "" {
		return c.Profile.Title + " continues a conversation with the model that it had"
	}
	return ""
}
