package agent

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/conversation"
)

func (codex) gauge(_ desk.Desk, log conversation.Log) (g Gauge) {
	for line := range latestLines(log, `"type":"token_count"`) {
		info, limits := line.Get("payload.info"), line.Get("payload.rate_limits")
		if g.At.IsZero() {
			g.At = line.Get("timestamp").Time()
		}
		if g.Window == 0 {
			if g.Window = info.Get("model_context_window").Int(); g.Window > 0 {
				g.Context = fleet.Context{Percent: ContextPercent(info.Get("last_token_usage.total_tokens").Int(), g.Window), Known: true}
			}
		}
		// Some models have limits of their own, which are not the account's.
		if id := limits.Get("limit_id").Str; id != "" && id != "codex" {
			continue
		}
		g.Account.Seen = line.Get("timestamp").Time().UTC()
		for _, window := range []gjson.Result{limits.Get("primary"), limits.Get("secondary")} {
			switch time.Duration(window.Get("window_minutes").Int()) * time.Minute {
			case 5 * time.Hour:
				g.Account.FiveHour = allowanceOf(window, "used_percent")
			case 7 * 24 * time.Hour:
				g.Account.Weekly = allowanceOf(window, "used_percent")
			}
		}
		break
	}
	return g
}

// codexParents has the parent of each thread whose log has been looked at, by the log's path. That never changes.
var codexParents sync.Map

func codexParentOf(log string) string {
	if parent, known := codexParents.Load(log); known {
		return parent.(string)
	}
	about := new(conversation.Format).At("", log).Head("payload")
	parent := about.Get("parent_thread_id").Str
	if about.Exists() {
		codexParents.Store(log, parent)
	}
	return parent
}

// codexOwnLines leaves out those that a sub-agent borrows from its parent.
var codexOwnLines = conversation.Format{Entries: codexEntries}

// subAgents looks among all threads that have begun since, as only a thread's own log names its parent.
func (codex) subAgents(folder string, log conversation.Log, since time.Time) (found []conversation.Log, _ error) {
	children := map[string][]string{}
	// The folders are named by Codex's clock, which may be in another zone.
	for day := since.AddDate(0, 0, -1); time.Until(day) < 48*time.Hour; day = day.AddDate(0, 0, 1) {
		dir := filepath.Join(folder, "sessions", day.Format("2006/01/02"))
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			if path := filepath.Join(dir, file.Name()); filepath.Ext(path) == ".jsonl" {
				parent := codexParentOf(path)
				children[parent] = append(children[parent], path)
			}
		}
	}
	for parents := []string{log.ID()}; len(parents) > 0; parents = slices.Delete(parents, 0, 1) {
		for _, path := range children[parents[0]] {
			found, parents = append(found, codexOwnLines.At(codexThreadOf(path), path)), append(parents, codexThreadOf(path))
		}
		delete(children, parents[0])
	}
	return found, nil
}
