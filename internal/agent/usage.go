package agent

import (
	"bytes"
	"io/fs"
	"iter"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/conversation"
)

// Gauge is what an agent says of a conversation's usage besides the counts in its log.
type Gauge struct {
	// Cost is all that the launch has spent on it from Since until At. Since is zero for an agent that gives no such sum.
	Cost      fleet.Dollars
	Since, At time.Time
	// Context is not Known if it has to be worked out from the counts.
	Context fleet.Context
	// Last is the final count of the latest answer, which may have been logged before its output was known.
	Last fleet.Tokens
	// Window is how many tokens the context has room for, or 0 if the agent has not said.
	Window int64
	// Subscribed is for an agent that tells of a subscription, and of no allowance.
	Subscribed bool
	// Account has no allowance if the agent pays by the token, or has not said.
	Account fleet.Account
}

// gauger is an adapter whose agent has a Gauge.
type gauger interface {
	gauge(d desk.Desk, log conversation.Log) Gauge
}

// delegator is an adapter whose agent gives sub-agents logs of their own. It may leave out those
// that were last written before since.
type delegator interface {
	subAgents(folder string, log conversation.Log, since time.Time) ([]conversation.Log, error)
}

var _ = []delegator{claude{}, codex{}, gemini{}, openCode{}}

// Gauge reads the figures of a conversation in the launch that has the desk.
func (a Archive) Gauge(d desk.Desk, log conversation.Log) Gauge {
	if g, ok := adapters[a.Profile.Adapter].(gauger); ok {
		return g.gauge(d, log)
	}
	return Gauge{}
}

// SubAgents lists the logs of a conversation's sub-agents and of theirs, at least those written since a time.
func (a Archive) SubAgents(log conversation.Log, since time.Time) ([]conversation.Log, error) {
	if d, ok := adapters[a.Profile.Adapter].(delegator); ok {
		return d.subAgents(a.Folder, log, since)
	}
	return nil, nil
}

// Account names the subscription whose login is in the archive's folder.
func (a Archive) Account() (fleet.AccountID, fleet.AgentName) {
	name := string(a.Profile.Adapter)
	if usual := adapters[a.Profile.Adapter].folder(Env{"HOME=" + os.Getenv("HOME")}); filepath.Clean(a.Folder) != usual {
		return fleet.AccountID(name + " " + filepath.Clean(a.Folder)), fleet.AgentName(name)
	}
	return fleet.AccountID(name), fleet.AgentName(name)
}

// Launched is when the launch that has the desk began, or zero for a shell or a command.
func Launched(d desk.Desk) time.Time {
	var record launchRecord
	readJSON(d.Path(launchRecordName), &record)
	return record.Launched
}

func allowanceOf(window gjson.Result, used string) fleet.Allowance {
	if resets := window.Get("resets_at").Int(); resets > 0 {
		return fleet.Allowance{UsedPercent: window.Get(used).Num, Resets: time.Unix(resets, 0).UTC()}
	}
	return fleet.Allowance{}
}

// ContextPercent is how full a context is, to a tenth of a percent.
func ContextPercent(tokens, window int64) float64 {
	return min(100, math.Round(1000*float64(tokens)/float64(window))/10)
}

// gaugeBytes is how far from the end of a log its gauge is looked for.
const gaugeBytes = 1 << 20

// latestLines gives the lines near the end of a log that have a mark, the last first.
func latestLines(log conversation.Log, mark string) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		read := 0
		for line := range conversation.LinesBackward(log.Path()) {
			if read += len(line); bytes.Contains(line, []byte(mark)) && !yield(gjson.ParseBytes(line)) || read > gaugeBytes {
				return
			}
		}
	}
}

// logsBelow lists the logs in a folder and in those below it. Each has its path there for an id.
func logsBelow(dir string, format *conversation.Format) (logs []conversation.Log) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(path, ".jsonl") || strings.HasSuffix(path, ".jsonl.record") {
			logs = append(logs, format.At(path, filepath.Join(dir, path)))
		}
		return nil
	})
	return logs
}
