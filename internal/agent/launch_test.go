package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/home"
)

// user has a program for each agent, which is never run.
type user struct {
	t        *testing.T
	dir      string
	home     home.Home
	env      Env
	prompt   string
	launches int
}

func newUser(t *testing.T) *user {
	dir := filepath.Join(t.TempDir(), "it's [a] home")
	u := &user{t: t, dir: dir, home: home.At(filepath.Join(dir, "fleet")), env: Env{"HOME=" + dir, "PATH=" + dir + "/bin"}}
	for name := range adapters {
		u.write("bin/"+string(name), "")
	}
	return u
}

func (u *user) write(name, text string) {
	path := filepath.Join(u.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		u.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) launch(program fleet.Program) (Plan, *Reader) {
	u.t.Helper()
	u.launches++
	program.Dir = u.dir
	s := &fleet.Session{ID: "s", Program: program, Process: fleet.Process{Launch: fleet.LaunchID(fmt.Sprint("l", u.launches)), PID: 42}}
	catalog := Load(u.home.Config)
	plan, err := catalog.Plan(u.home, Request{Session: s, Prompt: u.prompt, Guide: "THE GUIDE", Env: u.env})
	if err != nil {
		u.t.Fatal(err)
	}
	return plan, NewReader(u.home, catalog.Of(program.Agent), s.Process)
}

func (u *user) args(program fleet.Program) string {
	plan, _ := u.launch(program)
	return strings.Join(plan.Program.Args, " ")
}

func TestOnlyAKeptConversationIsResumed(t *testing.T) {
	const id = "01a2aebc-aad2-7751-b337-eb1c89c7ab3c"
	for name, log := range map[fleet.AgentName]string{
		"claude":   ".claude/projects/p/" + id + ".jsonl",
		"codex":    ".codex/sessions/2030/01/01/rollout-2030-" + id + ".jsonl",
		"gemini":   ".gemini/tmp/p/chats/session-2030-01a2aebc.jsonl",
		"opencode": ".local/share/opencode/opencode.db",
	} {
		u, program := newUser(t), fleet.Program{Agent: name, Conversation: id}
		if args := u.args(program); strings.Contains(args, id) {
			t.Errorf("resumes what was never kept: %s", args)
		}
		u.write(log, `{"sessionId":"`+id+`"}`+"\n"+`{"type":"user","content":[{"text":"hello"}]}`+"\n")
		if args := u.args(program); !strings.Contains(args, "resume "+id) && !strings.Contains(args, "--session "+id) {
			t.Errorf("does not resume: %s", args)
		}
	}
}

func TestUserChoosesTheFirstConversationOnly(t *testing.T) {
	u := newUser(t)
	program := fleet.Program{Agent: "claude", Args: []string{"--resume", "old", "--model", "m"}}
	if args := u.args(program); strings.Contains(args, "--session-id") || !strings.HasSuffix(args, "--resume old --model m") {
		t.Error(args)
	}
	program.Conversation = "new"
	u.write(".claude/projects/p/new.jsonl", "")
	if args := u.args(program); strings.Contains(args, " old") || !strings.Contains(args, "--resume new") || !strings.HasSuffix(args, "--model m") {
		t.Error(args)
	}
}

func TestUsersOwnSettingsStayInForce(t *testing.T) {
	u := newUser(t)
	u.write(".codex/config.toml", `developer_instructions = "Be brief."`)
	if args := u.args(fleet.Program{Agent: "codex"}); !strings.Contains(args, `"Be brief.\n\nTHE GUIDE`) {
		t.Error(args)
	}

	if args := u.args(fleet.Program{Agent: "gemini"}); !strings.Contains(args, "--policy="+u.dir+"/.gemini/policies ") {
		t.Error(args)
	}
	u.write(".gemini/settings.json", `{"policyPaths": ["strict"]}`)
	if args := u.args(fleet.Program{Agent: "gemini"}); strings.Contains(args, "--policy") {
		t.Error(args)
	}

	// The second is spawned from inside the first.
	u.env = u.env.With(openCodeConfig + `={"model":"m","plugin":["theirs"]}`)
	for range 2 {
		plan, _ := u.launch(fleet.Program{Agent: "opencode"})
		u.env = plan.Program.Env
	}
	if config := u.env.Get(openCodeConfig); !strings.HasPrefix(config, `{"model":"m","plugin":["theirs",`) || strings.Count(config, "plugin.js") != 1 {
		t.Error(config)
	}
}

func TestNoSecretIsWrittenDown(t *testing.T) {
	u := newUser(t)
	u.env = u.env.With("API_KEY=hush", openCodeConfig+`={"key":"hush"}`)
	for name := range adapters {
		u.launch(fleet.Program{Agent: fleet.AgentName(name)})
	}
	files := slices.DeleteFunc(glob(desk.Folder(u.home), "*/*"), func(path string) bool { return filepath.Base(path) == "bell" })
	for _, path := range files {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "hush") {
			t.Errorf("%s holds a secret", path)
		}
	}
	if len(files) < len(adapters) {
		t.Errorf("only %v were written", files)
	}
}

