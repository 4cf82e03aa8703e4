//go:build agents

package agenttest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func (a Agent) dir(cache string) string {
	return filepath.Join(cache, string(a.Name)+"-"+a.profile().Tested)
}

func (a Agent) bin(cache string) string { return filepath.Join(a.dir(cache), "node_modules", ".bin") }

// install moves the agent into place only once it is whole, so an interrupted run leaves no half.
func (a Agent) install(cache string) error {
	if _, err := os.Stat(a.bin(cache)); err == nil {
		return nil
	}
	draft, err := os.MkdirTemp(cache, "installing-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	release := a.Package + "@" + a.profile().Tested
	out, err := exec.Command("npm", "install", "--prefix", draft, "--no-audit", "--no-fund", "--no-package-lock", release).CombinedOutput()
	if err != nil {
		return fmt.Errorf("npm install %s: %w\n%s", release, err, out)
	}
	return os.Rename(draft, a.dir(cache))
}

// installAll fills the repository's .cache/agents, and returns that folder.
func installAll() (string, error) {
	// Listing the program's packages also fetches their modules, while there is still a network.
	if out, err := exec.Command("go", "list", "-deps", "director/...").CombinedOutput(); err != nil {
		return "", fmt.Errorf("go list: %w\n%s", err, out)
	}
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return "", err
	}
	cache := filepath.Join(strings.TrimSpace(string(root)), ".cache", "agents")
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	for _, agent := range All {
		if err := agent.install(cache); err != nil {
			return "", err
		}
	}
	return cache, nil
}
