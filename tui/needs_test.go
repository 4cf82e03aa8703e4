package tui

import (
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
)

// addAgent adds a session that Director wakes.
func (r *rig) addAgent(name, supervisor string, status fleet.Status, minutesAgo int) {
	r.add(name, supervisor, "", fleet.Status{State: fleet.Working}, 60)
	r.fleet.Sessions[fleet.SessionID(name)].Process.Agent = true
	r.become(name, status, minutesAgo)
}

func (r *rig) become(name string, status fleet.Status, minutesAgo int) *rig {
	r.fleet.Observe(fleet.SessionID(name), status, noon.Add(-time.Duration(minutesAgo)*time.Minute))
	clear(r.fleet.Inboxes)
	return r.publish()
}

var (
	working    = fleet.Status{State: fleet.Working}
	finished   = fleet.Status{State: fleet.Waiting, Detail: "It is done."}
	question   = fleet.Status{State: fleet.Blocked, BlockedOn: fleet.Question, Detail: "Which one?"}
	permission = fleet.Status{State: fleet.Blocked, BlockedOn: fleet.Permission, Detail: "make migrate"}
)

// tabsTo presses the jump key once for each name.
func (r *rig) tabsTo(names ...string) *rig {
	r.t.Helper()
	for _, name := range names {
		r.hit("tab").on(name)
	}
	return r
}

func TestTheJumpKeyGoesByUrgency(t *testing.T) {
	r := newRig(t)
	r.addAgent("busy", "", working, 0)
	r.addAgent("old", "", finished, 30)
	r.addAgent("boss", "", fleet.Status{State: fleet.Waiting, Detail: "Shall I go on?"}, 5)
	r.addAgent("helper", "boss", working, 0)
	r.addAgent("asker", "", question, 1)
	r.addAgent("dead", "", working, 0)
	r.fleet.End("dead", fleet.Ending{}, noon)
	r.add("shell", "", "", working, 0)
	r.add("slate", "shell", "", permission, 50)
	r.publish().hit("/", "busy", "enter").tabsTo("asker", "boss", "old", "dead", "slate", "asker")

	// One that was visited waits for the others, whatever it asks now. One that was not goes first.
	r.tabsTo("boss").become("asker", permission, 0).become("busy", question, 0).tabsTo("busy", "old", "asker", "dead")
}

func TestTheJumpKeyFindsTheRowsOfAnOlderHost(t *testing.T) {
	r := billing(t)
	old := snapshotMsg{r.snapshot()}
	for i := range old.snapshot.Sessions {
		s := &old.snapshot.Sessions[i]
		s.Need, s.NeedSince, s.HoldsUp = "", api.NullTime{}, 0
	}
	r.deliver(old).hit("space").tabsTo("design", "fix readme", "schema", "design")
}

func TestARowIsRedForItsWorker(t *testing.T) {
	r := newRig(t).resize(130, 20)
	r.addAgent("design", "", working, 0)
	r.addAgent("schema", "design", working, 0)
	r.become("design", finished, 9).sees("◎ M 1 design waits for its team", "◎ 1 leading").hit("tab").sees("Nobody needs you.")
	r.become("schema", permission, 2).sees("● M 1 design schema asks: make migrate 2m", "○ W 2 └ schema approval 2m", "p answer schema")
	r.tabsTo("design", "design").hit("p").sees("Answer schema, design's Worker", "schema · Worker")
	r.hit("esc").sees("design · Manager").hit("P").sees("Prompt for design")
	r.hit("esc").become("design", question, 0).hit("p").sees("Answer design")
}

func TestEachStateHasItsWords(t *testing.T) {
	r := newRig(t, railAlone)
	const long = " with a very long name"
	for i, status := range []fleet.Status{permission, question, {State: fleet.Waiting, Trouble: fleet.TroubleAPIError}, finished} {
		r.addAgent(string(rune('a'+i))+long, "", status, 3)
	}
	r.addAgent("today", "", fleet.Status{State: fleet.Waiting, Trouble: fleet.TroubleUsageLimit, LimitResets: noon.Add(time.Hour)}, 0)
	r.addAgent("later", "", fleet.Status{State: fleet.Waiting, Trouble: fleet.TroubleUsageLimit, LimitResets: noon.Add(24 * time.Hour)}, 0)
	r.addAgent("raiser", "", fleet.Status{State: fleet.Working, Background: 2}, 0)
	r.must(r.fleet.RaiseHand("raiser", "Which key?", noon))
	r.add("server", "", "", finished, 5)
	r.fleet.Sessions["server"].Service = true
	r.publish().resize(70, 20).sees("‖ 5 today paused until 13:00", "paused until Tue 12:00", "raiser 2 jobs asks: Which key?", "server running")
	r.resize(30, 20).sees("… y/n 3m", "… ? 3m", "… err 3m", "… 3m", "until 13:00")
	r.resize(70, 20).hit("/", "raiser", "enter", "p").sees("Reply to raiser", "It asks: Which key?").hit("enter").sees("Dismiss what raiser asks?")
}

func TestADigestThatCameByItselfTakesNoKeyOfTheRails(t *testing.T) {
	r := billing(t)
	r.hit("D").sees("Since").hit("j").on("design").sees("Since").hit("tab").lacks("Since").on("fix readme")
	r.hit("D").absence.digest.wary = noon.Add(typingPause)
	r.hit("j").lacks("Since").on("scratch")
}

func TestReplyingToAWorkerThatHasNoDialog(t *testing.T) {
	r := newRig(t)
	r.addAgent("design", "", working, 0)
	r.addAgent("schema", "design", finished, 0)
	msg := snapshotMsg{r.snapshot()}
	design, schema := &msg.snapshot.Sessions[0], &msg.snapshot.Sessions[1]
	design.Attention, design.Need, design.OnBehalfOf = fleet.NeedsYou, fleet.NeedPrompt, fleet.ListOf(schema.ID)
	r.deliver(msg).sees("schema: waiting").hit("p").sees("Prompt for schema, design's Worker").hit("esc")

	schema.Run, schema.Seat, schema.RunState = "run", fleet.Author, fleet.Approved
	msg.snapshot.Runs = []api.Run{{ID: "run", Name: "schema", Author: schema.ID, State: fleet.Approved, Target: "main"}}
	r.deliver(msg).sees("schema: approved").hit("p").sees("Land", "on main")
}
