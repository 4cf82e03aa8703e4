package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"director/fleet"
)

const feedbackQuery = `query Feedback($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    headRefOid
    commits(last: 1) { nodes { commit { statusCheckRollup { contexts(first: 100) { nodes {
      ... on CheckRun { name conclusion detailsUrl title summary }
      ... on StatusContext { context state targetUrl description }
    } } } } } }
    latestOpinionatedReviews(first: 30, writersOnly: true) { nodes { state body author { login } } }
    reviewThreads(last: 100) { nodes {
      isResolved isOutdated path line originalLine
      comments(first: 20) { nodes { body viewerDidAuthor author { login } } }
    } }
  } }
}`

// The limits are in characters. Checks and reviews each have a share, so that neither crowds the other out.
const (
	maxQuote = 1500
	maxShare = 8000
)

var failedStates = []string{"FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE", "ACTION_REQUIRED", "CANCELLED"}

// check is a check run, which has the first row of fields, or a commit's status.
type check struct {
	Name, Conclusion, DetailsURL, Title, Summary string
	Context, State, TargetURL, Description       string
}

// remark is a review, or a comment on a line.
type remark struct {
	State, Body     string
	Author          user
	ViewerDidAuthor bool
}

type thread struct {
	IsResolved, IsOutdated bool
	Path                   string
	Line, OriginalLine     int
	Comments               nodes[remark]
}

type feedback struct {
	HeadRefOid fleet.Commit
	Commits    nodes[struct {
		Commit struct {
			StatusCheckRollup struct{ Contexts nodes[check] }
		}
	}]
	LatestOpinionatedReviews nodes[remark]
	ReviewThreads            nodes[thread]
}

// Feedback is the prompt that tells a session's agent of its pull request's failed checks and requests for changes.
func (f *Forge) Feedback(ctx context.Context, s *fleet.Session) (string, error) {
	if err := f.checkAgent(s.ID); err != nil {
		return "", err
	}
	f.asking.Lock()
	defer f.asking.Unlock()
	w := f.ledger.Now().Worktrees[s.Worktree]
	if w == nil || w.Push.Repository.Host == "" {
		return "", noPull(s)
	}
	f.mu.Lock()
	c := f.clientFor(w.Push.Repository)
	f.mu.Unlock()
	if err := f.refresh(ctx, c, w); err != nil {
		return "", err
	}
	if w = f.ledger.Now().Worktrees[w.ID]; w == nil || w.Push.Pull.Number == 0 {
		return "", noPull(s)
	}
	pull := w.Push.Pull
	if !pull.State.Open() {
		return "", fmt.Errorf("pull request #%d is %s", pull.Number, pull.State)
	}
	r, err := c.query(ctx, feedbackQuery, map[string]any{"owner": w.Push.Repository.Owner, "name": w.Push.Repository.Name, "number": pull.Number})
	var repository struct{ PullRequest feedback }
	if err := cmp.Or(err, r.field("repository", &repository)); err != nil {
		return "", err
	}
	prompt := repository.PullRequest.prompt(pull)
	if prompt == "" {
		return "", fmt.Errorf("pull request #%d has no failed check and no request for changes", pull.Number)
	}
	// The agent may have left its terminal to a shell while the forge was asked.
	return prompt, f.checkAgent(s.ID)
}

func noPull(s *fleet.Session) error {
	return fmt.Errorf("session %s has no pull request: open one with `director session pr %d`", s, s.Number)
}

func (f *Forge) checkAgent(id fleet.SessionID) error {
	switch s := f.ledger.Now().Sessions[id]; {
	case s == nil:
		return errors.New("the session has been removed")
	case !s.Live():
		return fmt.Errorf("session %s has ended: restart it first", s)
	case !s.IsAgent():
		return fmt.Errorf("session %s runs no agent, and a shell would take the feedback for commands", s)
	}
	return nil
}
