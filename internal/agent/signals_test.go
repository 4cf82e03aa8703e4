package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/agent/osc"
)

const (
	starting = fleet.Starting
	ready    = fleet.Ready
	working  = fleet.Working
	waiting  = fleet.Waiting
	blocked  = fleet.Blocked
)

// watcher plays signals to the reducer on a clock of its own, as the daemon would.
type watcher struct {
	*Signals
	t      *testing.T
	now    time.Time
	until  time.Time
	status fleet.Status
	course []fleet.State
}

func watch(t *testing.T, name fleet.AgentName, state fleet.State) *watcher {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	s := &fleet.Session{Status: fleet.Status{State: state}, Since: now}
	return &watcher{Signals: Listen(Load(os.DevNull).Of(name), s, nil, now), t: t, now: now, status: s.Status}
}

func (w *watcher) reduce() {
	var course []fleet.Status
	course, w.until = w.Reduce(w.now)
	for _, status := range course {
		if status.State != w.status.State {
			w.course = append(w.course, status.State)
		}
		w.status = status
	}
}

// pass lets time go by, and reduces only when the reducer asked for that.
func (w *watcher) pass(d time.Duration) {
	end := w.now.Add(d)
	for !w.until.IsZero() && !w.until.After(end) {
		w.now = w.until
		w.reduce()
	}
	w.now = end
}

