package main

import "github.com/spf13/cobra"

func sessionCommand(a *app) *cobra.Command {
	cmd := group("session", "Start, inspect, arrange and end sessions")
	section(cmd, "To begin with", spawnCommand(a), listCommand(a), attachCommand(a), promptCommand(a), answerCommand(a),
		diffCommand(a), landWorkCommand(a), stopCommand(a), restartCommand(a), removeCommand(a))
	section(cmd, "Look", showCommand(a), explainCommand(a), dialogCommand(a), outputCommand(a), bufferCommand(a), transcriptCommand(a))
	section(cmd, "Steer", interruptCommand(a), holdCommand(a), waitCommand(a), renameCommand(a), pruneCommand(a))
	section(cmd, "Branches", updateCommand(a), reviewCommand(a), pullCommand(a))
	section(cmd, "Conversations", forkCommand(a), importCommand(a), succeedCommand(a))
	section(cmd, "Who is in charge", roleCommand(a), supervisorCommand(a), workersCommand(a), handoverCommand(a))
	section(cmd, "For agents", whoamiCommand(a), guideCommand(a), reportCommand(a), raiseCommand(a))
	cmd.Example = `  director session spawn --name docs --worktree --prompt "Update the README"
  director session prompt docs "Now add an example"
  director session land docs --remove`
	cmd.Long = `A session is one agent, or any program, in its own terminal.

SESSION is a number, an id, an exact name or gist, or a unique start of an id, in any letter case, or "self".
Where it may be left out, it is the session that runs the command.`
	return cmd
}