func TestUserProfiles(t *testing.T) {
	u := newUser(t)
	u.write("fleet/agents/claude.toml", "\ufeff[[screen.rule]]\r\nname = 'mine'\r\nregion = 'screen'\r\nmatch = ['half typed']\r\nstate = 'working'\r\n")
	u.write("fleet/agents/work.toml", "command = ['claude']\nadapter = 'claude'\nlaunch.env.CLAUDE_CONFIG_DIR = '/accounts/work'")
	u.write("fleet/agents/odd.toml", "command = ['odd']\nadapter = 'odd'")
	catalog := Load(u.home.Config)
	for name, want := range map[string]string{"waiting-draft": "mine", "blocked-permission": "permission"} {
		if got := Detect(catalog.Of("claude"), captured(t, "claude/"+name), ""); got.Rule != want {
			t.Errorf("%s read as %+v", name, got)
		}
	}
	if _, reader := u.launch(fleet.Program{Agent: "work"}); !slices.Contains(reader.Paths(), "/accounts/work/sessions/42.json") {
		t.Errorf("reads %v", reader.Paths())
	}
	if _, err := catalog.Find("odd"); err == nil || !strings.Contains(err.Error(), `odd.toml: there is no adapter "odd"`) {
		t.Errorf("got %v", err)
	}
}

func TestClaudeStatusFileIsThisLaunchs(t *testing.T) {
	u := newUser(t)
	status := func(pid int, conversation, state string, started time.Time) {
		u.write(fmt.Sprintf(".claude/sessions/%d.json", pid), fmt.Sprintf(`{"sessionId":%q,"status":%q,"startedAt":%d}`, conversation, state, started.UnixMilli()))
	}
	status(42, "ours", "busy", time.Now().Add(-time.Hour))
	_, reader := u.launch(fleet.Program{Agent: "claude"})
	status(43, "a neighbour's", "busy", time.Now())
	if got := reader.Read(Seen{Conversation: "ours"}); got.State != "" {
		t.Errorf("believed another's file: %+v", got)
	}
	// Behind a wrapper script, the agent has another process id.
	status(44, "ours", "shell", time.Now())
	reader.follower().(*claudeFollower).searched = time.Time{}
	if got := reader.Read(Seen{Conversation: "ours"}); got.State != ready {
		t.Errorf("got %+v", got)
	}
	u.write(".claude/sessions/44.json", `{"sessio`)
	if got := reader.Read(Seen{Conversation: "ours"}); got.State != ready {
		t.Errorf("a half-written file gave %+v", got)
	}
}

func TestHooksOfAnAgentRunAsAToolAreIgnored(t *testing.T) {
	d := desk.Desk(t.TempDir())
	for _, step := range []struct {
		event, conversation string
		want                fleet.State
	}{
		{`"session_id":"a","hook_event_name":"SessionStart","source":"startup"`, "a", ready},
		{`"session_id":"a","hook_event_name":"UserPromptSubmit"`, "a", working},
		{`"session_id":"tool","hook_event_name":"SessionStart","source":"startup"`, "a", working},
		{`"session_id":"tool","hook_event_name":"Stop"`, "a", working},
		{`"session_id":"a","hook_event_name":"PermissionRequest","tool_input":{"command":["odd"]}`, "a", blocked},
		{`"session_id":"b","hook_event_name":"SessionStart","source":"clear"`, "b", ready},
	} {
		err := noteClaudeHook(d, strings.NewReader("{"+step.event+"}"))
		if got := d.Notes(); err != nil || got.Conversation != step.conversation || got.State != step.want {
			t.Fatalf("after %s: %+v, %v", step.event, got, err)
		}
	}
}