func captured(t *testing.T, name string) []string {
	data, err := os.ReadFile("screen/testdata/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(data), "\n")
}

func (w *watcher) shows(name string) {
	w.See(captured(w.t, string(w.Profile.Name)+"/"+name), nil)
	w.reduce()
}

func (w *watcher) prints(output string) {
	for _, event := range new(osc.Scanner).Scan([]byte(output)) {
		w.Hear(event, w.now)
	}
	w.reduce()
}

func (w *watcher) notes(n desk.Notes) {
	w.Read(Account{Notes: n, Source: FromStatusFile})
	w.reduce()
}

func (w *watcher) went(want ...fleet.State) {
	w.t.Helper()
	if !slices.Equal(w.course, want) {
		w.t.Fatalf("went %v, want %v; now %+v", w.course, want, w.status)
	}
	w.course = nil
}

func TestRestBetweenQueuedTurnsIsNoEnd(t *testing.T) {
	w := watch(t, "claude", working)
	w.notes(desk.Notes{State: working})
	w.shows("waiting-after-turn")
	w.notes(desk.Notes{State: ready})
	w.pass(150 * time.Millisecond)
	w.notes(desk.Notes{State: working})
	w.pass(time.Minute)
	w.went()
	w.notes(desk.Notes{State: ready, Answer: "All\ndone.", TurnEnded: w.now})
	w.pass(250 * time.Millisecond)
	w.went(ready)
	if w.status.Detail != "All done." {
		t.Errorf("the answer is %q", w.status.Detail)
	}
}

func TestAutomaticApprovalIsNoDialog(t *testing.T) {
	w := watch(t, "claude", working)
	w.shows("working-streaming")
	w.notes(desk.Notes{State: blocked, Kind: fleet.Permission})
	w.pass(400 * time.Millisecond)
	w.notes(desk.Notes{State: working})
	w.went()
	w.notes(desk.Notes{State: blocked, Kind: fleet.Permission})
	w.shows("blocked-permission")
	w.went(blocked)
	if w.status.Detail != "Bash command: touch a; sleep 8" {
		t.Errorf("blocked on %q", w.status.Detail)
	}
	// The screen lags behind an approval.
	w.notes(desk.Notes{State: working})
	w.went(working)
}

func TestDialogThatLingersAfterARefusal(t *testing.T) {
	w := watch(t, "codex", blocked)
	w.shows("blocked-permission")
	w.prints("\x1b]7501;state=working\a")
	w.prints("\x1b]7501;state=idle\a")
	w.pass(100 * time.Millisecond)
	w.shows("waiting-after-deny")
	w.pass(time.Second)
	w.went(working, ready)
}

func TestDialogKeepsItsDescription(t *testing.T) {
	w := watch(t, "claude", working)
	w.shows("blocked-permission-200")
	w.notes(desk.Notes{State: blocked, Kind: fleet.Permission, Detail: "in a hook's words"})
	first := w.status.Detail
	for _, name := range []string{"blocked-permission-50", "working-streaming", "blocked-permission-80"} {
		if w.shows(name); w.status.Detail != first {
			t.Errorf("%s made %q into %q", name, first, w.status.Detail)
		}
	}
	if w.shows("blocked-write-file"); w.status.Detail != "Create file: x.txt" {
		t.Errorf("the next dialog is %q", w.status.Detail)
	}
}

func TestOnlyAnAgreedQuestionIsOne(t *testing.T) {
	for _, c := range []struct {
		said   fleet.Dialog
		screen string
		want   fleet.Dialog
	}{
		{fleet.Question, "blocked-question", fleet.Question},
		{fleet.Question, "blocked-permission", fleet.Permission},
		{fleet.Permission, "blocked-question", fleet.Permission},
	} {
		w := watch(t, "claude", working)
		w.notes(desk.Notes{State: blocked, Kind: c.said})
		if w.shows(c.screen); w.status.BlockedOn != c.want {
			t.Errorf("%+v: got %+v", c, w.status)
		}
	}
}

func TestUnseenTurnCountsOnce(t *testing.T) {
	w := watch(t, "claude", waiting)
	w.shows("waiting-after-turn")
	w.pass(time.Hour)
	w.course = nil
	ended := desk.Notes{State: ready, Answer: "Quick.", TurnEnded: w.now}
	for range 3 {
		w.notes(ended)
		w.pass(time.Second)
	}
	w.went(working, ready)
}

func TestLateAnswerIsNoSecondTurn(t *testing.T) {
	w := watch(t, "claude", working)
	w.shows("waiting-api-error")
	w.notes(desk.Notes{State: ready})
	w.pass(time.Second)
	w.notes(desk.Notes{State: ready, Answer: "API Error", TurnEnded: w.now})
	w.pass(time.Minute)
	w.went(ready)
}

func TestInterruptedTurnHasNoOldAnswer(t *testing.T) {
	w := watch(t, "claude", working)
	w.shows("waiting-after-turn")
	w.pass(time.Millisecond)
	notes := desk.Notes{State: ready, Answer: "The first.", TurnEnded: w.now}
	for _, notes.State = range []fleet.State{ready, working, ready} {
		w.notes(notes)
		w.pass(time.Second)
	}
	if w.went(ready, working, ready); w.status.Detail != "" {
		t.Errorf("the answer is %q", w.status.Detail)
	}
}

func TestSlowStartIsNoTurn(t *testing.T) {
	w := watch(t, "gemini", starting)
	w.See(nil, nil)
	w.prints("\x1b]0;◇  Ready (project)\a")
	w.pass(40 * time.Second)
	w.See([]string{"Gemini CLI"}, nil)
	w.prints("Gemini CLI\r\n")
	w.pass(10 * time.Second)
	w.went()
	w.shows("blocked-trust-folder")
	w.See(nil, nil)
	w.reduce()
	w.pass(20 * time.Second)
	w.shows("waiting-start")
	w.pass(5 * time.Second)
	w.went(blocked, starting)
	w.prints("\x1b[?2004h")
	w.went(ready)
}

func TestTitleThatSpinsAtTheStartIsNoTurn(t *testing.T) {
	w := watch(t, "codex", starting)
	w.prints(osc.TakePastes)
	w.shows("waiting-after-turn")
	w.pass(time.Second)
	w.prints("\x1b]2;⠋ project\a")
	w.pass(50 * time.Millisecond)
	w.prints("\x1b]7501;state=idle\a")
	w.pass(time.Minute)
	w.went(ready)
}

func TestABoxBeforeADialogThatIsDueIsNoStart(t *testing.T) {
	begin := func() *watcher {
		w := watch(t, "gemini", starting)
		w.dialogDue = true
		w.prints(osc.TakePastes)
		w.shows("waiting-start")
		w.pass(time.Second)
		w.went()
		return w
	}
	w := begin()
	w.shows("blocked-trust-folder")
	w.went(blocked)
	// It starts itself again, which is no turn.
	w.See([]string{"Gemini CLI is restarting to apply the trust changes..."}, nil)
	for range 3 {
		w.prints("more\n")
		w.pass(time.Second)
	}
	w.shows("waiting-start")
	w.pass(time.Second)
	w.went(starting, ready)

	// The dialog may have been switched off in a way that Director does not know.
	w = begin()
	w.pass(lateDialog)
	w.went(ready)
}

func TestFirstPromptIsNeverReady(t *testing.T) {
	w := watch(t, "claude", starting)
	w.prompted = true
	w.notes(desk.Notes{State: ready})
	w.shows("waiting-start")
	for _, state := range []fleet.State{working, ready, working} {
		w.pass(2 * time.Second)
		w.notes(desk.Notes{State: state})
	}
	w.went()
	w.shows("working-before-first-token")
	w.went(working)
}

func TestUnknownMenuIsNeverReady(t *testing.T) {
	for _, state := range []fleet.State{starting, ready} {
		w := watch(t, "claude", state)
		w.See(slices.Repeat([]string{"  ( ) a choice in new words"}, 40), nil)
		w.notes(desk.Notes{State: ready})
		w.pass(time.Minute)
		w.went(waiting)
	}
}

func TestEachSignalTakesOverFromTheLast(t *testing.T) {
	w := watch(t, "claude", working)
	for _, step := range []struct {
		account Account
		lines   []string
		want    fleet.Source
	}{
		{Account{Notes: desk.Notes{State: working}, Source: FromStatusFile}, captured(t, "claude/working-streaming"), FromStatusFile},
		{Account{Hooks: desk.Notes{State: working}}, captured(t, "claude/working-streaming"), FromScreen},
		{Account{Hooks: desk.Notes{State: working}}, []string{"a new look"}, FromHooks},
		{Account{}, []string{"a new look"}, FromOutput},
	} {
		w.See(step.lines, nil)
		w.Read(step.account)
		if w.prints("text"); w.status.State != working || w.status.Source != step.want {
			t.Errorf("got %+v, want work from %s", w.status, step.want)
		}
	}
	w.pass(time.Minute)
	w.went(waiting)
}

func TestAReportInDoubtIsNotPassedToTheNextDaemon(t *testing.T) {
	w := watch(t, "codex", working)
	w.prints(osc.TakePastes + osc.Report{State: osc.Working}.String())
	w.Missed()
	w.restart()
	w.shows("waiting-after-turn")
	w.pass(time.Second)
	w.went(ready)
	if !w.TakesPastes() {
		t.Error("it has forgotten that the agent takes pastes")
	}
}

func TestDetectWeighsTheTitle(t *testing.T) {
	gemini := Load(os.DevNull).Of("gemini")
	for _, c := range []struct {
		screen, title string
		want          fleet.State
	}{
		{"blocked-auth", "◇  Ready", blocked},
		{"working-streaming", "◇  Ready", working},
		{"waiting-start", "✦  Working…", working},
		{"waiting-start", "", waiting},
	} {
		if got := Detect(gemini, captured(t, "gemini/"+c.screen), c.title); got.State != c.want || got.Rule == "" {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
	if got := Detect(gemini, []string{"a new look"}, "◇  Ready"); got.State != "unknown" {
		t.Errorf("an unknown screen read as %+v", got)
	}
}

// The daemon reads such a screen seldom, which is right only if none of them matters.
func TestNoScreenChangesTheStateOnceItTellsOnlyProgress(t *testing.T) {
	report := func(w *watcher) { w.prints("\x1b]7501;state=working\a") }
	file := func(source fleet.Source) func(*watcher) {
		return func(w *watcher) {
			w.Read(Account{Notes: desk.Notes{State: working}, Source: source})
			w.reduce()
		}
	}
	for name, declare := range map[fleet.AgentName]func(*watcher){
		"claude": file(FromStatusFile), "opencode": file(FromPlugin), "codex": report, "pi": report,
	} {
		w := watch(t, name, working)
		declare(w)
		if w.ScreenTellsOnlyProgress(w.now) {
			t.Errorf("%s: the screen of a turn that has just begun would be read seldom", name)
		}
		w.pass(lateLog)
		screens, _ := filepath.Glob("screen/testdata/" + string(name) + "/*.txt")
		if len(screens) == 0 {
			t.Fatalf("%s has no screens", name)
		}
		for _, path := range screens {
			w.shows(strings.TrimSuffix(filepath.Base(path), ".txt"))
			w.pass(time.Minute)
			w.went()
			if !w.ScreenTellsOnlyProgress(w.now) {
				t.Fatalf("%s may change the state", path)
			}
		}
	}
}

func TestTheScreenTellsMoreThanProgressWhereNothingElseWillTellTheEnd(t *testing.T) {
	for name, begin := range map[fleet.AgentName]func(*watcher){
		"gemini": func(w *watcher) { w.SeeTitle("✦  Working… (shop)") },
		"claude": func(*watcher) {},
		"codex": func(w *watcher) {
			w.prints("\x1b]7501;state=working\a")
			w.Missed()
		},
	} {
		w := watch(t, name, working)
		begin(w)
		w.shows("working-streaming-80")
		w.pass(time.Minute)
		if !w.SteadilyWorking() || w.ScreenTellsOnlyProgress(w.now) {
			t.Errorf("%s is %+v, and its screen tells only progress: %v", name, w.status, w.ScreenTellsOnlyProgress(w.now))
		}
	}
}
