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
	Kind    fleet.Dialog  `json:"blocked_on,omitempty"`
	Trouble fleet.Trouble `json:"trouble,omitempty"`
	// Question is the dialog's gist on one line, and Text all of it above the options, line by line.
	Question string   `json:"question,omitempty"`
	Text     string   `json:"-"`
	Options  []Option `json:"options,omitempty"`

	// Retrying means that a request is being tried again, and Background counts the jobs that outlive a turn.
	Retrying   bool `json:"retrying,omitempty"`
	Background int  `json:"background,omitempty"`

	// Input is true when keys would go to the input box, and be a prompt there.
	Input bool `json:"input"`
	// Mode names what else they would be, and Leave is the key that ends that mode in an empty box.
	// With no Mode, it ends vim's normal mode.
	Mode  string `json:"mode,omitempty"`
	Leave string `json:"-"`
	// Draft is what the input box holds.
	Draft string `json:"draft,omitempty"`
}

// Wording is a dialog's words, whatever the width and wherever the selection.
func (r Reading) Wording() string {
	words := []string{r.Rule, oneLine(r.Text)}
	for _, option := range r.Options {
		words = append(words, "|", option.Label, option.Detail)
	}
	return strings.ReplaceAll(strings.Join(words, ""), " ", "")
}

// SameDialog reports whether both show one dialog.
func (r Reading) SameDialog(other Reading) bool {
	return r.State == fleet.Blocked && r.Wording() == other.Wording()
}

// Read applies the rules to a screen's lines, which may carry colour. A saved screen has no cursor.
func (r Rules) Read(raw []string, cursor *Cursor) Reading {
	lines := parse(raw)
	var whole styled
	if slices.ContainsFunc(r.Rules, func(rule Rule) bool { return rule.Region == Whole }) {
		whole = join(lines)
	}
	lines = r.withoutSidebar(lines)
	found, hasBox := r.Input.locate(lines, cursor)
	if hasBox && r.Input.NotAbove.set() && r.Input.NotAbove.matches(r.Input.regions(found)[Above].text) {
		found, hasBox = box{}, false
	}
	// A menu's selected option can look like a box that has no borders.
	if !found.bordered {
		reading := r.judge(map[Region]styled{Whole: whole, Dialog: r.Dialog.find(lines)}, false)
		if !hasBox || reading.State == fleet.Blocked {
			return reading
		}
	}
	regions, focused := r.Input.regions(found), r.Input.hasCursor(found, cursor)
	regions[Whole] = whole
	reading := r.judge(regions, focused)
	if reading.State == fleet.Blocked || reading.State == Unknown {
		return reading
	}
	reading.Retrying, reading.Background = r.Retrying.shownIn(regions), r.Background.sumIn(regions)
	mode := r.winner(regions, func(rule Rule) bool { return rule.Mode != "" && (!rule.Unfocused || !focused) })
	reading.Mode, reading.Leave, reading.Draft = mode.Mode, mode.Leave, r.Input.draft(found, regions[Input], cursor)
	if reading.Mode == "" && r.Input.Normal.matches(regions[Footer].text) {
		reading.Leave = "i"
	}
	reading.Input = reading.Mode == "" && (focused || cursor == nil || r.Input.Cursor != ShownCursor)
	return reading
}

// judge gives the state. Focused means that the cursor is known to be in the input box.
func (r Rules) judge(regions map[Region]styled, focused bool) Reading {
	rule := r.winner(regions, func(rule Rule) bool { return rule.Mode == "" && (!rule.Unfocused || !focused) })
	reading := Reading{State: rule.State, Rule: rule.Name, Kind: rule.Kind, Trouble: rule.Trouble}
	if rule.State == fleet.Blocked {
		r.Dialog.describe(&reading, rule, regions[rule.Region])
	}
	return reading
}

// ReadTitle applies the rules to a terminal's title.
func (r Rules) ReadTitle(title string) Reading {
	rule := r.winner(map[Region]styled{Title: {text: strings.TrimSpace(title)}}, func(rule Rule) bool { return rule.Mode == "" })
	return Reading{State: rule.State, Rule: rule.Name, Kind: rule.Kind}
}

func (r Rules) withoutSidebar(lines []styled) []styled {
	for _, last := range lines[max(0, len(lines)-3):] {
		if edges := r.Sidebar.all(last.text); len(edges) > 0 {
			width := ansi.StringWidth(last.text[:edges[0][0]])
			left := ansi.StringWidth(last.slice(r.Sidebar.group(edges[0], "left")).text)
			for i, line := range lines {
				if lines[i] = line.leftOf(width).trimRight(); left > 0 {
					lines[i] = line.from(len(line.leftOf(left).text))
				}
			}
			return trimBottom(lines)
		}
	}
	return lines
}

func (r Rules) winner(regions map[Region]styled, competes func(Rule) bool) Rule {
	best := Rule{State: Unknown}
	for _, rule := range r.Rules {
		if !competes(rule) || best.Name != "" && rule.Priority <= best.Priority {
			continue
		}
		if region, ok := regions[rule.Region]; ok && rule.applies(region) {
			best = rule
		}
	}
	return best
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
