// Package forgetest is a stand-in for GitHub's GraphQL API, for the real gh to talk to.
//
// It listens on a unix socket that gh is set to use for every request, its host cannot exist, and
// git may reach nothing but local folders. So no test can touch a real forge.
package forgetest

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"director/internal/testkit/sandbox"
)

// The stand-in's host, and the made-up token that it takes.
const (
	Host  = "forge.invalid"
	Token = "made-up-token-for-the-stand-in"
)

// Forge is a running stand-in.
type Forge struct {
	fleet *sandbox.Fleet
	mu    sync.Mutex
	state State
}

// State is all that the stand-in knows.
type State struct {
	// Pulls are oldest first, and numbered from 1.
	Pulls []Pull
	// Remaining is what is left of a rate limit of 5,000.
	Remaining int
	// Refusal, if set, is the message of a 403 for every request.
	Refusal string
	// Asked has the name of each operation that was received, and Batches the size of each query for statuses.
	Asked   []string
	Batches []int
}

// Pull is a pull request, in GitHub's words.
type Pull struct {
	Repository, HeadOwner, Head, Base, Title, Body, State string
	Draft                                                 bool
	// Rollup sums up the checks. Checks, Reviews and Threads are nodes as GitHub gives them, in JSON and between commas.
	Rollup, Checks, Reviews, Threads string
}

// Start gives a fleet, whose daemon has yet to start, a gh that is logged in to a new stand-in.
func Start(f *sandbox.Fleet) *Forge {
	f.T.Helper()
	forge := &Forge{fleet: f, state: State{Remaining: 5000}}
	gh, err := exec.LookPath("gh")
	forge.must(err)
	tools := filepath.Join(f.Dir, "gh-bin")
	forge.must(os.Mkdir(tools, 0o700))
	forge.must(os.Symlink(gh, filepath.Join(tools, "gh")))
	socket := filepath.Join(f.Dir, "forge.sock")
	listener, err := net.Listen("unix", socket)
	forge.must(err)
	server := &http.Server{Handler: forge}
	go func() { _ = server.Serve(listener) }()
	f.T.Cleanup(func() { _ = server.Close() })

	for _, dir := range []string{"gh", "gh-logged-out"} {
		f.Write(filepath.Join(dir, "config.yml"), fmt.Sprintf("version: 1\nhttp_unix_socket: %s\n", socket))
	}
	f.Write("gh/hosts.yml", fmt.Sprintf("%s:\n  user: me\n  oauth_token: %s\n", Host, Token))
	f.Env = f.Env.With("PATH="+tools+":"+f.Env.Get("PATH"), "GH_CONFIG_DIR="+filepath.Join(f.Dir, "gh"), "GH_TELEMETRY=false",
		"GIT_ALLOW_PROTOCOL=file", "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(f.Dir, "no-keyring"))
	return forge
}

func (f *Forge) must(err error) {
	f.fleet.T.Helper()
	if err != nil {
		f.fleet.T.Fatal(err)
	}
}

// LoggedOut is the variable that takes gh's login away.
func (f *Forge) LoggedOut() string {
	return "GH_CONFIG_DIR=" + filepath.Join(f.fleet.Dir, "gh-logged-out")
}

// Remote gives a checkout a remote that is named as OWNER/NAME on the stand-in, and pushes main to it.
// It returns the bare repository that takes its pushes.
func (f *Forge) Remote(checkout, remote, repository string) string {
	f.fleet.T.Helper()
	bare := filepath.Join(f.fleet.Dir, "remotes", repository+".git")
	f.fleet.Git(checkout, "init", "--bare", bare)
	f.fleet.Git(checkout, "remote", "add", remote, "https://"+Host+"/"+repository+".git")
	f.fleet.Git(checkout, "remote", "set-url", "--push", remote, bare)
	f.fleet.Git(checkout, "push", remote, "main")
	return bare
}

// Change alters what the stand-in knows.
func (f *Forge) Change(change func(*State)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(&f.state)
}

// Now is a copy of what it knows.
func (f *Forge) Now() State {
	f.mu.Lock()
	defer f.mu.Unlock()
	s := f.state
	s.Pulls, s.Asked, s.Batches = slices.Clone(s.Pulls), slices.Clone(s.Asked), slices.Clone(s.Batches)
	return s
}
