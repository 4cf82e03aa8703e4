package forge

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"director/fleet"
)

// Anybody can review a public repository's pull request, so only those who may write to it count.
const statusFields = `fragment status on PullRequest {
  number url state isDraft createdAt headRefOid headRepositoryOwner { login } reviewDecision
  latestOpinionatedReviews(first: 30, writersOnly: true) { nodes { state } }
  commits(last: 1) { nodes { commit { statusCheckRollup { state } } } }
}`

const statusOfBranch = `  b%[1]d: repository(owner: $owner%[1]d, name: $name%[1]d) {
    pullRequests(headRefName: $branch%[1]d, first: 10, orderBy: {field: CREATED_AT, direction: DESC}) { nodes { ...status } }
  }
`

var errUnlisted = errors.New("the forge no longer lists it for this branch")

type nodes[T any] struct{ Nodes []T }

type user struct{ Login string }

// status is a pull request in the forge's words.
type status struct {
	Number                     int
	URL, State, ReviewDecision string
	IsDraft                    bool
	CreatedAt                  time.Time
	HeadRefOid                 fleet.Commit
	HeadRepositoryOwner        user
	LatestOpinionatedReviews   nodes[struct{ State string }]
	Commits                    nodes[struct {
		Commit struct{ StatusCheckRollup struct{ State string } }
	}]
}

// allowance is what is left of an account's rate limit. Its Limit is zero on a forge that has none.
type allowance struct {
	Limit, Remaining int
	ResetAt          time.Time
}

// answer is what was learned of one branch. With an error, the pull request is the last one known.
type answer struct {
	pull fleet.Pull
	err  error
}

// statuses asks about all of the worktrees' branches in one query.
func (c client) statuses(ctx context.Context, batch []*fleet.Worktree) (answers []answer, left allowance, err error) {
	var parameters []string
	var fields strings.Builder
	variables := map[string]any{}
	for i, w := range batch {
		parameters = append(parameters, fmt.Sprintf("$owner%[1]d: String!, $name%[1]d: String!, $branch%[1]d: String!", i))
		fmt.Fprintf(&fields, statusOfBranch, i)
		variables[fmt.Sprint("owner", i)], variables[fmt.Sprint("name", i)] = w.Push.Repository.Owner, w.Push.Repository.Name
		variables[fmt.Sprint("branch", i)] = w.Branch
	}
	query := fmt.Sprintf("query Statuses(%s) {\n  rateLimit { limit remaining resetAt }\n%s}\n%s", strings.Join(parameters, ", "), &fields, statusFields)
	r, err := c.query(ctx, query, variables)
	if err != nil {
		return nil, left, err
	}
	_ = r.field("rateLimit", &left)
	for i, w := range batch {
		answers = append(answers, r.answerFor(fmt.Sprint("b", i), w))
	}
	return answers, left, nil
}

func (r reply) answerFor(field string, w *fleet.Worktree) answer {
	var repository struct{ PullRequests nodes[status] }
	err := r.field(field, &repository)
	last, pull := w.Push.Pull, choose(w, repository.PullRequests.Nodes)
	switch {
	case err == nil && pull.Number == 0 && last.Number != 0:
		return answer{last, errUnlisted}
	case err != nil && pull.Number == 0:
		return answer{last, err}
	case err != nil && pull.Number == last.Number:
		// A token may be allowed to read a pull request and not its checks.
		pull.Checks, pull.Review = last.Checks, last.Review
	}
	return answer{pull, err}
}

// choose prefers an open pull request to the newest. It passes over those of other people's forks,
// and those that were over before the worktree used the branch's name again.
func choose(w *fleet.Worktree, newestFirst []status) (chosen fleet.Pull) {
	for _, s := range newestFirst {
		known, owned := s.Number == w.Push.Pull.Number, strings.EqualFold(s.HeadRepositoryOwner.Login, w.Push.Owner)
		switch pull := s.pull(); {
		case s.Number <= 0 || !known && !owned && s.HeadRefOid != w.Push.Commit:
		case pull.State.Open():
			return pull
		case chosen.Number == 0 && (known || s.HeadRefOid == w.Push.Commit || s.CreatedAt.After(w.Created)):
			chosen = pull
		}
	}
	return chosen
}

// webAddress waits until it is needed, as its counted repeat would cost every command half a millisecond.
var webAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^https?://[!-~]{1,500}$`) })

// link is a web address, or nothing.
func link(s string) string { return webAddress().FindString(s) }

func (s status) pull() fleet.Pull {
	pull := fleet.Pull{Number: s.Number, URL: link(s.URL), State: fleet.PullOpen, Checks: fleet.NoChecks, Review: s.review()}
	switch {
	case s.State == "MERGED":
		pull.State = fleet.PullMerged
	case s.State == "CLOSED":
		pull.State = fleet.PullClosed
	case s.IsDraft:
		pull.State = fleet.PullDraft
	}
	for _, last := range s.Commits.Nodes {
		switch last.Commit.StatusCheckRollup.State {
		case "SUCCESS":
			pull.Checks = fleet.ChecksPassed
		case "FAILURE", "ERROR":
			pull.Checks = fleet.ChecksFailed
		case "PENDING", "EXPECTED":
			pull.Checks = fleet.ChecksPending
		}
	}
	return pull
}

// review reads the reviews themselves too, since a repository that requires none gives no decision.
func (s status) review() fleet.PullReview {
	given := map[string]bool{s.ReviewDecision: true}
	for _, r := range s.LatestOpinionatedReviews.Nodes {
		given[r.State] = true
	}
	switch {
	case given["CHANGES_REQUESTED"]:
		return fleet.ChangesRequested
	case given["APPROVED"] && !given["REVIEW_REQUIRED"]:
		return fleet.PullApproved
	}
	return fleet.NotReviewed
}
