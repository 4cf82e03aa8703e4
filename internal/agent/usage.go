package agent

import (
	"os"
	"path/filepath"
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
