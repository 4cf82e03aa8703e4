package worktree

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"director/fleet"
)

// Remote is one of a repository's remotes. Its addresses may hold a password, so they are never shown or stored.
type Remote struct {
	Name, URL, PushURL string
	// Default is what `gh repo set-default` has noted on it: "base", or another repository.
	Default string
}

// Route is the way from a worktree's branch to a pull request.
type Route struct {
	// Head is the remote that the branch goes to, and Target the one that has its base.
	Head, Target Remote
	// Base is the branch of the Target that the work is for. It is empty if the worktree's base is no branch.
	Base string
}

// Route reads the user's settings as git and gh do. PushedTo, if known, is the remote that has the branch.
// The Head has no name if there is no remote to choose.
func (g Git) Route(ctx context.Context, w *fleet.Worktree, pushedTo string) Route {
	r := g.near(w.Path, w.GitDir)
	values := map[string]string{}
	for _, s := range r.settings(ctx, "--get-regexp", `^(branch|remote)\.`) {
		values[s.key] = s.value
	}
	remotes := r.remotes(ctx)
	var chosen, ofBase, only string
	route := Route{Base: w.Target()}
	for i, remote := range remotes {
		if remotes[i].Default = values["remote."+remote.Name+".gh-resolved"]; remotes[i].Default != "" {
			chosen = remote.Name
		}
		if branch, found := strings.CutPrefix(w.Base, "refs/remotes/"+remote.Name+"/"); found {
			ofBase, route.Base = remote.Name, branch
		}
	}
	if len(remotes) == 1 {
		only = remotes[0].Name
	}
	firstOf := func(names ...string) Remote {
		for _, name := range names {
			if i := slices.IndexFunc(remotes, func(r Remote) bool { return r.Name == name }); i >= 0 {
				return remotes[i]
			}
		}
		return Remote{}
	}
	tracked := values["branch."+w.Target()+".remote"]
	// A push remote that does not exist is not passed over: the work would go where the user did not want it.
	if wanted := cmp.Or(pushedTo, values["branch."+w.Branch+".pushremote"], values["remote.pushdefault"]); wanted != "" {
		route.Head = firstOf(wanted)
	} else {
		route.Head = firstOf(values["branch."+w.Branch+".remote"], "origin", only, tracked, ofBase)
	}
	route.Target = firstOf(chosen, ofBase, "upstream", tracked, "origin", route.Head.Name)
	return route
}

// remotes has the addresses after url.*.insteadOf.
func (r runner) remotes(ctx context.Context) (remotes []Remote) {
	printed, _ := r.run(ctx, "remote", "--verbose")
	for _, line := range lines(printed) {
		name, rest, _ := strings.Cut(line, "\t")
		if len(remotes) == 0 || remotes[len(remotes)-1].Name != name {
			remotes = append(remotes, Remote{Name: name})
		}
		last := &remotes[len(remotes)-1]
		if url, _, found := strings.Cut(rest, " (fetch)"); found {
			last.URL = url
		} else if url, found := strings.CutSuffix(rest, " (push)"); found {
			last.PushURL = cmp.Or(last.PushURL, url)
		}
	}
	return remotes
}

// LastPush is the remote that a worktree's branch was last seen on, and its commit there, or nothing.
// It reads git's files, and starts git only where refs are not kept in those.
func (g Git) LastPush(ctx context.Context, w *fleet.Worktree) (remote string, commit fleet.Commit) {
	var latest time.Time
	for _, dir := range children(filepath.Join(w.GitDir, "refs", "remotes")) {
		path := filepath.Join(dir, w.Branch)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.ModTime().After(latest) {
			remote, commit, latest = filepath.Base(dir), fleet.Commit(readSmall(path)), info.ModTime()
		}
	}
	if commit != "" {
		return remote, commit
	}
	listed := readSmall(filepath.Join(w.GitDir, "packed-refs"))
	if isFolder(filepath.Join(w.GitDir, "reftable")) {
		listed, _ = g.repository(w.GitDir).run(ctx, "for-each-ref", "--format=%(objectname) %(refname)", "refs/remotes/*/"+w.Branch)
	}
	for line := range strings.SplitSeq(listed, "\n") {
		if !strings.HasSuffix(line, w.Branch) {
			continue
		}
		object, name, _ := strings.Cut(line, " refs/remotes/")
		if remote, branch, _ := strings.Cut(name, "/"); branch == w.Branch {
			return remote, fleet.Commit(object)
		}
	}
	return "", ""
}
