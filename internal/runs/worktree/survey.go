package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
)

// maxNames is how many paths or commits a loss lists.
const maxNames = 100

// Survey is what the removal of a worktree would cost, and what it must save.
type Survey struct {
	// Losses are what only force gives up.
	Losses []api.Loss

	git     Git
	ignored []string
	// root is the folder to be deleted.
	root string
	// entry is git's own folder for the worktree. It is empty if that is not to be deleted.
	entry string
	// branchTip is set if the worktree's branch goes too.
	branchTip fleet.Commit
	// strays are the commits that nothing else would lead to.
	strays []strays
	// foreign is the checkouts inside the folder that are not Director's to delete.
	foreign []string
	// submodulePaths has the place of each submodule that is checked out, by its repository.
	submodulePaths map[string]string
}

// strays are commits of one repository, and the repository that is to keep them.
type strays struct {
	from, to string
	commits  []fleet.Commit
}

// Survey answers what would be lost with a worktree. It changes nothing. What it cannot find out counts as a loss.
func (g Git) Survey(ctx context.Context, w *fleet.Worktree, keepBranch bool) *Survey {
	s := &Survey{git: g, root: w.Path, entry: entryOf(w), submodulePaths: map[string]string{}}
	if lock := filepath.Join(s.entry, "locked"); s.entry != "" && exists(lock) {
		s.lose(api.LossLock, "a lock", lines(readSmall(lock))...)
	}
	commitsErr := s.addCommits(ctx, w, keepBranch)
	// The files come late, as they are the most likely to change meanwhile.
	filesErr := s.addFolder(ctx, w)
	commitsErr = cmp.Or(commitsErr, s.addSubmoduleCommits(ctx, w))
	if commitsErr != nil {
		// Commits that cannot be listed cannot be saved, so they stay where they are.
		s.entry, s.branchTip = "", ""
	}
	if err := cmp.Or(commitsErr, filesErr); err != nil {
		s.lose(api.LossUnknown, "contents that cannot be checked", err.Error())
	}
	return s
}

// Ignored is the first of the files and folders that git ignores. They are no loss.
func (s *Survey) Ignored() []string { return first(s.ignored) }

func first(names []string) []string { return append([]string{}, names[:min(len(names), maxNames)]...) }

func (s *Survey) lose(kind api.LossKind, what string, names ...string) {
	if len(names) > 0 {
		what += " (" + some(names) + ")"
	}
	s.Losses = append(s.Losses, api.Loss{Kind: kind, Text: text.Line(what), Names: first(names)})
}

// loseAny is lose, unless there are no names.
func (s *Survey) loseAny(kind api.LossKind, what string, names []string) {
	if len(names) > 0 {
		s.lose(kind, what, names...)
	}
}

// refusal is the losses as an error, or nil.
func (s *Survey) refusal() error {
	if len(s.Losses) == 0 {
		return nil
	}
	return errors.New("it has " + api.DescribeLosses(s.Losses))
}

