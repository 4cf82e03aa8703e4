package standin

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"director/internal/testkit/sandbox"
)

// Scribe is the name of an agent whose conversations are Claude Code's. It only notes its arguments,
// in SESSION.args, and the test writes its log.
const Scribe = "scribe"

// InstallScribe gives a fleet that agent.
func InstallScribe(f *sandbox.Fleet) {
	f.Write(filepath.Join(f.Home.Config, "agents", Scribe+".toml"), `adapter = "claude"
command = ["sh", "-c", 'echo "$@" >"$HOME/$DIRECTOR_SESSION_ID.args"; exec cat', "scribe"]`)
}

// Log is a conversation in Claude Code's form.
type Log struct {
	Path string
	// Dir and At go on each line that is added.
	Dir string
	At  time.Time
	f   *sandbox.Fleet
}

// LogOf is the log of a conversation in the fleet's folder, which need not exist yet.
func LogOf(f *sandbox.Fleet, id string) *Log {
	return &Log{filepath.Join(f.Dir, ".claude", "projects", "project", id+".jsonl"), f.Dir, time.Now(), f}
}

// Add appends text as it is.
func (l *Log) Add(text string) *Log {
	l.f.T.Helper()
	_ = os.MkdirAll(filepath.Dir(l.Path), 0o700)
	file, err := os.OpenFile(l.Path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err == nil {
		defer file.Close()
		_, err = file.WriteString(text)
	}
	if err != nil {
		l.f.T.Fatal(err)
	}
	return l
}

// Turn is the lines of a prompt, a command with its output, and an answer.
func (l *Log) Turn(prompt, output, answer string) string {
	call := fmt.Sprint("toolu_", time.Now().UnixNano())
	return l.line("user", quoted(prompt)) +
		l.line("assistant", fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":"Bash","input":{"command":"make test"}}]`, call)) +
		l.line("user", fmt.Sprintf(`[{"tool_use_id":%q,"type":"tool_result","content":%s}]`, call, quoted(output))) +
		l.line("assistant", fmt.Sprintf(`[{"type":"text","text":%s}]`, quoted(answer)))
}

// Say adds a turn.
func (l *Log) Say(prompt, answer string) *Log { return l.Add(l.Turn(prompt, "all pass", answer)) }

func (l *Log) line(role, content string) string {
	return fmt.Sprintf(`{"isSidechain":false,"message":{"id":"msg_%d","role":%q,"content":%s,"usage":{"input_tokens":10,"output_tokens":5}},"type":%[2]q,"timestamp":%[4]q,"cwd":%[5]s}`+"\n",
		time.Now().UnixNano(), role, content, l.At.Format(time.RFC3339Nano), quoted(l.Dir))
}

func quoted(s string) string {
	data, _ := json.Marshal(s)
	return string(data)
}
