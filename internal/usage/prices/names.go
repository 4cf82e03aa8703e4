package prices

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/config"
)

// millionSuffix is how Claude Code asks for a context of a million tokens.
const millionSuffix = "[1m]"

// decorations are what agents and clouds add to a plain name without meaning another model.
var decorations = []*regexp.Regexp{
	regexp.MustCompile(regexp.QuoteMeta(millionSuffix) + `$`),
	// A provider: openai/, models/, or Bedrock's us.anthropic.
	regexp.MustCompile(`^.*/|^([a-z]+-)*anthropic-`),
	// Bedrock's revision.
	regexp.MustCompile(`-v\d+:\d+$`),
	// A date.
	regexp.MustCompile(`[-@]20\d\d-?\d\d-?\d\d$`),
}

// find takes a name's decorations off one by one, so that the most exact entry wins.
func find(prices config.Prices, model fleet.Model) (config.Price, bool) {
	name := plainName(model)
	for _, decoration := range decorations {
		if price, found := prices[name]; found {
			return price, true
		}
		name = fleet.Model(decoration.ReplaceAllString(string(name), ""))
	}
	price, found := prices[name]
	return price, found
}

// plainName makes Copilot's claude-sonnet-4.5 the same as claude-sonnet-4-5.
func plainName(model fleet.Model) fleet.Model {
	return fleet.Model(strings.ReplaceAll(strings.ToLower(string(model)), ".", "-"))
}

func byPlainName(prices config.Prices) config.Prices {
	plain := config.Prices{}
	// In order, so that the same one of two spellings always wins.
	for _, model := range slices.Sorted(maps.Keys(prices)) {
		plain[plainName(model)] = prices[model]
	}
	return plain
}
