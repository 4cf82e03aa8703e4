package agent

import (
	"path/filepath"
	"regexp"
	"slices"

	"director/fleet"
	"director/internal/conversation"
)

// Archive is a folder in which an agent keeps its conversations.
type Archive struct {
	Profile *Profile
	Folder  string
	// Folders are the variables that lead the agent there.
	Folders Env
}

func (p *Profile) archive(env Env, dir string) Archive {
	return Archive{p, p.folder(env, dir), p.folders(env)}
}

// ArchiveOf is where a session's conversations are. It reports false for a program whose logs cannot be read.
func (c Catalog) ArchiveOf(program fleet.Program, env Env) (Archive, bool) {
	p := c.Of(program.ConversationAgent())
	if p.Adapter == "" {
		return Archive{}, false
	}
	return p.archive(env.withFolders(program.Folders), program.Dir), true
}

// Archives lists those that the agents use in an environment, and those of the sessions, each once.
func (c Catalog) Archives(env Env, sessions []*fleet.Session) (all []Archive) {
	add := func(program fleet.Program) {
		if a, found := c.ArchiveOf(program, env); found && !slices.ContainsFunc(all, a.Same) {
			all = append(all, a)
		}
	}
	// Of profiles that share an archive, one that is installed is the one to continue its conversations.
	installed := slices.DeleteFunc(c.All(), func(p *Profile) bool { return p.Adapter == "" || p.Path(env) == "" })
	for _, p := range append(installed, c.All()...) {
		add(fleet.Program{Agent: p.Name, Dir: env.Get("HOME")})
	}
	for _, s := range sessions {
		add(s.Program)
	}
	return all
}

// Same reports whether two have the same conversations, whatever their profiles.
func (a Archive) Same(other Archive) bool {
	return a.Profile.Adapter == other.Profile.Adapter && filepath.Clean(a.Folder) == filepath.Clean(other.Folder)
}

// idForm keeps an id from being a pattern or a path.
var idForm = regexp.MustCompile(`^(\w[\w-]*)?$`)

// Logs lists the conversations whose ids begin as given.
func (a Archive) Logs(start string) ([]conversation.Log, error) {
	if !idForm.MatchString(start) {
		return nil, nil
	}
	return adapters[a.Profile.Adapter].logs(a.Folder, start)
}

// Log is nil for a conversation that has none. Of copies, it is the one that was written last.
func (a Archive) Log(id string) (conversation.Log, error) {
	if id == "" {
		return nil, nil
	}
	logs, err := a.Logs(id)
	if len(logs) == 0 {
		return nil, err
	}
	return slices.MaxFunc(logs, func(a, b conversation.Log) int { return a.Updated().Compare(b.Updated()) }), nil
}