func TestGeminiTakesNoPromptAsAnArgumentWhereItMayRestart(t *testing.T) {
	const signedIn = `{"security": {"auth": {"selectedType": "gemini-api-key"}}}`
	for name, c := range map[string]struct {
		trust, settings, variable string
		own                       []string
		argument, dialogDue       bool
	}{
		"trusted":         {trust: "TRUST_FOLDER", settings: signedIn, argument: true},
		"not signed in":   {trust: "TRUST_FOLDER", settings: "{}"},
		"distrusted":      {trust: "DO_NOT_TRUST", settings: signedIn},
		"undecided":       {settings: signedIn, dialogDue: true},
		"off by a flag":   {settings: signedIn, own: []string{"--skip-trust"}},
		"off by variable": {settings: signedIn, variable: "true"},
		"off by setting":  {settings: "{ // mine\n" + `"security": {"folderTrust": {"enabled": false}}}`},
	} {
		u := newUser(t)
		u.prompt, u.env = "PAINT", u.env.With("GEMINI_CLI_TRUST_WORKSPACE="+c.variable)
		u.write(".gemini/settings.json", c.settings)
		if c.trust != "" {
			u.write(".gemini/trustedFolders.json", toJSON(map[string]string{u.dir: c.trust}))
		}
		plan, reader := u.launch(fleet.Program{Agent: "gemini", Args: c.own})
		argument := strings.Contains(strings.Join(plan.Program.Args, " "), "PAINT")
		if argument != c.argument || plan.Prompted != c.argument || !strings.HasPrefix(plan.Prompt, "PAINT") || reader.launched.DialogDue != c.dialogDue {
			t.Errorf("%s: launched with %q, and a dialog is due: %v", name, plan.Program.Args, reader.launched.DialogDue)
		}
	}
}

func TestGeminiFindsItsLogAmongItsNeighbours(t *testing.T) {
	u := newUser(t)
	_, reader := u.launch(fleet.Program{Agent: "gemini"})
	began := time.Now()
	chat := func(id, prompt string, at time.Time) {
		name := ".gemini/tmp/p/chats/session-1-" + id + ".jsonl"
		u.write(name, fmt.Sprintf(`{"sessionId":%q}
{"type":"user","timestamp":%[2]s,"content":[{"text":%[3]q}]}
{"type":"gemini","timestamp":%[2]s,"content":"About %[3]s"}
`, id, toJSON(at), prompt))
		_ = os.Chtimes(filepath.Join(u.dir, name), at, at)
	}
	chat("original", "apples", began.Add(-time.Minute))
	chat("neighbor", "pears", began)
	seen := Seen{Conversation: "original", TurnBegan: began, Idle: true, Lines: []string{"> /compress"}}
	if got := reader.Read(seen); got.Conversation != "original" {
		t.Errorf("took %+v", got)
	}
	chat("cleared0", "plums", began.Add(time.Second))
	seen.Lines = []string{"✦ About", "  plums"}
	if got := reader.Read(seen); got.Conversation != "cleared0" || got.Answer != "About plums" {
		t.Errorf("took %+v", got)
	}
}

func TestAConversationIsResumedFromItsOwnFolderOrNotDropped(t *testing.T) {
	u := newUser(t)
	s := &fleet.Session{ID: "s", Turn: fleet.Turn{HadTurn: true}, Process: fleet.Process{Launch: "l"}}
	plan := func(program fleet.Program) (string, error) {
		s.Program, s.Program.Dir, s.Program.Conversation = program, u.dir, "talk"
		s.Program.Folders = []string{"CLAUDE_CONFIG_DIR=second"}
		got, err := Load(u.home.Config).Plan(u.home, Request{Session: s, Env: u.env})
		return strings.Join(append(got.Program.Args, Env(got.Program.Env).Get("CLAUDE_CONFIG_DIR")), " "), err
	}
	if _, err := plan(fleet.Program{Agent: "claude"}); err == nil || !strings.Contains(err.Error(), "--fresh") {
		t.Errorf("a conversation that is gone gave %v", err)
	}
	if _, err := plan(fleet.Program{Agent: "claude", Unused: true}); err != nil {
		t.Errorf("an unused conversation gave %v", err)
	}
	u.write("second/projects/p/talk.jsonl", "")
	if got, err := plan(fleet.Program{Agent: Command, Guest: "claude", Args: []string{"claude", "-c", "--model", "m"}}); got != "claude --resume talk --model m second" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := plan(fleet.Program{Agent: Shell, Guest: "claude"}); err == nil || !strings.Contains(err.Error(), "--fresh") {
		t.Errorf("an agent in a shell gave %v", err)
	}
}

func TestCodexKeepsTheInstructionsOfTheProfileThatIsNamed(t *testing.T) {
	u := newUser(t)
	u.write(".codex/config.toml", `developer_instructions = "Be brief."`)
	u.write(".codex/work.config.toml", `developer_instructions = "Be formal."`)
	for _, own := range [][]string{{"-p", "work"}, {"--profile=work"}} {
		if args := u.args(fleet.Program{Agent: "codex", Args: own}); !strings.Contains(args, `"Be formal.\n\nTHE GUIDE`) {
			t.Error(args)
		}
	}
}
