package agent

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"director/fleet"
	"director/internal/agent/desk"
)

// restart is a new daemon, which has only the session's record.
func (w *watcher) restart() {
	record := &fleet.Session{Status: w.status, Since: w.now, Process: fleet.Process{Reported: w.Reported()}}
	limit := w.StallAfter
	w.Signals = Listen(w.Profile, record, nil, w.now)
	w.StallAfter = limit
}

func (w *watcher) hasTrouble(want fleet.Trouble, detail string) {
	w.t.Helper()
	if w.status.Trouble != want || w.status.Detail != detail {
		w.t.Fatalf("got %+v, want %q with %q", w.status, want, detail)
	}
}

func TestErrorBelongsToItsOwnTurn(t *testing.T) {
	w := watch(t, "claude", working)
	turn := func(end desk.Notes) {
		w.notes(desk.Notes{State: working})
		w.pass(time.Minute)
		if end.State = ready; end.Answer != "" {
			end.TurnEnded = w.now
		}
		w.notes(end)
		w.pass(time.Second)
	}
	w.shows("waiting-after-turn")
	turn(desk.Notes{Answer: "One,\x1b[2J\ntwo.\n"})
	if w.status.Answer != "One,\ntwo." {
		t.Errorf("the answer is %q", w.status.Answer)
	}
	turn(desk.Notes{Answer: "Spent", Trouble: fleet.TroubleUsageLimit, LimitResets: time.Unix(2e9, 5).In(time.FixedZone("", 3600))})
	want := fleet.Status{State: ready, Source: FromStatusFile, Detail: "Spent", Trouble: fleet.TroubleUsageLimit, LimitResets: time.Unix(2e9, 0).UTC()}
	if w.status != want || w.LastAnswer() != "One,\ntwo." {
		t.Errorf("got %+v after %q", w.status, w.LastAnswer())
	}
	old := w.account
	readAfresh := func() {
		w.restart()
		w.Read(old)
		w.shows("waiting-after-turn")
		w.pass(time.Minute)
	}
	readAfresh()
	w.hasTrouble(fleet.TroubleUsageLimit, "Spent")

	// An interrupt, and a resume, leave the old error as the last thing written down.
	turn(desk.Notes{})
	w.hasTrouble("", "")
	readAfresh()
	w.hasTrouble("", "")
	w.status = fleet.Status{State: starting}
	readAfresh()
	w.hasTrouble("", "")
}

func TestEndOfTurnWaitsForAnErrorThatIsDue(t *testing.T) {
	w := watch(t, "claude", working)
	w.shows("waiting-api-error")
	w.Read(Account{Notes: desk.Notes{State: ready}, Source: FromStatusFile, EndDue: true})
	w.reduce()
	w.pass(700 * time.Millisecond)
	w.went()
	w.notes(desk.Notes{State: ready, Answer: "API Error", Trouble: fleet.TroubleAPIError, TurnEnded: w.now})
	w.went(ready)
	w.hasTrouble(fleet.TroubleAPIError, "API Error")
}

func TestReportsGiveAnswersAndOnlyAnAgentsErrors(t *testing.T) {
	message := ":msg=" + base64.StdEncoding.EncodeToString([]byte("a\nb")) + "\a"
	for kind, want := range map[Kind]fleet.Trouble{"": fleet.TroubleAPIError, CommandKind: "", ShellKind: ""} {
		w := watch(t, Command, working)
		w.Profile = &Profile{Kind: kind}
		if w.prints("\x1b]7501;state=done" + message); w.status.Answer != "a\nb" {
			t.Errorf("%q: got %+v", kind, w.status)
		}
		w.prints("\x1b]7501;state=error" + message)
		if w.hasTrouble(want, "a b"); w.status.Answer != "" || w.LastAnswer() != "a\nb" {
			t.Errorf("%q: got %+v", kind, w.status)
		}
	}
}

func writeLog(t *testing.T, lines ...string) string {
	path := filepath.Join(t.TempDir(), "log.jsonl")
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCodexLog(t *testing.T) {
	event := func(kind, rest string) string {
		return fmt.Sprintf(`{"type":"event_msg","payload":{"type":%q%s}}`, kind, rest)
	}
	long := strings.Repeat("word ", 200_000)
	answer, started := event("task_complete", `,"last_agent_message":"`+long+`"`), event("task_started", "")
	limits := event("token_count", `,"rate_limits":{"primary":{"used_percent":100,"resets_at":50},"secondary":{"used_percent":40,"resets_at":90}}`)
	spent := event("task_complete", `,"error":{"message":"Spent","codex_error_info":"usage_limit_exceeded"}`)
	for name, c := range map[string]struct {
		log  []string
		want desk.Notes
	}{
		"long answer":           {[]string{answer, started, long}, desk.Notes{Answer: long}},
		"limit":                 {[]string{answer, started, limits, spent}, desk.Notes{Answer: "Spent", Trouble: fleet.TroubleUsageLimit, LimitResets: time.Unix(50, 0)}},
		"limit with no reset":   {[]string{limits, spent, started, spent}, desk.Notes{Answer: "Spent", Trouble: fleet.TroubleUsageLimit}},
		"error with more to it": {[]string{event("task_complete", `,"error":{"message":"Gone","codex_error_info":{"x":{}}}`)}, desk.Notes{Answer: "Gone", Trouble: fleet.TroubleAPIError}},
	} {
		if got := lastCodexTurn(writeLog(t, c.log...)); got != c.want {
			t.Errorf("%s: got %.80v", name, got)
		}
	}
}

func TestClaudeLimitIsNotTakenForTheErrorBeforeIt(t *testing.T) {
	refusal := func(rest string) string {
		return fmt.Sprintf(`{"type":"assistant","timestamp":%q,%s}`, time.Now().Format(time.RFC3339), rest)
	}
	d, log := desk.Desk(t.TempDir()), writeLog(t, refusal(`"error":"unknown"`))
	later := writeLog(t, refusal(`"error":"rate_limit","apiError":"usage_limit_reached","quotaLimits":{"resetsAt":50}`), `{"type":"system"}`)
	time.AfterFunc(50*time.Millisecond, func() { _ = os.Rename(later, log) })
	event := fmt.Sprintf(`{"hook_event_name":"StopFailure","session_id":"c","error":"rate_limit","transcript_path":%q}`, log)
	if err := noteClaudeHook(d, strings.NewReader(event)); err != nil {
		t.Fatal(err)
	}
	if got := d.Notes(); got.Trouble != fleet.TroubleUsageLimit || got.LimitResets.Unix() != 50 {
		t.Errorf("got %+v", got)
	}
}
