// Package doctor checks what Director depends on, and says how to mend what it finds.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"director/internal/agent"
	"director/internal/api"
	"director/internal/api/autostart"
	"director/internal/config"
	"director/internal/home"
	"director/internal/notify"
	"director/internal/terminals/tmux"
)

// Verdict is how a check came out. Only a Problem keeps Director from its job.
type Verdict string

// The verdicts.
const (
	OK      Verdict = "ok"
	Warning Verdict = "warning"
	Problem Verdict = "problem"
)

// Finding is the result of one check.
type Finding struct {
	Check   string  `json:"check"`
	Verdict Verdict `json:"status"`
	Detail  string  `json:"detail"`
	Fix     string  `json:"fix"`
}

// Examine runs every check, with the dashboard's own of its theme and keys. It starts the daemon,
// sends a push if those are on, and changes no setting.
func Examine(ctx context.Context, h home.Home, checkLooks func(home.Home, config.Config) error) []Finding {
	engine := checkTmux()
	settings, err := config.Load(h.ConfigFile())
	findings := slices.Concat([]Finding{engine, checkGit(ctx), checkConfig(h, cmp.Or(err, checkLooks(h, settings)))}, checkAgents(h, settings), []Finding{checkGH()}, checkTerminal(settings.Keys.Back()), checkLogout(), checkPush(ctx, settings.Notify))
	if engine.Verdict == OK {
		findings = append(findings, checkDaemon(ctx, h)...)
	}
	return findings
}

// output is what a quick program prints, or nothing if it fails.
func output(program string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	printed, err := exec.CommandContext(ctx, program, args...).Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(printed))
}

func checkTmux() Finding {
	version, err := tmux.Version()
	if err != nil {
		return Finding{"tmux", Problem, err.Error(), ""}
	}
	return Finding{"tmux", OK, version, ""}
}

func checkConfig(h home.Home, err error) Finding {
	if err != nil {
		return Finding{"config", Problem, err.Error(), "Mend that. Director never rewrites the file."}
	}
	if _, err := os.Stat(h.ConfigFile()); err != nil {
		return Finding{"config", OK, "the defaults, as there is no " + h.ConfigFile(), ""}
	}
	return Finding{"config", OK, h.ConfigFile(), ""}
}

func checkAgents(h home.Home, settings config.Config) (findings []Finding) {
	catalog, env := agent.Load(h.Config), agent.Env(os.Environ())
	installed := slices.DeleteFunc(catalog.All(), func(p *agent.Profile) bool { return !p.IsAgent() || p.Path(env) == "" })
	findings = make([]Finding, len(installed))
	var asking sync.WaitGroup
	for i, p := range installed {
		asking.Go(func() { findings[i] = checkVersion(p, p.Path(env)) })
	}
	asking.Wait()
	if len(findings) == 0 {
		findings = append(findings, Finding{
			"agent", Warning, "no agent is on your PATH, so a new session is a shell",
			"Install one, such as with `npm install -g @anthropic-ai/claude-code`. `director agent list` has the others.",
		})
	}
	if err := catalog.Problems(); err != nil {
		for problem := range strings.Lines(err.Error()) {
			findings = append(findings, Finding{"agent", Problem, strings.TrimSpace(problem), "Mend or remove that profile."})
		}
	}
	if p, err := catalog.Find(catalog.Default(settings.DefaultAgent, env)); err != nil {
		findings = append(findings, Finding{"agent", Problem, "default_agent: " + err.Error(), "Change it in " + h.ConfigFile() + "."})
	} else if p.Path(env) == "" {
		findings = append(findings, Finding{"agent", Problem, "the default, " + p.Title + ", is not on your PATH", "Install it, or set default_agent."})
	}
	return findings
}

func checkLogout() []Finding {
	if output("busctl", "get-property", "org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager", "KillUserProcesses") != "b true" {
		return nil
	}
	return []Finding{{
		"logout", Warning, "systemd kills what a login started when that ends (KillUserProcesses), and would take the fleet with it",
		"Run `loginctl enable-linger`, and start the fleet outside your login with `systemd-run --user --scope director session list`.",
	}}
}

func checkPush(ctx context.Context, settings config.Notify) []Finding {
	if !settings.Pushes() {
		return nil
	}
	if err := notify.Push(ctx, settings, "Director", "This is a test from `director doctor`."); err != nil {
		return []Finding{{"ntfy", Warning, err.Error(), "Check the server, notify.ntfy and notify.ntfy_token."}}
	}
	return []Finding{{"ntfy", OK, settings.Ntfy.Server() + " took a test message, which your phone should show", ""}}
}

const lowDisk = 64 << 20

func checkDaemon(ctx context.Context, h home.Home) []Finding {
	client := api.NewClient(autostart.Link{Home: h}, "")
	status, err := api.Status.Call(ctx, client, api.None{})
	if err != nil {
		return []Finding{{"daemon", Problem, err.Error(), "See " + h.Log() + ". `director daemon stop` ends a stuck daemon, and leaves the sessions."}}
	}
	findings := []Finding{{"daemon", OK, fmt.Sprintf("process %d, version %s, live sessions: %d", status.PID, status.Version, status.Sessions), ""}}
	if status.TmuxPID == 0 && status.Sessions > 0 {
		findings = append(findings, Finding{"daemon", Problem, "the tmux server of its keeper is not running", "See " + h.Log() + "."})
	}
	findings = append(findings, checkOrigin(int(status.PID))...)
	snapshot, _ := api.Fleet.Call(ctx, client, api.None{})
	for _, warning := range snapshot.Warnings {
		findings = append(findings, Finding{"daemon", Warning, warning, "Once that is dealt with, `director daemon stop` clears it."})
	}
	if slices.ContainsFunc(snapshot.Sessions, func(s api.Session) bool { return s.Lost }) {
		findings = append(findings, Finding{"daemon", Warning, "sessions were lost with their machine or their tmux server", "Run `director restore`."})
	}
	var disk unix.Statfs_t
	if unix.Statfs(h.State, &disk) == nil && disk.Bavail*uint64(disk.Bsize) < lowDisk {
		findings = append(findings, Finding{"disk", Warning, "less than 64 MB is free for " + h.State, "Free some space: on a full disk, changes are refused."})
	}
	return findings
}
