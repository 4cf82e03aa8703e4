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

// Open reports whether the pull request is neither merged nor closed.
func (s PullState) Open() bool { return s == PullOpen || s == PullDraft }

// Pull is a pull request as its forge last gave it. Its Number is zero if none is known. The tags are the stored format.
type Pull struct {
	Number int         `json:"number,omitempty"`
	URL    string      `json:"url,omitempty"`
	State  PullState   `json:"state,omitempty"`
	Checks ChecksState `json:"checks,omitempty"`
	Review PullReview  `json:"review,omitempty"`
}
