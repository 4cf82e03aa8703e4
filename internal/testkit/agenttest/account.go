//go:build agents

package agenttest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"director/internal/testkit/sandbox"
)

const madeUpKey = "sk-made-up-00000000000000000000"

// Account is a user who has set up all the agents, to ask before they run a command.
type Account struct {
	Home string
	// Project is the one folder that the agents trust.
	Project string
	// Model is the stub's address.
	Model string
	// Subscribed signs Claude Code in with a made-up subscription in place of an API key, so that it knows usage limits.
	Subscribed bool
}

// Create writes the agents' settings, and returns the whole environment to run them in.
func (a Account) Create(t testing.TB) []string {
	t.Helper()
	for name, text := range a.settings() {
		path := filepath.Join(a.Home, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	// Codex wants its home outside TMPDIR.
	temp := filepath.Join(a.Home, "tmp")
	must(t, os.MkdirAll(temp, 0o700))
	cache, claudeKey := os.Getenv(cacheVariable), "ANTHROPIC_API_KEY="
	if a.Subscribed {
		claudeKey = "CLAUDE_CODE_OAUTH_TOKEN="
	}
	return []string{
		"HOME=" + a.Home, "TMPDIR=" + temp, "PATH=" + a.path(t), "SHELL=/bin/bash", "LANG=C.UTF-8",
		"ANTHROPIC_BASE_URL=" + a.Model, claudeKey + madeUpKey,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1",
		"STUB_API_KEY=" + madeUpKey,
		"GOOGLE_GEMINI_BASE_URL=" + a.Model, "GEMINI_API_KEY=" + madeUpKey,
		"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
		"PI_OFFLINE=1",
		"COPILOT_OFFLINE=true", "COPILOT_MODEL=claude-sonnet-4.5", "COPILOT_PROVIDER_TYPE=anthropic",
		"COPILOT_PROVIDER_BASE_URL=" + a.Model, "COPILOT_PROVIDER_API_KEY=" + madeUpKey,
		"npm_config_offline=true",
		// What an agent unpacks or compiles as it starts is kept for the next.
		"COPILOT_PKG_CACHE_HOME=" + filepath.Join(cache, "unpacked"), "NODE_COMPILE_CACHE=" + filepath.Join(cache, "compiled"),
	}
}

// path puts the pinned agents ahead of any that the machine has.
func (a Account) path(t testing.TB) string {
	var dirs []string
	for _, agent := range All {
		dirs = append(dirs, agent.bin(os.Getenv(cacheVariable)))
	}
	tools := filepath.Join(a.Home, "bin")
	must(t, os.MkdirAll(tools, 0o700))
	must(t, os.Symlink(sandbox.Binary(t), filepath.Join(tools, "director")))
	for _, tool := range []string{"node", "git", "tmux"} {
		path, err := exec.LookPath(tool)
		must(t, err)
		must(t, os.Symlink(path, filepath.Join(tools, tool)))
	}
	return strings.Join(append(dirs, tools, "/usr/bin", "/bin"), ":")
}

func (a Account) settings() map[string]string {
	return map[string]string{
		".claude.json": fmt.Sprintf(`{"hasCompletedOnboarding": true, "hasSeenAutoDefaultNudge": true,
			"customApiKeyResponses": {"approved": [%q], "rejected": []},
			"projects": {%q: {"hasTrustDialogAccepted": true}}}`, madeUpKey[len(madeUpKey)-20:], a.Project),
		".claude/settings.json": `{"permissions": {"defaultMode": "manual"}}`,

		".codex/config.toml": fmt.Sprintf(`model = "stub-model"
			model_provider = "stub"
			check_for_update_on_startup = false
			analytics.enabled = false
			features.default_mode_request_user_input = true
			sandbox_workspace_write.exclude_slash_tmp = true
			model_providers.stub = {name = "stub", base_url = "%s/v1", env_key = "STUB_API_KEY", wire_api = "responses"}
			[projects.%q]
			trust_level = "trusted"`, a.Model, a.Project),

		".gemini/settings.json": `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "model": {"name": "gemini-2.5-flash"},
			"general": {"enableAutoUpdate": false}, "privacy": {"usageStatisticsEnabled": false}}`,
		".gemini/trustedFolders.json": fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, a.Project),

		".config/opencode/opencode.json": fmt.Sprintf(`{"$schema": "https://opencode.ai/config.json",
			"model": "anthropic/claude-sonnet-4-5", "autoupdate": false, "share": "disabled", "permission": {"bash": "ask"},
			"provider": {"anthropic": {"options": {"baseURL": "%s/v1", "apiKey": %q}}}}`, a.Model, madeUpKey),

		".pi/agent/models.json":   fmt.Sprintf(`{"providers": {"anthropic": {"baseUrl": %q, "apiKey": %q}}}`, a.Model, madeUpKey),
		".pi/agent/settings.json": `{"defaultProvider": "anthropic", "defaultModel": "claude-sonnet-4-5", "retry": {"baseDelayMs": 500}}`,

		".copilot/config.json": fmt.Sprintf(`{"trustedFolders": [%q], "appTipShown": true}`, a.Project),

		// Its memory would have the model go over each turn again.
		".qwen/settings.json": fmt.Sprintf(`{"security": {"auth": {"selectedType": "anthropic", "apiKey": %q}}, "model": {"name": "claude-sonnet-4-5"},
			"tools": {"approvalMode": "default"}, "memory": {"enableManagedAutoMemory": false},
			"general": {"enableAutoUpdate": false}, "privacy": {"usageStatisticsEnabled": false}}`, madeUpKey),
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
