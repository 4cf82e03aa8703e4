package reviews

import (
	"fmt"
	"strings"
)

// maxQuoteLines keeps a prompt short. The agent has the file.
const maxQuoteLines = 30

// String is the place as a compiler would name it.
func (p Place) String() string {
	switch {
	case len(p.Quote) == 0:
		return p.Path
	case p.From == p.To:
		return fmt.Sprintf("%s:%d", p.Path, p.From)
	default:
		return fmt.Sprintf("%s:%d-%d", p.Path, p.From, p.To)
	}
}

// Prompt words comments for an agent, with the person's closing words if there are any.
func Prompt(comments []Comment, closing string) string {
	var p strings.Builder
	p.WriteString("I have reviewed your changes. Please deal with each comment. Line numbers are those of the diff that I read.\n")
	for i, c := range comments {
		fmt.Fprintf(&p, "\n%d. %s", i+1, c.Place)
		if c.Removed {
			p.WriteString(" (removed lines, numbered as in the old file)")
		}
		for _, line := range c.Quote[:min(len(c.Quote), maxQuoteLines)] {
			p.WriteString("\n> " + line)
		}
		if more := len(c.Quote) - maxQuoteLines; more > 0 {
			fmt.Fprintf(&p, "\n> (and %d more)", more)
		}
		p.WriteString("\n" + c.Text + "\n")
	}
	return strings.TrimSpace(p.String() + "\n" + closing)
}
