package config

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"director/fleet"
)

// Dashboard is how the dashboard looks and behaves.
type Dashboard struct {
	Theme       string   `toml:"theme" doc:"dark, light, ansi, or the name of a file in the themes folder, without .toml. auto follows the terminal's background."`
	Colors      Colors   `toml:"colors" doc:"What the terminal can show: truecolor, 256, 16 or none. auto reads TERM, COLORTERM and NO_COLOR. It holds for an open session too."`
	Glyphs      Glyphs   `toml:"glyphs" doc:"unicode or ascii. auto is ascii on the Linux console and in a locale that is not UTF-8."`
	Mouse       bool     `toml:"mouse" doc:"Click, scroll and hover. Off leaves the mouse to the terminal, for selecting text."`
	Stage       bool     `toml:"stage" doc:"Open a session beside the rail where there is room. Off always opens it full-screen."`
	DigestAfter Duration `toml:"digest_after" doc:"After an absence this long, show what has happened. 0 is never."`
}

// Auto leaves a choice to Director.
const Auto = "auto"

var defaultDashboard = Dashboard{Theme: Auto, Colors: Colors{Auto}, Glyphs: Glyphs{Auto}, Mouse: true, Stage: true, DigestAfter: Duration{15 * time.Minute}}

// choice is one of a few words. It is a struct because the decoder would set a string unchecked.
type choice struct{ Word string }

func (c *choice) set(text []byte, words ...string) error {
	c.Word = string(text)
	if !slices.Contains(words, c.Word) {
		return fmt.Errorf("%q is not one of %s%s", text, strings.Join(words, ", "), fleet.DidYouMean(c.Word, words))
	}
	return nil
}

// Colors is how many colours a terminal has.
type Colors choice

// UnmarshalText refuses an unknown word.
func (c *Colors) UnmarshalText(text []byte) error {
	return (*choice)(c).set(text, Auto, "truecolor", "256", "16", "none")
}

// MarshalText returns the word.
func (c Colors) MarshalText() ([]byte, error) { return []byte(c.Word), nil }

// Glyphs is the characters that a terminal can draw.
type Glyphs choice

// UnmarshalText refuses an unknown word.
func (g *Glyphs) UnmarshalText(text []byte) error {
	return (*choice)(g).set(text, Auto, "unicode", "ascii")
}

// MarshalText returns the word.
func (g Glyphs) MarshalText() ([]byte, error) { return []byte(g.Word), nil }

// TerminalNotice is a way to ask a terminal for a notification.
type TerminalNotice choice

// UnmarshalText refuses an unknown word.
func (n *TerminalNotice) UnmarshalText(text []byte) error {
	return (*choice)(n).set(text, Auto, "osc9", "osc777", "off")
}

// MarshalText returns the word.
func (n TerminalNotice) MarshalText() ([]byte, error) { return []byte(n.Word), nil }
