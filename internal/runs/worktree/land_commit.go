package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"director/fleet"
)

// Prepare works out the commit that brings exactly a job's work to a worktree's target, or says why
// there can be none. It moves nothing.
func (g Git) Prepare(ctx context.Context, w *fleet.Worktree, j *fleet.LandingJob) (Landing, error) {
	r := g.repository(w.GitDir)
	l := Landing{Worktree: w, From: r.tip(ctx, w.Target())}
	if l.From == "" {
		return l, errTargetGone(w)
	}
	base := g.withSquash(ctx, w, l.From)
	switch {
	case r.contains(ctx, string(base), j.Work):
		return l, nil
	case !j.Squash && r.contains(ctx, string(j.Work), l.From):
		l.To = j.Work
		return l, nil
	}
	tree, err := g.mergeTree(ctx, w, base, j.Work)
	if conflicts := (conflictError{}); errors.As(err, &conflicts) {
		return l, &fleet.WorkError{Reason: err.Error(), Output: "Files in conflict:\n" + strings.Join(first(conflicts), "\n")}
	} else if err != nil {
		return l, err
	}
	parents, message := []string{"-p", string(l.From), "-p", string(j.Work)}, fmt.Sprintf("Merge branch '%s'\n\n%s", j.Branch, j.Name)
	if j.Squash {
		if had, _ := r.run(ctx, "rev-parse", string(l.From)+"^{tree}"); had == tree {
			return l, nil
		}
		parents, message = parents[:2], cmp.Or(j.Message, r.squashMessage(ctx, base, j))
	}
	// Unlike git commit, commit-tree does not read commit.gpgSign.
	if j.Identity.Signs {
		parents = append(parents, "--gpg-sign")
	}
	made, err := g.near(w.Origin, w.GitDir).as(j.Identity).feed(ctx, strings.TrimSpace(message)+"\n", append([]string{"commit-tree", tree}, parents...)...)
	l.To = fleet.Commit(made)
	return l, err
}

func errTargetGone(w *fleet.Worktree) error {
	return fmt.Errorf("the branch %s is gone: make it again", w.Target())
}

// squashMessage is that of the only commit, or else lists the commits under the session's name.
func (r runner) squashMessage(ctx context.Context, base fleet.Commit, j *fleet.LandingJob) string {
	printed, _ := r.run(ctx, "log", "-z", "--reverse", "--no-merges", "--no-show-signature", "--format=%B", string(j.Work), "^"+string(base), "--")
	messages := entries(printed)
	if len(messages) == 1 {
		return messages[0]
	}
	return j.Name + "\n\n* " + strings.Join(messages, "\n* ")
}

// withSquash is a base to merge a worktree's work with. If the base has some of that work as a
// squash, it is a stand-in with the same files that has the work's history too. Otherwise git would
// take each later change to the same lines for a conflict. No ref ever leads to the stand-in.
func (g Git) withSquash(ctx context.Context, w *fleet.Worktree, base fleet.Commit) fleet.Commit {
	r := g.repository(w.GitDir)
	if w.Squashed.As == "" || !r.contains(ctx, string(base), w.Squashed.As) {
		return base
	}
	const nobody, date = "Director <director@invalid>", "@1000000000 +0000"
	made, _ := r.as(fleet.Identity{Author: nobody, Committer: nobody}).with("GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date).
		run(ctx, "commit-tree", string(base)+"^{tree}", "-p", string(base), "-p", string(w.Squashed.Work), "-m", "Stand in for a squash")
	return cmp.Or(fleet.Commit(made), base)
}

// Identity is who git would say made a commit in a worktree's origin, and how it would sign it.
func (g Git) Identity(ctx context.Context, w *fleet.Worktree) (id fleet.Identity, err error) {
	r := g.near(w.Origin, w.GitDir)
	who := func(variable string) string {
		printed, _ := r.run(ctx, "var", variable)
		return printed[:strings.LastIndex(printed, ">")+1]
	}
	id.Author, id.Committer = who("GIT_AUTHOR_IDENT"), who("GIT_COMMITTER_IDENT")
	signs, err := r.run(ctx, "config", "--type=bool", "--default=false", "commit.gpgsign")
	if id.Signs = signs == "true"; id.Signs {
		id.SigningKey, _ = r.run(ctx, "config", "user.signingkey")
		id.KeyFormat, _ = r.run(ctx, "config", "gpg.format")
	}
	return id, err
}

// as leaves to git's settings whatever an identity lacks.
func (r runner) as(id fleet.Identity) runner {
	for role, who := range map[string]string{"AUTHOR": id.Author, "COMMITTER": id.Committer} {
		if name, email, found := strings.Cut(strings.TrimSuffix(who, ">"), " <"); found {
			r = r.with("GIT_"+role+"_NAME="+name, "GIT_"+role+"_EMAIL="+email)
		}
	}
	for key, value := range map[string]string{"user.signingkey": id.SigningKey, "gpg.format": id.KeyFormat} {
		if value != "" {
			r = r.setting(key, value)
		}
	}
	return r
}
