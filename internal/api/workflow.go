package api

import (
	"fmt"
	"strings"
	"time"

	"director/fleet"
)

// Workflow is an entry in the catalog.
type Workflow struct {
	Name        fleet.WorkflowName `json:"name"`
	Description string             `json:"description"`
	Worktree    bool               `json:"worktree"`
	NewMission  bool               `json:"new_mission"`
	// Rounds is 0 for a workflow with no review.
	Rounds int `json:"rounds"`
	// File is empty for one that is built in, and Text is what the file holds.
	File string `json:"file"`
	Text string `json:"text"`
	// Error, if set, names the line that keeps it from being run.
	Error string `json:"error,omitempty"`
}

// WorkflowRef names a workflow.
type WorkflowRef struct {
	Workflow fleet.WorkflowName `json:"workflow"`
}

// RunRequest starts a workflow. Its SpawnRequest is the author's, whose Prompt is the task, and
// which can have no Supervisor.
type RunRequest struct {
	Workflow fleet.WorkflowName `json:"workflow"`
	SpawnRequest
	// Reviewer and Rounds replace the workflow's own.
	Reviewer fleet.AgentName `json:"reviewer,omitempty"`
	Rounds   int             `json:"rounds,omitempty"`
	// ReviewerModel is as Model is for the author.
	ReviewerModel fleet.Model `json:"reviewer_model,omitempty"`
}

// RunRef names a run by its id, its name or one of its sessions, such as "self".
type RunRef struct {
	Run string `json:"run"`
}

// Judgement is a verdict's notes. A rejection must have some.
type Judgement struct {
	Run   string `json:"run"`
	Notes string `json:"notes,omitempty"`
	// Commit is the one that was seen, or the start of its name. If the run has gone on to another, the verdict is refused.
	Commit string `json:"commit,omitempty"`
}

// CheckCommitName refuses what is neither empty nor the start of a commit's name.
func CheckCommitName(name string) error {
	if name != "" && (len(name) < 4 || strings.Trim(name, "0123456789abcdefABCDEF") != "") {
		return Usage(fmt.Errorf("%q is not a commit's name: give at least its first 4 digits", name))
	}
	return nil
}

// LandRequest merges a run's approved commit, with git in the caller's environment.
type LandRequest struct {
	Run string   `json:"run"`
	Env []string `json:"env"`
	// Commit is as in a Judgement.
	Commit string `json:"commit,omitempty"`
}

// Run is one use of a workflow.
type Run struct {
	ID       fleet.RunID        `json:"id"`
	Name     string             `json:"name"`
	Workflow fleet.WorkflowName `json:"workflow"`
	// Task is cut short in a list.
	Task  string      `json:"task"`
	State fleet.Stage `json:"state"`
	Since time.Time   `json:"since"`
	// NeedsYou means that only the person can take it further, and Outlook says where it stands.
	NeedsYou bool   `json:"needs_you"`
	Outlook  string `json:"outlook"`

	Author   fleet.SessionID `json:"author"`
	Reviewer fleet.SessionID `json:"reviewer"`
	Mission  fleet.MissionID `json:"mission"`

	Branch string `json:"branch"`
	Target string `json:"target"`
	// Commit is the one that was last submitted.
	Commit fleet.Commit `json:"commit"`
	// MaxRounds is 0 for a run with no review.
	MaxRounds int     `json:"max_rounds"`
	Rounds    []Round `json:"rounds"`
}

// Round is one commit that was put up for review.
type Round struct {
	Commit   fleet.Commit    `json:"commit"`
	Reviewer fleet.SessionID `json:"reviewer"`
	Verdict  fleet.Verdict   `json:"verdict"`
	ByPerson bool            `json:"by_person"`
	// Notes are cut short in a list.
	Notes string `json:"notes"`
}
