package fleet

// PullState is whether a pull request is still open.
type PullState string

// The states of a pull request.
const (
	PullOpen   PullState = "open"
	PullDraft  PullState = "draft"
	PullMerged PullState = "merged"
	PullClosed PullState = "closed"
)

// ChecksState sums up a pull request's checks.
type ChecksState string

// The states of checks.
const (
	NoChecks      ChecksState = "none"
	ChecksPending ChecksState = "pending"
	ChecksPassed  ChecksState = "passed"
	ChecksFailed  ChecksState = "failed"
)

// PullReview sums up a pull request's reviews.
type PullReview string

// The states of reviews.
const (
	NotReviewed      PullReview = "none"
	PullApproved     PullReview = "approved"
	ChangesRequested PullReview = "changes-requested"
)
