package ui

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/cellbuf"

	"director/internal/text/grid"
)

// Ink is a colour for text, in normal or bold type.
type Ink struct {
	Style grid.Style
	// match marks what a search has found.
	match bool
}

var hexColour = regexp.MustCompile(`^#[[:xdigit:]]{6}$`)

// UnmarshalText reads a colour of a theme file.
func (i *Ink) UnmarshalText(text []byte) error {
	number, err := strconv.ParseUint(string(text), 10, 8)
	switch {
	case len(text) == 0:
		i.Style.Fg = nil
	case hexColour.Match(text):
		i.Style.Fg = ansi.XParseColor(string(text))
	case err != nil:
		return fmt.Errorf(`%q is not a colour: use "#RRGGBB", "0" to "255", or ""`, text)
	case number < 16:
		i.Style.Fg = ansi.BasicColor(number)
	default:
		i.Style.Fg = ansi.IndexedColor(number)
	}
	return nil
}

// Bold returns the same colour in bold type.
func (i Ink) Bold() Ink {
	i.Style.Attrs |= cellbuf.BoldAttr
	return i
}

// Span returns text in this ink.
func (i Ink) Span(text string) Span { return Span{i, text} }

// lipgloss converts the ink for the components of Bubbles.
func (i Ink) lipgloss() lipgloss.Style {
	style := lipgloss.NewStyle().Bold(i.Style.Attrs&cellbuf.BoldAttr != 0)
	switch colour := i.Style.Fg.(type) {
	case nil:
		return style
	case ansi.BasicColor:
		return style.Foreground(lipgloss.ANSIColor(colour))
	case ansi.IndexedColor:
		return style.Foreground(lipgloss.ANSIColor(colour))
	default:
		r, g, b, _ := colour.RGBA()
		return style.Foreground(lipgloss.Color(fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)))
	}
}
