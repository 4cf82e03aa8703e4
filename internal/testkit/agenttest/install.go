//go:build agents

package agenttest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// release is a version of a package on npm, and the name of its folder in the cache.
type release struct{ name, pkg, version string }

// ccusage is another reader of the agents' logs, to compare with.
var ccusage = release{"ccusage", "ccusage", "20.0.24"}

func (a Agent) release() release { return release{string(a.Name), a.Package, a.profile().Tested} }

func (a Agent) bin(cache string) string { return a.release().bin(cache) }

func (r release) dir(cache string) string { return filepath.Join(cache, r.name+"-"+r.version) }

func (r release) bin(cache string) string { return filepath.Join(r.dir(cache), "node_modules", ".bin") }

// install moves the package into place only once it is whole, so an interrupted run leaves no half.
func (r release) install(cache string) error {
	if _, err := os.Stat(r.bin(cache)); err == nil {
		return nil
	}
	draft, err := os.MkdirTemp(cache, "installing-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	wanted := r.pkg + "@" + r.version
	out, err := exec.Command("npm", "install", "--prefix", draft, "--no-audit", "--no-fund", "--no-package-lock", wanted).CombinedOutput()
	if err != nil {
		return fmt.Errorf("npm install %s: %w\n%s", wanted, err, out)
	}
	return os.Rename(draft, r.dir(cache))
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
		if err := agent.release().install(cache); err != nil {
			return "", err
		}
	}
	return cache, ccusage.install(cache)
}
