// Package screen reads an agent's state off its terminal, by rules that are data.
//
// A screen is first cut into regions around the agent's input box, and each rule looks at one
// region. That is why an answer that quotes a dialog is not taken for one. A screen with no input
// box that no rule knows is Unknown, and never takes typing.
package screen

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"director/fleet"
)

// Unknown is the state of a screen that no rule recognises.
const Unknown fleet.State = "unknown"

// Rules describe one agent's screens.
type Rules struct {
	// Interrupt holds the keys, by tmux's names, that end a turn.
	Interrupt []string `toml:"interrupt"`
	// Sidebar matches, in the last lines, the left edge of a panel that only the Whole region has.
	// A panel on the left is its group "left".
	Sidebar Pattern    `toml:"sidebar"`
	Input   InputBox   `toml:"input"`
	Dialog  DialogForm `toml:"dialog"`
	Rules   []Rule     `toml:"rule"`
	// Retrying is there while a request is tried again. The groups of Background count the jobs that outlive a turn.
	Retrying   Sign `toml:"retrying"`
	Background Sign `toml:"background"`
	// Chatter matches the words with which an agent passes the time, which are no progress.
	Chatter Pattern `toml:"chatter"`
}

// WithoutChatter is a screen's text, less its Chatter.
func (r Rules) WithoutChatter(lines []string) []string {
	if !r.Chatter.set() {
		return lines
	}
	return strings.Split(join(parse(lines)).blank(r.Chatter).text, "\n")
}

// Sign is something that a screen with an input box shows besides its state.
type Sign struct {
	Region Region  `toml:"region"`
	Match  Pattern `toml:"match"`
}

func (s Sign) shownIn(regions map[Region]styled) bool { return s.Match.matches(regions[s.Region].text) }

// sumIn adds up the numbers in the groups of every match. A match with no groups counts as one.
func (s Sign) sumIn(regions map[Region]styled) (sum int) {
	text := regions[s.Region].text
	for _, match := range s.Match.all(text) {
		if len(match) == 2 {
			sum++
		}
		for span := range slices.Chunk(match[2:], 2) {
			if span[0] >= 0 {
				n, _ := strconv.Atoi(text[span[0]:span[1]])
				sum += n
			}
		}
	}
	return sum
}

// InputBox describes the box in which prompts are typed. Each pattern matches one line.
type InputBox struct {
	// Top and Bottom match the lines around the text.
	Top    Pattern `toml:"top"`
	Bottom Pattern `toml:"bottom"`
	// Prompt matches the start of the text's first line, and Margin the start of the others.
	Prompt Pattern `toml:"prompt"`
	Margin Pattern `toml:"margin"`
	// Bare matches the start of the text where the box has no borders or margin, as for a screen reader.
	Bare Pattern `toml:"bare"`
	// Placeholder matches what an empty box shows. Faint text is a placeholder in any case.
	Placeholder Pattern `toml:"placeholder"`
	// Tinted says that what is typed has no colour, so that text which is all coloured is a placeholder too.
	Tinted bool `toml:"tinted"`
	// Shield goes before a prompt that begins with "!", which would be run. The default is a space.
	Shield string `toml:"shield"`
	// Clear is the key that empties a box that holds text.
	Clear string `toml:"clear"`
	// Caption says that the box's last paragraph is the agent's own.
	Caption bool `toml:"caption"`
	// Footer is the most lines with text that can follow Bottom.
	Footer int `toml:"footer"`
	// NotFooter matches a line that cannot follow the box, where old prompts look like it.
	NotFooter Pattern `toml:"not_footer"`
	// Normal matches in the footer while vim's normal mode is on, for an agent that mishandles a paste there.
	Normal Pattern `toml:"normal"`
	// NotAbove matches in the Above region of a box that belongs to a dialog.
	NotAbove Pattern `toml:"not_above"`
	// Cursor, if set, says that the agent keeps the terminal's cursor in the box.
	Cursor CursorStyle `toml:"cursor"`
}

// CursorStyle says how an agent has the terminal's cursor in its input box.
type CursorStyle string

// A cursor that is shown is where keys go. One that is hidden only helps to find the box, since a
// release may leave it anywhere.
const (
	ShownCursor  CursorStyle = "shown"
	HiddenCursor CursorStyle = "hidden"
)

// HasBox reports whether the rules describe an input box.
func (r Rules) HasBox() bool { return r.Input != InputBox{} }

// DialogForm describes what an agent's dialogs have in common.
type DialogForm struct {
	// Top matches a dialog's first line. The last match counts; with none, it is the whole screen.
	Top Pattern `toml:"top"`
	// Frame matches the borders, which are blanked.
	Frame Pattern `toml:"frame"`
	// Option matches each option, with the groups label and, if shown, number, selected and ticked.
	Option Pattern `toml:"option"`
	// FreeText matches the label of an option that asks for an answer to be typed.
	FreeText Pattern `toml:"free_text"`
	// FreeTextKey opens that option for typing once it is selected, where choosing it would submit it.
	FreeTextKey string `toml:"free_text_key"`
}

// Region is the part of the terminal that a rule looks at.
type Region string

// The regions. Above, Box, Input and Footer exist only with an input box, and Dialog only without.
const (
	Whole  Region = "screen"
	Above  Region = "above"
	Box    Region = "box"
	Input  Region = "input"
	Footer Region = "footer"
	Dialog Region = "dialog"
	Title  Region = "title"
)

