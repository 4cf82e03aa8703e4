package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"director/assets"
	"director/internal/agent/desk"
	"director/internal/conversation"
	"director/internal/conversation/opencode"
)

// openCode is followed and woken by a plugin, which keeps the notes on the desk.
type openCode struct{}

func init() { adapters["opencode"] = openCode{} }

const openCodeConfig = "OPENCODE_CONFIG_CONTENT"

func (openCode) folder(env Env) string {
	return filepath.Join(cmp.Or(env.Get("XDG_DATA_HOME"), filepath.Join(env.Get("HOME"), ".local", "share")), "opencode")
}

func (openCode) equip(e *equipment) error {
	config := map[string]json.RawMessage{}
	var plugins []json.RawMessage
	if own := e.env.Get(openCodeConfig); own != "" {
		err := json.Unmarshal([]byte(own), &config)
		if err == nil && config["plugin"] != nil {
			err = json.Unmarshal(config["plugin"], &plugins)
		}
		if err != nil || config == nil {
			return fmt.Errorf("%s must be a plain JSON object, for Director to add its plugin to: correct it, or unset it", openCodeConfig)
		}
	}
	address := func(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }
	// A session that OpenCode spawns is handed that one's plugin.
	plugins = slices.DeleteFunc(plugins, func(plugin json.RawMessage) bool {
		return strings.Contains(string(plugin), address(desk.Folder(e.home)))
	})
	source, err := assets.Files.ReadFile("agents/opencode.js")
	if err != nil {
		return err
	}
	launch := toJSON(struct {
		Director string   `json:"director"`
		Desk     string   `json:"desk"`
		Resumed  string   `json:"resumed"`
		Free     []string `json:"free"`
	}{e.home.Executable(), string(e.desk), e.resumed, e.unasked})
	e.file("guide.md", e.guide)
	plugin := e.file("plugin.js", "const launch = "+launch+"\n"+string(source))
	config["plugin"] = json.RawMessage(toJSON(append(plugins, json.RawMessage(toJSON(address(plugin))))))
	e.env = e.env.With(openCodeConfig + "=" + toJSON(config))
	return nil
}

func (openCode) logs(folder, start string) (all []conversation.Log, err error) {
	for _, database := range glob(folder, "opencode*.db") {
		logs, failure := opencode.Logs(database, start)
		all, err = append(all, logs...), cmp.Or(err, failure)
	}
	return all, err
}

// resumable leaves it to OpenCode if the database cannot be read.
func (o openCode) resumable(folder, id string) bool {
	logs, err := o.logs(folder, id)
	return len(logs) > 0 || err != nil
}

// copy has OpenCode import the conversation. Its own fork would run commands in the original's folder.
func (o openCode) copy(e *equipment) (string, error) {
	logs, err := o.logs(e.folder, e.forked)
	if len(logs) == 0 {
		return "", cmp.Or(err, fs.ErrNotExist)
	}
	id, file, err := logs[0].(opencode.Log).Copy(context.Background(), string(e.model))
	// With the plugin, the import would be taken for the session. And it can exit with a lock in its
	// state folder, which would hold up every OpenCode for a minute.
	e.first = slices.Concat([]string{"env", "XDG_STATE_HOME=" + string(e.desk)}, e.command, []string{"import", "--pure", e.file("fork.json", file)})
	return id, err
}

type openCodeFollower struct{ launched }

func (openCode) follow(l launched) follower { return openCodeFollower{l} }

func (o openCodeFollower) read(seen Seen) Account {
	// On its way to the conversation it can show its home screen, where a prompt would start another.
	atHome := func(line string) bool { return strings.Contains(line, "Ask anything") }
	loading := o.Resumed && seen.Starting && slices.ContainsFunc(seen.Lines, atHome)
	return Account{Notes: o.desk.Notes(), Source: FromPlugin, Loading: loading}
}

func (o openCodeFollower) wake(_ context.Context, _, message string) bool {
	return o.desk.Ring(message)
}

func (openCode) subAgents(_ string, log conversation.Log, _ time.Time) ([]conversation.Log, error) {
	return log.(opencode.Log).SubAgents()
}