// addCommits looks at the worktree's branch, and at all that git remembers for this checkout alone.
func (s *Survey) addCommits(ctx context.Context, w *fleet.Worktree, keepBranch bool) error {
	if !isRepository(w.GitDir) {
		return nil
	}
	repository := s.git.repository(w.GitDir)
	var head fleet.Commit
	var private []ref
	var remembered []fleet.Commit
	if s.entry != "" {
		own := s.git.alone(s.entry)
		var err error
		if private, err = own.refs(ctx, "refs/worktree", "refs/bisect", "refs/rewritten"); err != nil {
			return err
		}
		head = own.commit(ctx, "HEAD")
		remembered = slices.Concat(namedInFiles(s.entry), own.formerHeads(ctx), []fleet.Commit{head})
	}

	var unmerged []fleet.Commit
	tip := repository.tip(ctx, w.Branch)
	if tip != "" && !s.git.merged(ctx, w, tip) {
		unmerged = append(unmerged, tip)
	} else if tip != "" && w.OwnBranch && !keepBranch {
		log, err := repository.reflog(ctx, branchRef(w.Branch))
		if err != nil {
			return err
		}
		s.branchTip, remembered = tip, slices.Concat(remembered, loggedCommits(log), []fleet.Commit{tip})
	}
	if !exists(w.Path) {
		unmerged = nil // The branch stays, and whoever deleted the folder has given the work up.
	}
	if head != "" && head != tip && !s.git.merged(ctx, w, head) {
		unmerged = append(unmerged, head)
	}
	s.loseAny(api.LossCommits, "work that is not merged into "+w.BaseName(), shortNames(unmerged))

	shared, err := repository.refs(ctx)
	if err != nil {
		return err
	}
	var safe []fleet.Commit
	for _, ref := range shared {
		if s.branchTip == "" || ref.name != branchRef(w.Branch) {
			safe = append(safe, ref.commit)
		}
	}
	var sole []string
	for _, ref := range private {
		remembered = append(remembered, ref.commit)
		if strings.HasPrefix(ref.name, "refs/worktree/") && !repository.holdsAmong(ctx, ref.commit, safe) {
			sole = append(sole, ref.name)
		}
	}
	s.loseAny(api.LossCommits, "commits that only its own refs have", sole)
	commits, err := repository.beyond(ctx, remembered, safe)
	s.strays = append(s.strays, strays{w.GitDir, w.GitDir, commits})
	return err
}

func (r runner) holdsAmong(ctx context.Context, commit fleet.Commit, safe []fleet.Commit) bool {
	tips, err := r.beyond(ctx, []fleet.Commit{commit}, safe)
	return err == nil && len(tips) == 0
}

// addSubmoduleCommits looks at the submodules' repositories, which git keeps in the worktree's
// entry. It finds those that are no longer checked out too.
func (s *Survey) addSubmoduleCommits(ctx context.Context, w *fleet.Worktree) error {
	if s.entry == "" {
		return nil
	}
	for _, gitDir := range submoduleRepositories(s.entry) {
		current, all, err := s.git.ownCommits(ctx, gitDir)
		if err != nil {
			return err
		}
		name, path := relative(s.entry, gitDir), s.submodulePaths[gitDir]
		others := counterparts(w, name, path)
		current = slices.DeleteFunc(current, func(commit fleet.Commit) bool {
			return slices.ContainsFunc(others, func(other string) bool {
				return s.git.alone(other).holds(ctx, commit) || s.git.alone(other).contains(ctx, "HEAD", commit)
			})
		})
		s.loseAny(api.LossCommits, fmt.Sprintf("commits of the submodule %s that exist nowhere else", cmp.Or(path, filepath.Base(name))), shortNames(current))

		// Another worktree's copy may be removed next.
		lasting := slices.DeleteFunc(others, func(other string) bool { return within(filepath.Join(w.GitDir, "worktrees"), other) })
		keeper := append(lasting, filepath.Join(w.GitDir, "director", name))[0]
		all = slices.DeleteFunc(all, func(commit fleet.Commit) bool { return s.git.alone(keeper).holds(ctx, commit) })
		s.strays = append(s.strays, strays{gitDir, keeper, all})
	}
	return nil
}

// merged reports whether the base or its upstream has a commit, or all of its changes, as after a
// squash. Once the base has been renamed or deleted, any other branch that has the commit will do.
func (g Git) merged(ctx context.Context, w *fleet.Worktree, commit fleet.Commit) bool {
	if commit == w.Start {
		return true
	}
	r := g.repository(w.GitDir)
	has := func(base fleet.Commit) bool {
		if base == "" {
			return false
		} else if base = g.withSquash(ctx, w, base); r.contains(ctx, string(base), commit) {
			return true
		}
		had, _ := r.run(ctx, "rev-parse", string(base)+"^{tree}")
		tree, err := g.mergeTree(ctx, w, base, commit)
		return err == nil && tree == had
	}
	if base := r.commit(ctx, w.Base); base != "" {
		return has(base) || w.Target() != "" && has(r.commit(ctx, w.Target()+"@{upstream}"))
	}
	branches, _ := r.refs(ctx, "--contains", string(commit), "refs/heads")
	return slices.ContainsFunc(branches, func(b ref) bool { return b.name != branchRef(w.Branch) })
}
