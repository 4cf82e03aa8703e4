package reference

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"director/internal/config"
)

const settingsPreface = "# Settings\n\n<!-- `task docs` writes this page from internal/config. -->\n\n" +
	"Director reads `~/.config/director/config.toml`, or `$DIRECTOR_HOME/config.toml`, and never writes it. Every key is optional.\n" +
	"An edit holds from the next command; an open dashboard takes its looks and keys at its next start.\n\n" +
	"A mistake is named with its line, and stops your own commands until it is mended. Running sessions, and the commands that they run,\n" +
	"go on under the last good settings. [Faults](faults.md#files-that-cannot-be-read) has the limits on the file itself.\n\n" +
	"```toml\ndefault_agent = \"codex\"\n\n[attention]\nred_on_worker_permission = true\n```\n\n" +
	"| Key | Default | Meaning |\n|---|---|---|\n"

// Settings is the reference of config.toml in Markdown.
func Settings() string { return settingsPreface + keys("", reflect.ValueOf(config.Default())) }

// keys describes each field that has a doc tag, and looks inside the others.
func keys(prefix string, table reflect.Value) (rows string) {
	for i := range table.NumField() {
		field, value := table.Type().Field(i), table.Field(i)
		key := prefix + field.Tag.Get("toml")
		switch doc := field.Tag.Get("doc"); {
		case doc != "":
			rows += fmt.Sprintf("| `%s` | %s | %s |\n", key, spelled(value), doc)
		case value.Kind() == reflect.Struct:
			rows += keys(key+".", value)
		}
	}
	return rows
}

func spelled(value reflect.Value) string {
	if value.IsZero() && value.Kind() != reflect.Bool {
		return ""
	}
	line, _ := toml.Marshal(map[string]any{"key": value.Interface()})
	return "`" + strings.ReplaceAll(strings.TrimSpace(strings.TrimPrefix(string(line), "key =")), "'", `"`) + "`"
}
