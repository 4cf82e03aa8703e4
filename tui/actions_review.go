package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/text"
	"director/tui/internal/ui"
)

// The actions of a review that other code refers to.
const (
	land         ui.ActionName = "land"
	updateBase   ui.ActionName = "update"
	openPull     ui.ActionName = "pull_request"
	sendFeedback ui.ActionName = "feedback"
	showQueue    ui.ActionName = "landings"

	nextFile      ui.ActionName = "next_file"
	listFiles     ui.ActionName = "files"
	sinceLastLook ui.ActionName = "since"
	refreshDiff   ui.ActionName = "refresh"
	comment       ui.ActionName = "comment"
	dropComment   ui.ActionName = "drop_comment"
	nextComment   ui.ActionName = "next_comment"
	sendComments  ui.ActionName = "send_comments"
	copyComments  ui.ActionName = "copy_comments"
)

func reviewActions() []*action {
	return []*action{
		{
			name: "diff", keys: []string{"d"}, help: "Read and comment on the changes",
			whyNot: needsSession, run: onSession((*flows).showDiff),
			labelNow: labelIf("diff", func(s *session) bool { return s.FilesChanged != 0 }),
		},
		onWork(needsWorktree, (*flows).offerLanding, action{
			name: land, keys: []string{"L"}, onMarks: landMarked, help: "Land the work on its base",
			labelNow: labelIf("land", func(s *session) bool {
				if s.run != nil && s.run.MaxRounds > 0 {
					return s.run.State == fleet.Approved
				}
				return s.FilesChanged != 0 && s.State != fleet.Working && !s.Landing.Open() && s.Landing != fleet.LandingDone
			}),
		}),
		onWork(needsWorktree, (*flows).offerUpdate, action{name: updateBase, keys: []string{"B"}, help: "Bring the base into the branch"}),
		onWork(needsWorktree, (*flows).offerReview, action{name: "review", keys: []string{"V"}, help: "Ask an agent for a review", leadsToTyping: true}),
		onWork(needsWorktree, (*flows).offerPull, action{name: openPull, keys: []string{"O"}, help: "Push, and open a pull request"}),
		onWork(needsFeedback, (*flows).sendFeedback, action{name: sendFeedback, keys: []string{"F"}, help: "Send the pull request's feedback", label: "send feedback"}),
		{
			name: showQueue, keys: []string{"Q"}, help: "Show the queue of landings",
			run: flow((*flows).openQueue), inDiff: func(d *diffPage) tea.Cmd { return d.openQueue() },
			labelNow: labelIf("landings", func(s *session) bool { return s.Landing.Open() || s.Landing == fleet.LandingRefused }),
		},
		{
			name: workflows, keys: []string{"w"}, help: "Run a workflow, or judge its run",
			run: flow((*flows).openWorkflows), labelNow: labelIf("workflow", func(s *session) bool { return s.run != nil || s.RunState == fleet.Landed }),
		},
	}
}

// labelIf has the footer offer an action only on some sessions.
func labelIf(label string, test func(*session) bool) func(*model) string {
	return func(m *model) string {
		if s := m.outline.selectedSession(); s != nil && test(s) {
			return label
		}
		return ""
	}
}

// onWork completes an action that works alike on the rail and in the diff. On a Reviewer, it is about the work under review.
func onWork(whyNot func(*session) string, run func(*flows, *session) tea.Cmd, a action) *action {
	a.whyNot = func(m *model) string {
		if s := m.outline.selectedSession(); s != nil {
			return whyNot(m.flows.author(s))
		}
		return needsSession(m)
	}
	a.run = onSession(func(f *flows, s *session) tea.Cmd { return run(f, f.author(s)) })
	a.inDiff = func(d *diffPage) tea.Cmd {
		s := d.author(d.owner())
		if reason := whyNot(s); reason != "" {
			d.status.inform(reason)
			return nil
		}
		return run(d.flows, s)
	}
	return &a
}

func needsWorktree(s *session) string {
	if s.Worktree == "" {
		return s.Name + " has no worktree of its own."
	}
	return ""
}

func needsFeedback(s *session) string {
	switch {
	case s.hasFeedback():
		return ""
	case s.PullRequest.Error != "":
		return "The forge could not be asked: " + text.Line(s.PullRequest.Error)
	case s.PullRequest.Number == 0:
		return s.Name + " has no pull request."
	default:
		return "Its pull request has no failed check, and no request for changes."
	}
}

func diffActions() []*action {
	return []*action{
		{name: comment, keys: []string{"c", "enter"}, help: "Comment on the line, or edit", inDiff: (*diffPage).comment},
		{name: "select_lines", keys: []string{"v"}, help: "Select several lines, or stop", inDiff: moveDiff((*diffPage).toggleRange)},
		{name: dropComment, keys: []string{"x"}, help: "Drop the comment", inDiff: (*diffPage).dropComment},
		{name: nextComment, keys: []string{"n"}, help: "The next comment", inDiff: moveDiff(func(d *diffPage) { d.goToComment(1) })},
		{name: "previous_comment", keys: []string{"N"}, help: "The previous comment", inDiff: moveDiff(func(d *diffPage) { d.goToComment(-1) })},
		{name: sendComments, keys: []string{"S"}, help: "Send all comments as one prompt", inDiff: (*diffPage).offerToSend},
		{name: copyComments, keys: []string{"y"}, help: "Copy that prompt", inDiff: (*diffPage).copyComments},
		{name: sinceLastLook, keys: []string{"s"}, help: "Since you last looked, or all", inDiff: (*diffPage).toggleSince},
		{name: refreshDiff, keys: []string{"r"}, help: "Compare again", inDiff: func(d *diffPage) tea.Cmd { return d.refresh(d.changes.Since) }},
		{name: listFiles, keys: []string{"f", "/"}, help: "List the files, and go to one", inDiff: (*diffPage).pickFile},
		{name: nextFile, keys: []string{"l", "right", "tab"}, help: "The next file", inDiff: moveDiff(func(d *diffPage) { d.view.jump(1, fileHeading) })},
		{name: "previous_file", keys: []string{"h", "left", "shift+tab"}, help: "The previous file", inDiff: moveDiff(func(d *diffPage) { d.view.jump(-1, fileHeading) })},
		{name: "next_change", keys: []string{"]"}, help: "The next change", inDiff: moveDiff(func(d *diffPage) { d.view.jump(1, hunkHeading) })},
		{name: "previous_change", keys: []string{"["}, help: "The previous change", inDiff: moveDiff(func(d *diffPage) { d.view.jump(-1, hunkHeading) })},
		{name: "read_on", keys: []string{"space"}, help: "Move a screen down", inDiff: moveDiff(func(d *diffPage) { d.view.scrollBy(max(d.view.height-2, 1)) })},
	}
}
