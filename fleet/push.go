package fleet

import "time"

const (
	// A pull request is asked about less often the longer nothing has happened to it.
	shortestPullInterval = 15 * time.Second
	longestPullInterval  = 15 * time.Minute
	// pullSearch is how long a pushed branch is watched for a pull request to appear.
	pullSearch = time.Hour
)

// ForgeRepository is a repository on a forge. The tags are the stored format.
type ForgeRepository struct {
	Host  string `json:"host"`
	Owner string `json:"owner"`
	Name  string `json:"name"`
}

// String is the repository as gh names it.
func (r ForgeRepository) String() string { return r.Host + "/" + r.Owner + "/" + r.Name }

// Push is what is known of a worktree's branch once it has been pushed. The tags are the stored format.
type Push struct {
	Commit Commit `json:"commit"`
	// Repository is where its pull request would be. It is empty for a remote that is on no forge.
	Repository ForgeRepository `json:"repository,omitzero"`
	// Owner has the repository that it was pushed to, which may be a fork.
	Owner string `json:"owner,omitempty"`

	Pull Pull `json:"pull,omitzero"`
	// Error says why Pull may be old.
	Error    string `json:"error,omitempty"`
	Followed bool   `json:"followed,omitempty"`
	// Active is the time of the last push, end of a turn or change on the forge.
	Active time.Time `json:"active,omitzero"`
}

// Interval is how long to wait after asking the forge at a given time.
func (p Push) Interval(asked time.Time) time.Duration {
	interval := asked.Sub(p.Active) / 4
	if p.Pull.Checks == ChecksPending {
		interval /= 3
	}
	return min(max(interval, shortestPullInterval), longestPullInterval)
}

// NotePush records that a worktree's branch has been pushed, and follows it if it is on a forge.
func (f *Fleet) NotePush(id WorktreeID, commit Commit, repository ForgeRepository, owner string, now time.Time) {
	f.editPush(id, func(p *Push) {
		if p.Repository != repository {
			*p = Push{Repository: repository}
		}
		p.Commit, p.Owner, p.Active, p.Followed = commit, owner, now, repository.Host != ""
	})
}

// ExpectPullNews follows a pushed branch closely again, as its agent may have opened or changed a pull request.
func (f *Fleet) ExpectPullNews(id WorktreeID, now time.Time) {
	f.editPush(id, func(p *Push) {
		if p.Repository.Host != "" && (p.Pull.Number == 0 || p.Pull.State.Open()) {
			p.Active, p.Followed = now, true
		}
	})
}

// NotePull records a forge's answer, which is the zero Pull if it has none.
func (f *Fleet) NotePull(id WorktreeID, pull Pull, now time.Time) {
	f.editPush(id, func(p *Push) {
		if pull != p.Pull {
			p.Active = now
		}
		p.Pull, p.Error = pull, ""
		p.Followed = pull.State.Open() || pull.Number == 0 && now.Sub(p.Active) < pullSearch
	})
}

// NotePullFailure records why a forge gave no answer, and keeps its last one. The branch stays
// followed, unless no pull request is open and the failure is one that only the person can mend.
func (f *Fleet) NotePullFailure(id WorktreeID, reason string, needsPerson bool, now time.Time) {
	f.editPush(id, func(p *Push) {
		p.Error = reason
		p.Followed = p.Pull.State.Open() || !needsPerson && now.Sub(p.Active) < 24*time.Hour
	})
}

func (f *Fleet) editPush(id WorktreeID, change func(*Push)) {
	w := f.Worktrees[id]
	if w == nil {
		return
	}
	push := w.Push
	change(&push)
	if push != w.Push {
		edit(f.Worktrees, id).Push = push
	}
}