// Rule gives a state to the screens whose region has every Match and no Unless. Of those that
// apply, the highest priority wins, and then the first. A rule with a Mode gives that, and no state.
type Rule struct {
	Name     string    `toml:"name"`
	Priority int       `toml:"priority"`
	Region   Region    `toml:"region"`
	Match    []Pattern `toml:"match"`
	Unless   []Pattern `toml:"unless"`
	// Bold, if set, must match too, at text that is bold.
	Bold  Pattern      `toml:"bold"`
	State fleet.State  `toml:"state"`
	Kind  fleet.Dialog `toml:"kind"`
	// Trouble is what a dialog is about, if it is about one.
	Trouble fleet.Trouble `toml:"trouble"`
	// Unfocused leaves out the screens whose cursor is known to be in the input box.
	Unfocused bool `toml:"unfocused"`
	// Mode names a mode in which what is typed into the box is no prompt. Leave is the key that ends it.
	Mode  string `toml:"mode"`
	Leave string `toml:"leave"`
	// Question picks the dialog's gist: its groups, joined by colons. The default is all the text
	// above the options.
	Question Pattern `toml:"question"`
	// Option and FreeText replace the DialogForm's.
	Option   Pattern `toml:"option"`
	FreeText Pattern `toml:"free_text"`
	// Across says that the options lie side by side.
	Across bool `toml:"across"`
	// Confirm says that an option is chosen by Enter, and not by its digit.
	Confirm bool `toml:"confirm"`
	// Toggle is the key that ticks the selected option, where Enter would go on.
	Toggle string `toml:"toggle"`
	// Button is one more option, for what the dialog offers only as a key.
	Button Button `toml:"button"`
}

// Button is a key with a label.
type Button struct {
	Label string `toml:"label"`
	Key   string `toml:"key"`
}

// Validate names the first thing that is wrong with the rules.
func (r Rules) Validate() error {
	box := r.Input
	if !slices.Contains([]CursorStyle{"", ShownCursor, HiddenCursor}, box.Cursor) {
		return errors.New("the input box's cursor must be shown or hidden")
	}
	if r.HasBox() && (!box.Top.set() || !box.Bottom.set() || !box.Prompt.set()) {
		return errors.New("the input box needs top, bottom and prompt")
	}
	if err := checkOption(r.Dialog.Option); err != nil {
		return err
	}
	for _, sign := range []Sign{r.Retrying, r.Background} {
		if sign.Match.set() && sign.Region != Above && sign.Region != Footer {
			return errors.New("the region of retrying and of background must be above or footer")
		}
	}
	for i, rule := range r.Rules {
		if rule.Name == "" {
			return fmt.Errorf("screen rule %d needs a name", i+1)
		}
		if err := rule.validate(); err != nil {
			return fmt.Errorf("screen rule %q: %w", rule.Name, err)
		}
	}
	return nil
}

func (r Rule) validate() error {
	switch {
	case !slices.Contains([]Region{Whole, Above, Box, Input, Footer, Dialog, Title}, r.Region):
		return errors.New("region must be screen, above, box, input, footer, dialog or title")
	case r.Mode != "" && r.State != "":
		return errors.New("a rule gives a state or a mode, and not both")
	case r.Mode == "" && !slices.Contains([]fleet.State{fleet.Working, fleet.Waiting, fleet.Blocked, Unknown}, r.State):
		return errors.New("state must be working, waiting, blocked or unknown")
	case !slices.Contains([]fleet.Dialog{"", fleet.Permission, fleet.Question, fleet.Auth}, r.Kind):
		return errors.New("kind must be permission, question or auth")
	case (r.Button.Label == "") != (r.Button.Key == ""):
		return errors.New("a button needs a label and a key")
	case r.Kind != "" && r.State != fleet.Blocked:
		return errors.New("only a blocked state has a kind")
	case r.Trouble != "" && (r.State != fleet.Blocked || r.Trouble != fleet.TroubleUsageLimit && r.Trouble != fleet.TroubleAPIError):
		return errors.New("only a blocked state has a trouble, which must be usage-limit or api-error")
	}
	return checkOption(r.Option)
}

func checkOption(p Pattern) error {
	if p.set() && p.re.SubexpIndex("label") < 0 {
		return errors.New("an option pattern needs a group (?P<label>…)")
	}
	return nil
}

func (r Rule) applies(region styled) bool {
	text := region.text
	found := func(p Pattern) bool { return p.matches(text) }
	missing := func(p Pattern) bool { return !p.matches(text) }
	return !slices.ContainsFunc(r.Match, missing) && !slices.ContainsFunc(r.Unless, found) &&
		(!r.Bold.set() || region.boldAt(r.Bold))
}

// Pattern is a regular expression in which ^ and $ match at each line. Unset, it matches nothing.
type Pattern struct{ re *regexp.Regexp }

// UnmarshalText compiles the pattern.
func (p *Pattern) UnmarshalText(text []byte) (err error) {
	p.re, err = regexp.Compile("(?m)" + string(text))
	return err
}

func (p Pattern) set() bool { return p.re != nil }

func (p Pattern) matches(s string) bool { return p.set() && p.re.MatchString(s) }

// end is where the first match ends, or 0.
func (p Pattern) end(s string) int {
	if p.set() {
		if at := p.re.FindStringIndex(s); at != nil {
			return at[1]
		}
	}
	return 0
}

func (p Pattern) all(s string) [][]int {
	if !p.set() {
		return nil
	}
	return p.re.FindAllStringSubmatchIndex(s, -1)
}

// group is the span of a named group in one of all's matches, empty if it took no part.
func (p Pattern) group(match []int, name string) (from, to int) {
	if i := p.re.SubexpIndex(name); i >= 0 && match[2*i] >= 0 {
		return match[2*i], match[2*i+1]
	}
	return 0, 0
}
