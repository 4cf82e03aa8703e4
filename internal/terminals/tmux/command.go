package tmux

import (
	"fmt"
	"strings"
)

// command is a tmux command and its arguments. Each reaches tmux as it is.
type command []string

// arguments spells the commands as a command line, in which a final semicolon would end a command.
func arguments(commands []command) (args []string) {
	for i, c := range commands {
		if i > 0 {
			args = append(args, ";")
		}
		for _, word := range c {
			if rest, found := strings.CutSuffix(word, ";"); found {
				word = rest + `\;`
			}
			args = append(args, word)
		}
	}
	return args
}

// script spells the commands for tmux's parser, to which an octal escape is only ever text.
func script(commands ...command) string {
	var b strings.Builder
	for i, c := range commands {
		if i > 0 {
			b.WriteString(" ;")
		}
		for _, word := range c {
			b.WriteString(` "`)
			for _, char := range []byte(word) {
				if char < ' ' || char > '}' || strings.IndexByte(`"\$#;`, char) >= 0 {
					fmt.Fprintf(&b, `\%03o`, char)
				} else {
					b.WriteByte(char)
				}
			}
			b.WriteByte('"')
		}
	}
	return b.String()
}
