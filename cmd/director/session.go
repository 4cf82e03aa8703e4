package main

import "github.com/spf13/cobra"

func sessionCommand(a *app) *cobra.Command {
	cmd := group("session", "Start, inspect, arrange and end sessions",
		spawnCommand(a),
		listCommand(a),
		attachCommand(a),
		showCommand(a),
		whoamiCommand(a),
		explainCommand(a),
		bufferCommand(a),
		outputCommand(a),
		transcriptCommand(a),
		diffCommand(a),
		landWorkCommand(a),
		updateCommand(a),
		reviewCommand(a),
		pullCommand(a),
		workersCommand(a),
		promptCommand(a),
		waitCommand(a),
		dialogCommand(a),
		answerCommand(a),
		interruptCommand(a),
		reportCommand(a),
		raiseCommand(a),
		guideCommand(a),
		roleCommand(a),
		renameCommand(a),
		supervisorCommand(a),
		handoverCommand(a),
		holdCommand(a),
		forkCommand(a),
		importCommand(a),
		succeedCommand(a),
		stopCommand(a),
		restartCommand(a),
		removeCommand(a),
		pruneCommand(a),
	)
	cmd.Long = `A session is one agent, or any program, in its own terminal.

SESSION is a number, an id, an exact name or a unique start of an id, in any letter case, or "self".
Where it may be left out, it is the session that runs the command.`
	return cmd
}
