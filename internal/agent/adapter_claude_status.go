package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/conversation"
)

// Only its status line is told what a conversation has cost, and what is left of a subscription.
func init() { HookCommands["_status"] = showClaudeStatus }

// claudeSources lists, on the desk, the files that may have the user's own status line. The first that has one wins.
const claudeSources = "status-sources.json"

var claudeSourcesFlag = regexp.MustCompile(`\x00--setting-sources[=\x00]([^\x00]*)`)

func claudeSettingsFiles(e *equipment) (files []string) {
	sources := "local,project,user"
	if flag := claudeSourcesFlag.FindStringSubmatch("\x00" + strings.Join(slices.Concat(e.command, e.own), "\x00")); flag != nil {
		sources = flag[1]
	}
	add := func(source string, path ...string) {
		if strings.Contains(sources, source) {
			files = append(files, filepath.Join(path...))
		}
	}
	if root := mainCheckout(e.dir); root != "" {
		add("local", root, ".claude", "settings.local.json")
	}
	add("local", e.dir, ".claude", "settings.local.json")
	add("project", e.dir, ".claude", "settings.json")
	add("user", e.folder, "settings.json")
	return files
}

// mainCheckout is where Claude Code keeps the local settings of a repository's folders and worktrees.
// It is empty outside a repository, and for one that is another user's.
func mainCheckout(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if lastWritten(filepath.Join(dir, ".git")).IsZero() {
			continue
		}
		link, _ := readSettings(filepath.Join(dir, ".git"))
		if main, _, linked := strings.Cut(strings.TrimPrefix(string(link), "gitdir: "), "/.git/worktrees/"); linked && filepath.IsAbs(main) {
			dir = main
		} else if linked {
			dir = filepath.Join(dir, main)
		}
		if info, err := os.Stat(dir); err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid() {
			return dir
		}
		break
	}
	return ""
}

// showClaudeStatus notes the figures, and then runs the user's own status line. Claude Code runs
// none, and so not this one, until the folder is trusted.
func showClaudeStatus(d desk.Desk, input io.Reader) error {
	data, err := io.ReadAll(input)
	if err != nil {
		return err
	}
	err = noteClaudeStatus(d, gjson.ParseBytes(data), time.Now())
	var files []string
	readJSON(d.Path(claudeSources), &files)
	for _, file := range files {
		settings, _ := readSettings(file)
		if command := gjson.GetBytes(settings, "statusLine.command").Str; command != "" {
			own := exec.Command("/bin/sh", "-c", command)
			own.Stdin, own.Stdout, own.Stderr = bytes.NewReader(data), os.Stdout, os.Stderr
			return cmp.Or(own.Run(), err)
		}
	}
	return err
}

// claudeFigures is what the status line has said of one conversation in one launch.
type claudeFigures struct {
	Gauge
	// Base is what the conversation had cost at Since, as one that is resumed or forked brings its cost along.
	Base fleet.Dollars
	// Waited is how long the model has taken in all. It changes with each answer, and with nothing else.
	Waited int64
}

func claudeFiguresFile(d desk.Desk, conversation string) string {
	return d.Path("status-" + filepath.Base(conversation) + ".json")
}

// beginClaudeFigures is for a conversation that is known to have cost nothing yet.
func beginClaudeFigures(d desk.Desk, conversation string, now time.Time) error {
	// An older Director gave its launches no status line.
	if path := claudeFiguresFile(d, conversation); lastWritten(path).IsZero() && !lastWritten(d.Path(claudeSources)).IsZero() {
		return claudeFigures{Gauge: Gauge{Since: now}}.write(path)
	}
	return nil
}

func noteClaudeStatus(d desk.Desk, status gjson.Result, now time.Time) error {
	path, total := claudeFiguresFile(d, status.Get("session_id").Str), fleet.Dollars(status.Get("cost.total_cost_usd").Num)
	var was claudeFigures
	known := readJSON(path, &was)
	f := was
	if !known {
		f.Since, f.Base = now, total
	}
	// A total that falls has been started again.
	if total-f.Base < f.Cost-1e-9 {
		f.Base = total - f.Cost
	}
	used := status.Get("context_window.used_percentage")
	f.Cost, f.Waited = total-f.Base, status.Get("cost.total_api_duration_ms").Int()
	f.Context = fleet.Context{Model: fleet.Model(status.Get("model.id").Str), Percent: used.Num, Known: used.Type == gjson.Number}
	last := status.Get("context_window.current_usage")
	f.Last = fleet.Tokens{
		Input: last.Get("input_tokens").Int(), Output: last.Get("output_tokens").Int(),
		CacheRead: last.Get("cache_read_input_tokens").Int(), CacheWrite: last.Get("cache_creation_input_tokens").Int(),
	}
	f.Account.FiveHour = allowanceOf(status.Get("rate_limits.five_hour"), "used_percentage")
	f.Account.Weekly = allowanceOf(status.Get("rate_limits.seven_day"), "used_percentage")
	if known && toJSON(f) == toJSON(was) {
		return nil
	}
	f.At = now
	// It also runs for a key or a timer, and then repeats allowances that may be hours old.
	isNews := func(is, was fleet.Allowance) bool { return is != was && is != fleet.Allowance{} }
	if f.Waited != was.Waited || isNews(f.Account.FiveHour, was.Account.FiveHour) || isNews(f.Account.Weekly, was.Account.Weekly) {
		f.Account.Seen = now.UTC()
	}
	return f.write(path)
}

// write is by a rename, as a new run of the status line ends the last.
func (f claudeFigures) write(path string) error {
	data, _ := json.Marshal(f)
	draft := path + "." + strconv.Itoa(os.Getpid())
	if err := os.WriteFile(draft, data, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func (claude) gauge(d desk.Desk, log conversation.Log) Gauge {
	var f claudeFigures
	readJSON(claudeFiguresFile(d, log.ID()), &f)
	return f.Gauge
}
