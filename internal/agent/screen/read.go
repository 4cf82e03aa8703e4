package screen

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"director/fleet"
)

// Reading is what a screen or a title says.
type Reading struct {
	// State is Working, Waiting, Blocked or Unknown.
	State fleet.State `json:"state"`
	// Rule names the rule that won.
	Rule string `json:"rule"`

	// Kind is empty where a rule sees a dialog and cannot tell which, as in a title.
	Kind fleet.Dialog `json:"blocked_on,omitempty"`
	// Question is the dialog's gist on one line, and Text all of it above the options.
	Question string   `json:"question,omitempty"`
	Text     string   `json:"-"`
	Options  []Option `json:"options,omitempty"`

	// Input is true when keys would go to the input box, and to nothing else.
	Input bool `json:"input"`
	// Draft is what the input box holds.
	Draft string `json:"draft,omitempty"`
}

// Wording is a dialog's words, whatever the width and wherever the selection.
func (r Reading) Wording() string {
	words := []string{r.Rule, r.Text}
	for _, option := range r.Options {
		words = append(words, "|", option.Label, option.Detail)
	}
	return strings.ReplaceAll(strings.Join(words, ""), " ", "")
}

// SameDialog reports whether both show one dialog.
func (r Reading) SameDialog(other Reading) bool {
	return r.State == fleet.Blocked && r.Wording() == other.Wording()
}

// Read applies the rules to a screen's lines, which may carry colour.
func (r Rules) Read(raw []string) Reading {
	lines := parse(raw)
	regions := map[Region]styled{}
	if slices.ContainsFunc(r.Rules, func(rule Rule) bool { return rule.Region == Whole }) {
		regions[Whole] = join(lines)
	}
	lines = r.withoutSidebar(lines)
	box, hasBox := r.Input.find(lines)
	if hasBox {
		regions[Above], regions[Input], regions[Footer] = box.above, box.text, box.footer
	} else {
		regions[Dialog] = r.Dialog.find(lines)
	}
	rule := r.winner(regions)
	reading := Reading{State: rule.State, Rule: rule.Name, Kind: rule.Kind}
	switch {
	case rule.State == fleet.Blocked:
		r.Dialog.describe(&reading, rule, regions[rule.Region])
	case hasBox && rule.State != Unknown:
		reading.Input, reading.Draft = true, r.Input.draft(box.text)
	}
	return reading
}

// ReadTitle applies the rules to a terminal's title.
func (r Rules) ReadTitle(title string) Reading {
	rule := r.winner(map[Region]styled{Title: {text: strings.TrimSpace(title)}})
	return Reading{State: rule.State, Rule: rule.Name, Kind: rule.Kind}
}

func (r Rules) withoutSidebar(lines []styled) []styled {
	for _, last := range lines[max(0, len(lines)-3):] {
		if edges := r.Sidebar.all(last.text); len(edges) > 0 {
			width := ansi.StringWidth(last.text[:edges[0][0]])
			for i, line := range lines {
				lines[i] = line.slice(0, min(len(ansi.Truncate(line.text, width, "")), len(line.text))).trimRight()
			}
			return trimBottom(lines)
		}
	}
	return lines
}

func (r Rules) winner(regions map[Region]styled) Rule {
	best := Rule{State: Unknown}
	for _, rule := range r.Rules {
		if best.Name != "" && rule.Priority <= best.Priority {
			continue
		}
		if region, ok := regions[rule.Region]; ok && rule.applies(region) {
			best = rule
		}
	}
	return best
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
