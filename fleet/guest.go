package fleet

import "slices"

// Host records which agent runs in a shell or behind a command, or that none does any more.
func (f *Fleet) Host(id SessionID, guest AgentName, inShell bool) {
	if was := f.Sessions[id]; !was.Live() || was.Process.Guest == guest {
		return
	}
	s := edit(f.Sessions, id)
	s.Process.Guest = guest
	// A shell outlives its guest, and then has nothing to resume.
	if guest != s.Program.Guest && (guest != "" || inShell) {
		s.Program.Guest, s.Program.Conversation, s.Program.Folders = guest, "", nil
	}
	if guest != "" {
		s.Program.Unused = s.Program.Conversation == ""
	}
}

// KeepFolders records the variables that say where a session's agent keeps its files.
func (f *Fleet) KeepFolders(id SessionID, folders []string) {
	if !slices.Equal(f.Sessions[id].Program.Folders, folders) {
		edit(f.Sessions, id).Program.Folders = folders
	}
}

// StartAfresh has a session's next launch resume nothing.
func (f *Fleet) StartAfresh(id SessionID) {
	s := edit(f.Sessions, id)
	s.Program.leaveConversation()
	s.Program = Program{Agent: s.Program.Agent, Model: s.Program.Model, Args: s.Program.Args, Dir: s.Program.Dir, Earlier: s.Program.Earlier, Unused: true}
	s.Turn, s.Pause, s.Raise = Turn{HadTurn: s.HadTurn, Untold: s.Untold}, Pause{}, Raise{}
	f.dropContinuation(s)
}
