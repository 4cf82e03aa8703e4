package remote

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/agent"
	"director/internal/home"
	"director/internal/text"
)

// pathVariable carries the PATH that sshd gave past the login files, which may replace it.
const pathVariable = "DIRECTOR_SSH_PATH"

// loginScript runs Director in a login shell, so that it finds the fleet, the agents and the keys
// that the person finds. It reads the same in sh and in fish.
const loginScript = `exec sh -c 'export ` + pathVariable + `="$PATH"; exec "${SHELL:-sh}" -l -c "$0"' ` +
	`'exec env PATH="$PATH:$` + pathVariable + `:$HOME/.local/bin:$HOME/go/bin" director %s'`

// sshOptions keep ssh from asking anything, and from doing for Director what the user's config
// means for their own logins. All else, host keys above all, is as they set it.
var sshOptions = []string{
	"-x", "-e", "none",
	"-o", "BatchMode=yes",
	"-o", "ConnectTimeout=10",
	"-o", "ServerAliveInterval=3",
	"-o", "ServerAliveCountMax=3",
	"-o", "ClearAllForwardings=yes",
	"-o", "RemoteCommand=none",
	// This joins a master that the user has open, and never becomes one that their logins would die with.
	"-o", "ControlMaster=no",
}

// ssh runs Director at a destination. The words reach its shell, so none may be a user's text.
func ssh(h home.Home, terminalFlag, destination, words string) *exec.Cmd {
	cmd := exec.Command("ssh", slices.Concat(sshOptions, []string{terminalFlag, "--", destination, fmt.Sprintf(loginScript, words)})...)
	// The ssh of a jump host is not given BatchMode.
	env := agent.Env(os.Environ()).With("SSH_ASKPASS_REQUIRE=never")
	if socket := h.SSHAgent(); socket != "" {
		env = env.With("SSH_AUTH_SOCK=" + socket)
	}
	cmd.Env = env
	return cmd
}

// Viewer is the ssh that shows a host's session to the person, until they press a key to come back.
func Viewer(h home.Home, host string, id fleet.SessionID) (*exec.Cmd, error) {
	e, err := findEntry(h, host)
	if err != nil {
		return nil, err
	}
	if !spelled(string(id), "") {
		return nil, fmt.Errorf("%s gave %.40q as the session's id, which is none: check its Director", host, id)
	}
	viewer := ssh(h, "-t", e.Destination, "session attach "+string(id))
	// Banners and farewells would be left on the screen.
	viewer.Args = slices.Insert(viewer.Args, 1, "-o", "LogLevel=ERROR")
	return viewer, nil
}

// errLogin is a login that the host refused.
var errLogin = errors.New("the login needs a password, or a key that ssh does not have")

// The exit statuses that say who failed.
const (
	exitNotFound = 127
	exitSSH      = 255
)

// diagnose says why ssh ended before Director had greeted, and what to do about it.
func diagnose(destination string, status int, stderr string) error {
	lines := strings.Split(strings.TrimSpace(text.Plain(stderr)), "\n")
	last := text.Clip(strings.TrimSuffix(text.Line(lines[len(lines)-1]), "."), 200)
	said := func(words string) bool { return strings.Contains(stderr, words) }
	switch {
	case status == exitNotFound:
		return errors.New("director is not installed there: put it on the login's PATH, or in ~/.local/bin")
	case status != exitSSH && said(BridgeCommand):
		return errors.New("the director there is too old to be a host: install this version there")
	case status != exitSSH:
		return fmt.Errorf("the login ended with status %d before Director had started (%q): see what `ssh %s director version` prints", status, last, destination)
	case said("IDENTIFICATION HAS CHANGED"):
		return fmt.Errorf("its host key has changed: run `ssh %s`, and read its warning", destination)
	case said("Host key verification failed"):
		return fmt.Errorf("its host key is not known: run `ssh %s` once, and check the key", destination)
	case said("Permission denied (") || said("Too many authentication failures"):
		return fmt.Errorf("%w: run `ssh-copy-id %s`, or `ssh-add` for a key with a passphrase", errLogin, destination)
	default:
		return fmt.Errorf("%s: check that `ssh %s` works", strings.TrimPrefix(last, "ssh: "), destination)
	}
}
