package tmux

import (
	"fmt"
	"strconv"
	"strings"
)

// command is a tmux command and its arguments. Each reaches tmux as it is.
type command []string

// line spells the commands for tmux's parser, to which an octal escape is only ever text.
func line(commands []command) string {
	var b strings.Builder
	for i, c := range commands {
		if i > 0 {
			b.WriteString("; ")
		}
		for _, word := range c {
			b.WriteByte('"')
			for _, char := range []byte(word) {
				if char < ' ' || char > '}' || strings.IndexByte(`"\$#;`, char) >= 0 {
					fmt.Fprintf(&b, `\%03o`, char)
				} else {
					b.WriteByte(char)
				}
			}
			b.WriteString(`" `)
		}
	}
	return b.String() + "\n"
}

func showBuffer(name string) command { return command{"show-buffer", "-b", name} }

// unescape undoes what show-buffer does to text up to tmux 3.3, which is vis(3) in the style of C.
func unescape(escaped string) string {
	var b strings.Builder
	for {
		plain, rest, found := strings.Cut(escaped, `\`)
		b.WriteString(plain)
		if !found || rest == "" {
			return b.String()
		}
		char, _, after, err := strconv.UnquoteChar(escaped[len(plain):], 0)
		if err != nil {
			char, after = rune(rest[0]), rest[1:]
		}
		b.WriteByte(byte(char))
		escaped = after
	}
}
