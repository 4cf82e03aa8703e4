package agent

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/api"
)

// resumption is what a launch continues or else forks, and the environment in which the agent finds that.
type resumption struct {
	conversation, source string
	env                  Env
}

// resume fails where a launch would drop a conversation.
func (c Catalog) resume(p *Profile, s *fleet.Session, callers Env) (resumption, error) {
	program, asBefore := s.Program, callers.withFolders(s.Program.Folders)
	keeper, reachable := p, true
	if program.Guest != "" {
		keeper, reachable = c.Of(program.Guest), guestsWord(program) >= 0
	}
	if keeper.Launch.Resume == nil {
		return resumption{env: asBefore}, nil
	}
	envs := []Env{asBefore, callers}
	find := func(conversation string) int {
		return slices.IndexFunc(envs, func(env Env) bool { return keeper.hasKept(conversation, env, program.Dir) })
	}
	found, inherited := find(program.Conversation), ""
	// Until its first turn, a fork may have kept nothing of its own.
	if !s.HadTurn {
		inherited = program.Inherited
	}
	var cause string
	switch source := find(inherited); {
	case found >= 0 && reachable:
		return resumption{conversation: program.Conversation, env: envs[found]}, nil
	case source >= 0:
		return resumption{source: inherited, env: envs[source]}, nil
	case inherited != "":
		cause = fmt.Sprintf("the conversation %s is not in %s", inherited, keeper.folder(asBefore, program.Dir))
	case found < 0 && (!s.HadTurn || program.Unused):
		return resumption{env: asBefore}, nil
	case !reachable:
		cause = "its " + keeper.Title + " was started by a shell or a script, which Director cannot tell to resume"
	case program.Conversation == "":
		cause = "its " + keeper.Title + " has not said which conversation it was in"
	default:
		cause = fmt.Sprintf("its conversation %s is not in %s", program.Conversation, keeper.folder(asBefore, program.Dir))
	}
	return resumption{}, &api.Error{CannotResume: true, Message: fmt.Sprintf(
		"session %s cannot be resumed, as %s: `director session restart %d --fresh` starts it with a new conversation", s, cause, s.Number)}
}

// folder is where an agent with an adapter keeps its settings and conversations. Its profile may
// point it at another account.
func (p *Profile) folder(env Env, dir string) string {
	for name, value := range p.Launch.Env {
		env = env.With(name + "=" + value)
	}
	folder := adapters[p.Adapter].folder(env)
	if !filepath.IsAbs(folder) {
		return filepath.Join(dir, folder)
	}
	return folder
}

// guestsWord is where a command names the agent that it runs, or -1.
func guestsWord(program fleet.Program) int {
	return slices.IndexFunc(program.Args, func(arg string) bool {
		return !strings.Contains(arg, " ") && filepath.Base(arg) == string(program.Guest)
	})
}

// ownArguments are those that the user gave, as they are for a launch that resumes.
func (c Catalog) ownArguments(p *Profile, program fleet.Program) []string {
	if program.Guest == "" {
		return p.Launch.withoutChoice(program.Args)
	}
	form, after := c.Of(program.Guest).Launch, guestsWord(program)+1
	resume := filled(form.Resume, strings.NewReplacer("{conversation}", program.Conversation))
	return slices.Concat(program.Args[:after], resume, form.withoutChoice(program.Args[after:]))
}

func (f LaunchForm) choosesConversation(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return slices.Contains(f.Choosers, name)
}

// withoutChoice drops the arguments that chose the first conversation, with their values.
func (f LaunchForm) withoutChoice(args []string) (rest []string) {
	for i, arg := range args {
		isValue := i > 0 && slices.Contains(f.Choosers, args[i-1]) && !strings.HasPrefix(arg, "-")
		if !isValue && !f.choosesConversation(arg) {
			rest = append(rest, arg)
		}
	}
	return rest
}

// HasKept reports whether a program's conversation is there to be continued.
func (c Catalog) HasKept(program fleet.Program, env Env) bool {
	return c.Of(program.ConversationAgent()).hasKept(program.Conversation, env.withFolders(program.Folders), program.Dir)
}

// hasKept takes the word of a profile with no adapter.
func (p *Profile) hasKept(conversation string, env Env, dir string) bool {
	a := adapters[p.Adapter]
	return conversation != "" && (a == nil || a.resumable(p.folder(env, dir), conversation))
}

// FreshArguments are a program's own, for a launch of the same agent with a new conversation.
func (p *Profile) FreshArguments(args []string) []string { return p.Launch.withoutChoice(args) }

// CheckInstalled refuses an agent whose program would not be found for a launch in a folder.
func (p *Profile) CheckInstalled(env Env, dir string) (err error) {
	if command := p.command(env); len(command) > 0 {
		_, err = env.lookPath(command[0], dir)
	}
	return err
}
