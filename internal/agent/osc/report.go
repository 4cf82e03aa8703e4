package osc

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"director/fleet"
)

// State is a program's word for what it is doing.
type State string

// The protocol's states.
const (
	Idle    State = "idle"
	Working State = "working"
	Blocked State = "blocked"
	Done    State = "done"
	Error   State = "error"
	Clear   State = "clear"
)

// Report is one record of the Program Status Protocol.
type Report struct {
	// ID names a sub-task. The main record has none.
	ID      string
	State   State
	Kind    fleet.Dialog
	Message string
}

func parseReport(body string) (Report, bool) {
	var r Report
	for pair := range strings.SplitSeq(body, ":") {
		key, value, _ := strings.Cut(pair, "=")
		switch value = strings.TrimSpace(value); strings.TrimSpace(key) {
		case "id":
			r.ID = value
		case "state":
			r.State = State(value)
		case "kind":
			r.Kind = fleet.Dialog(value)
		case "msg", "title":
			decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "="))
			if err != nil {
				return r, false
			}
			if strings.TrimSpace(key) == "msg" {
				r.Message = string(decoded)
			}
		}
	}
	if r.Kind != fleet.Permission && r.Kind != fleet.Auth {
		r.Kind = fleet.Question
	}
	if r.State != Blocked {
		r.Kind = ""
	}
	return r, slices.Contains([]State{Idle, Working, Blocked, Done, Error, Clear}, r.State)
}

// String is the sequence that makes the report. It is no longer than the one that it was read from.
func (r Report) String() string {
	s := "\x1b]7501;state=" + string(r.State)
	if r.ID != "" {
		s += ":id=" + r.ID
	}
	if r.Kind == fleet.Permission || r.Kind == fleet.Auth {
		s += ":kind=" + string(r.Kind)
	}
	if r.Message != "" {
		s += ":msg=" + base64.RawStdEncoding.EncodeToString([]byte(r.Message))
	}
	return s + "\a"
}

const maxBlockedTasks = 64

// Records is the reports that are in force. Its zero value has none.
type Records struct {
	main Report
	// blocked is the sub-tasks that block the session. The others say nothing about it.
	blocked map[string]Report
}

// Apply puts a report in force.
func (rs *Records) Apply(r Report) {
	switch {
	case r.State == Clear && r.ID == "":
		*rs = Records{}
	case r.State == Clear:
		maps.DeleteFunc(rs.blocked, func(id string, _ Report) bool { return id == r.ID || strings.HasPrefix(id, r.ID+"/") })
	case r.ID == "":
		rs.main = r
	case r.State != Blocked:
		delete(rs.blocked, r.ID)
	case rs.blocked == nil:
		rs.blocked = map[string]Report{r.ID: r}
	case len(rs.blocked) < maxBlockedTasks:
		rs.blocked[r.ID] = r
	}
}

// Current is the report that speaks for the whole program, if there is one.
func (rs *Records) Current() (Report, bool) {
	if rs.main.State != Blocked && len(rs.blocked) > 0 {
		return rs.blocked[slices.Min(slices.Collect(maps.Keys(rs.blocked)))], true
	}
	return rs.main, rs.main.State != ""
}

// String is output that would put the same reports in force.
func (rs *Records) String() string {
	var b strings.Builder
	if rs.main.State != "" {
		b.WriteString(rs.main.String())
	}
	for _, id := range slices.Sorted(maps.Keys(rs.blocked)) {
		b.WriteString(rs.blocked[id].String())
	}
	return b.String()
}
