package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"director/assets"
	"director/internal/agent/desk"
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

// resumable looks only for the database: OpenCode has no id for a conversation until it has kept it there.
func (openCode) resumable(folder, _ string) bool { return len(glob(folder, "*.db")) > 0 }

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
