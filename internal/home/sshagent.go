package home

import (
	"os"
	"path/filepath"
)

func (h Home) sshAgentLink() string { return filepath.Join(h.Run, "ssh-agent") }

// UseSSHAgent points the running sessions at the SSH agent of the person's latest login.
func (h Home) UseSSHAgent(socket string) {
	if info, err := os.Stat(socket); err == nil && info.Mode().Type() == os.ModeSocket && socket != h.sshAgentLink() {
		_ = link(socket, h.sshAgentLink())
	}
}

// SSHAgent is the socket of the person's latest SSH agent, or empty if that has gone.
func (h Home) SSHAgent() string {
	if _, err := os.Stat(h.sshAgentLink()); err != nil {
		return ""
	}
	return h.sshAgentLink()
}

// LastingSSHAgent returns a name for the socket that follows the person to their next login.
// An agent that is not the person's keeps its own name.
func (h Home) LastingSSHAgent(socket string) string {
	if target, err := os.Readlink(h.sshAgentLink()); err == nil && target == socket {
		return h.sshAgentLink()
	}
	return socket
}
