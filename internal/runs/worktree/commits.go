package worktree

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"director/fleet"
)

// startRef marks the commit that a submodule was checked out at, which came from elsewhere.
const startRef = "refs/director/start"

// ref is one that names a commit, perhaps through a tag.
type ref struct {
	name   string
	commit fleet.Commit
}

func (r runner) refs(ctx context.Context, prefixes ...string) (refs []ref, err error) {
	printed, err := r.run(ctx, append([]string{"for-each-ref", "--format=%(refname) %(objectname) %(*objectname)"}, prefixes...)...)
	for _, line := range lines(printed) {
		fields := strings.Fields(line)
		refs = append(refs, ref{fields[0], fleet.Commit(fields[len(fields)-1])})
	}
	return refs, err
}

// logEntry is one move of a ref.
type logEntry struct {
	ref
	message string
}

func (r runner) reflog(ctx context.Context, of string) (log []logEntry, err error) {
	printed, err := r.run(ctx, "log", "--walk-reflogs", "--no-show-signature", "--no-color", "--encoding=UTF-8", "--format=%H %gD %gs", of, "--")
	for _, line := range lines(printed) {
		if fields := strings.SplitN(line, " ", 3); len(fields) == 3 {
			name, _, _ := strings.Cut(fields[1], "@{")
			log = append(log, logEntry{ref{name, fleet.Commit(fields[0])}, fields[2]})
		}
	}
	return log, err
}

func loggedCommits(log []logEntry) (commits []fleet.Commit) {
	for _, entry := range log {
		commits = append(commits, entry.commit)
	}
	return commits
}

// formerHeads is where a checkout has been. On a branch with no commit git will not show HEAD's log
// alone, so every log is taken.
func (r runner) formerHeads(ctx context.Context) (commits []fleet.Commit) {
	if log, err := r.reflog(ctx, "HEAD"); err == nil {
		return loggedCommits(log)
	}
	printed, _ := r.run(ctx, "rev-list", "--no-walk", "--single-worktree", "--reflog")
	for _, commit := range lines(printed) {
		commits = append(commits, fleet.Commit(commit))
	}
	return commits
}

// namedInFiles is the commits that a checkout remembers outside its refs and their logs.
func namedInFiles(gitDir string) (commits []fleet.Commit) {
	for _, name := range []string{
		"ORIG_HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "MERGE_AUTOSTASH",
		"rebase-merge/autostash", "rebase-merge/orig-head", "rebase-apply/autostash", "rebase-apply/orig-head",
	} {
		for _, commit := range lines(readSmall(filepath.Join(gitDir, name))) {
			commits = append(commits, fleet.Commit(commit))
		}
	}
	return commits
}

// beyond finds the commits that are in the history of none of the safe ones, and returns the
// fewest from which all of those can be reached. It passes over any that no longer exist.
func (r runner) beyond(ctx context.Context, commits, safe []fleet.Commit) (tips []fleet.Commit, err error) {
	var input strings.Builder
	for _, commit := range commits {
		if commit != "" {
			fmt.Fprintln(&input, commit)
		}
	}
	if input.Len() == 0 {
		return nil, nil
	}
	for _, commit := range safe {
		fmt.Fprintln(&input, "^"+commit)
	}
	printed, err := r.with("GIT_NO_REPLACE_OBJECTS=1").feed(ctx, input.String(), "rev-list", "--ignore-missing", "--topo-order", "--parents", "--stdin")
	isParent := map[string]bool{}
	for _, line := range lines(printed) {
		family := strings.Fields(line)
		if !isParent[family[0]] {
			tips = append(tips, fleet.Commit(family[0]))
		}
		for _, parent := range family[1:] {
			isParent[parent] = true
		}
	}
	return tips, err
}

// holds reports whether a commit can be reached from one of the repository's refs. HEAD does not count, as it moves on.
func (r runner) holds(ctx context.Context, commit fleet.Commit) bool {
	printed, err := r.run(ctx, "rev-list", "--max-count=1", string(commit), "--not", "--glob=refs/*")
	return err == nil && printed == ""
}

// visits are the moves of a ref that make no commit.
var visits = regexp.MustCompile(`^(checkout|reset|branch|fetch)\b`)

// ownCommits is what a whole repository has that neither came from its remotes nor has gone to them.
// Current are those that a ref or the stash has. All adds those that were amended, rebased or left behind.
func (g Git) ownCommits(ctx context.Context, gitDir string) (current, all []fleet.Commit, err error) {
	r := g.alone(gitDir)
	log, logErr := r.reflog(ctx, "--all")
	refs, err := r.refs(ctx)
	if err = cmp.Or(err, logErr); err != nil {
		return nil, nil, err
	}
	var safe []fleet.Commit
	current, all = []fleet.Commit{r.commit(ctx, "HEAD")}, namedInFiles(gitDir)
	made := map[fleet.Commit]bool{}
	for _, entry := range log {
		switch {
		case strings.HasPrefix(entry.name, "refs/remotes/"):
		case strings.HasPrefix(entry.message, "clone: "):
			safe = append(safe, entry.commit)
		case entry.name == "refs/stash":
			current = append(current, entry.commit)
		default:
			all = append(all, entry.commit)
			made[entry.commit] = made[entry.commit] || !visits.MatchString(entry.message)
		}
	}
	hasRemote := len(r.settings(ctx, "--local", "--get-regexp", `^remote\..*\.url$`)) > 0
	isMirror := len(r.settings(ctx, "--local", "--get-regexp", `^remote\..*\.mirror$`)) > 0 && len(log) == 0
	if isMirror {
		return nil, nil, nil
	}
	for _, ref := range refs {
		// Git does not record where a tag came from, so one on a commit that was not made here counts as fetched.
		fetchedTag := strings.HasPrefix(ref.name, "refs/tags/") && hasRemote && len(log) > 0 && !made[ref.commit]
		if fetchedTag || ref.name == startRef || strings.HasPrefix(ref.name, "refs/remotes/") {
			safe = append(safe, ref.commit)
		} else {
			current = append(current, ref.commit)
		}
	}
	if all, err = r.beyond(ctx, slices.Concat(current, all), safe); err != nil || len(all) == 0 {
		return nil, nil, err
	}
	current, err = r.beyond(ctx, current, safe)
	return current, all, err
}

func shortNames(commits []fleet.Commit) (names []string) {
	for _, commit := range commits {
		names = append(names, commit.Short())
	}
	return names
}
