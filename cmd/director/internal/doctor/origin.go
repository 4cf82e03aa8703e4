package doctor

import (
	"fmt"
	"os"
	"path"
	"runtime"
	"strconv"
	"strings"

	"director/internal/agent"
	"director/internal/system/proc"
)

// checkOrigin looks at where the daemon was started, since every session inherits that.
func checkOrigin(pid int) []Finding {
	daemon, _ := proc.Find(pid)
	groups, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cgroup", pid))
	return append(checkKeychain(runtime.GOOS, daemon.Environment()), checkService(pid, string(groups), output)...)
}

func checkKeychain(system string, daemonEnv agent.Env) []Finding {
	if system != "darwin" || daemonEnv.Get("SSH_CONNECTION") == "" {
		return nil
	}
	return []Finding{{
		"keychain", Warning, `the daemon was started over SSH, where the Keychain is locked, so Claude Code may say "Not logged in"`,
		"In a terminal on the Mac's own screen, run `director daemon stop` and `director session list`, and restart the sessions. Or run /login in one of them.",
	}}
}

// checkService finds a systemd service whose stop would kill the sessions. Groups is the daemon's
// list of control groups, and output runs a program.
func checkService(pid int, groups string, output func(program string, args ...string) string) []Finding {
	for line := range strings.Lines(groups) {
		unit := path.Base(strings.TrimSpace(line))
		if !strings.HasSuffix(unit, ".service") {
			continue
		}
		manager := "--system"
		if strings.Contains(line, "/user@") {
			manager = "--user"
		}
		unitIs := agent.Env(strings.Fields(output("systemctl", manager, "show", "--property=MainPID,KillMode", "--", unit)))
		if mode := unitIs.Get("KillMode"); unitIs.Get("MainPID") == strconv.Itoa(pid) && mode != "process" && mode != "none" {
			return []Finding{{"service", Warning, "stopping or restarting " + unit + " would end every session", "Add KillMode=process to its [Service] section."}}
		}
	}
	return nil
}
