package prices_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"director/fleet"
	"director/internal/config"
	"director/internal/usage/prices"
)

func load(t *testing.T, settings string) (prices.Table, error) {
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := config.Load(path)
	return prices.With(c.Usage.Prices), err
}

func wantCost(t *testing.T, table prices.Table, model fleet.Model, tokens fleet.Tokens, want fleet.Dollars) {
	t.Helper()
	if got, priced := table.Cost(model, tokens); !priced || math.Abs(float64(got-want)) > 1e-12 {
		t.Errorf("%+v of %s cost %v (%v), want %v", tokens, model, float64(got), priced, float64(want))
	}
}

var someOfEach = fleet.Tokens{Input: 1000, Output: 100, CacheRead: 10_000, CacheWrite: 2000}

func TestNamesMatchAsAgentsLogThem(t *testing.T) {
	for _, model := range []fleet.Model{
		"claude-sonnet-4-5", "claude-sonnet-4-5-20250929", "Claude-Sonnet-4.5", "anthropic/claude-sonnet-4-5", "claude-sonnet-4-5[1m]",
		"claude-sonnet-4-5@20250929", "us.anthropic.claude-sonnet-4-5-20250929-v1:0", "openrouter/anthropic/claude-sonnet-4.5",
	} {
		wantCost(t, prices.Table{}, model, someOfEach, 0.003+0.0015+0.003+0.0075)
	}
	wantCost(t, prices.Table{}, "gpt-4o-2024-05-13", fleet.Tokens{Input: 1000}, 0.005)
	wantCost(t, prices.Table{}, "gpt-5-2025-08-07", fleet.Tokens{Input: 1000}, 0.00125)
}

func TestNoModelTakesThePriceOfANearOne(t *testing.T) {
	for _, model := range []fleet.Model{"", "sonnet", "claude-sonnet", "claude-sonnet-4-5-1", "claude-opus-5-99", "gpt-5-turbo", "my-gpt-5", "gpt-5:free", "<synthetic>"} {
		if cost, priced := (prices.Table{}).Cost(model, someOfEach); priced || (prices.Table{}).ContextWindow(model) != 0 {
			t.Errorf("%q is known, and costs %v", model, cost)
		}
	}
}

func TestALongPromptRaisesTheRatesOfItsWholeRequest(t *testing.T) {
	wantCost(t, prices.Table{}, "gemini-2.5-pro", fleet.Tokens{Input: 100_000, CacheRead: 100_000, Output: 1000}, 0.125+0.0125+0.01)
	wantCost(t, prices.Table{}, "gemini-2.5-pro", fleet.Tokens{Input: 100_000, CacheRead: 100_004, Output: 1000}, 0.25+0.025001+0.015)
}

func TestACacheWriteForAnHourCostsTwiceTheInput(t *testing.T) {
	got, _ := prices.Table{}.CostWithHourWrites("claude-haiku-4-5", fleet.Tokens{CacheWrite: 3000}, 1000)
	if want := 0.002 + 0.0025; math.Abs(float64(got)-want) > 1e-12 {
		t.Fatalf("got %v, want %v", float64(got), want)
	}
}

func TestTheUsersPricesComeFirst(t *testing.T) {
	table, err := load(t, `
[usage.prices]
claude-sonnet-4-5 = { input = 1, output = 2 }
free = { input = 0, output = 0 }
"Local-1.5" = { input = 1, output = 1, context_window = 4096, tiers = [{ above = 10, input = 2, output = 2 }, { above = 20, input = 3, output = 3 }] }`)
	if err != nil {
		t.Fatal(err)
	}
	wantCost(t, table, "claude-sonnet-4-5-20250929", someOfEach, 0.0132)
	wantCost(t, table, "claude-haiku-4-5", fleet.Tokens{Input: 1000}, 0.001)
	wantCost(t, table, "free", someOfEach, 0)
	wantCost(t, table, "ollama/local-1.5", fleet.Tokens{Input: 1000}, 0.003)
	for model, want := range map[fleet.Model]int64{"local-1.5": 4096, "claude-sonnet-4-5": 200_000, "claude-sonnet-4-5[1m]": 1_000_000, "free": 0} {
		if got := table.ContextWindow(model); got != want {
			t.Errorf("%s holds %d tokens, want %d", model, got, want)
		}
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for settings, want := range map[string]string{
		`reserve_percent = 101`:                                  "from 0 to 100",
		`prices.m = { input = 1 }`:                               `usage.prices."m": input and output are both needed`,
		`prices.m = { input = -1, output = 1 }`:                  "-1 is not a price",
		`prices.m = { input = 1, output = nan }`:                 "NaN is not a price",
		`prices.m = { input = 1, output = 1, cache_read = inf }`: "Inf is not a price",
		`prices.m = { input = "$1", output = 1 }`:                "line 2",
		`prices.m = { input = 1, output = 1, cached = 1 }`:       "unknown key",
		`prices.m = 3`:                          "line 2",
		`prices."" = { input = 1, output = 1 }`: "no name",
		`prices.m = { input = 1, output = 1, context_window = -1 }`:      "context_window",
		`prices.m = { input = 1, output = 1, tiers = [{ input = 2 }] }`:  "needs above",
		`prices.m = { input = 1, output = 1, tiers = [{ above = 10 }] }`: "the tier above 10",
	} {
		if _, err := load(t, "[usage]\n"+settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", settings, err, want)
		}
	}
}

func TestTheBundledTableIsSoundAndTheDocsHaveItsDate(t *testing.T) {
	read := func(path string) []byte {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	var file prices.File
	if err := toml.Unmarshal(read("bundled.toml"), &file); err != nil {
		t.Fatal(err)
	} else if err := file.Prices.Check(); err != nil {
		t.Fatal(err)
	}
	page := string(read("../../../docs/usage.md"))
	if file.Date == "" || !strings.Contains(page, file.Date) {
		t.Errorf("docs/usage.md does not give the table's date, %q", file.Date)
	}
	_, example, _ := strings.Cut(page, "```toml\n[usage.prices")
	example, _, _ = strings.Cut(example, "```")
	table, err := load(t, "[usage.prices"+example)
	if err != nil {
		t.Fatal(err)
	}
	wantCost(t, table, "local-coder", fleet.Tokens{Output: 1_000_000}, 1.2)
}
