package main

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// textPlaceholders are the words by which the help says that an argument or a flag takes text.
var textPlaceholders = []string{"TEXT", "TEXT|-", "TITLE", "NAME", "CHOICE", "text", "message", "name"}

// withQuotes is the command line with quotes around the text that seems to lack them, or empty if none does.
// complaint is why the command failed, if that was after the count of its arguments had been accepted.
func withQuotes(cmd *cobra.Command, args []string, complaint string) string {
	line := splitLine(cmd, args)
	if cmd.HasSubCommands() || !line.joinFlagText(complaint) && !line.joinLastText(complaint) {
		return ""
	}
	words := []string{cmd.Root().Name()}
	for _, arg := range line.args {
		if strings.Contains(arg, " ") && !strings.ContainsAny(arg, "\"$`\\!") {
			words = append(words, `"`+arg+`"`)
		} else {
			words = append(words, shellquote.Join(arg))
		}
	}
	return strings.Join(words, " ")
}

// commandLine is what was typed, and what each word of it was taken for.
type commandLine struct {
	cmd  *cobra.Command
	args []string
	// loose has the indexes of the command's arguments, and values the flag that each other index is the value of.
	loose  []int
	values map[int]*pflag.Flag
}

func splitLine(cmd *cobra.Command, args []string) *commandLine {
	line := &commandLine{cmd: cmd, args: slices.Clone(args), values: map[int]*pflag.Flag{}}
	path := strings.Count(cmd.CommandPath(), " ")
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		name, _, hasValue := strings.Cut(strings.TrimPrefix(args[i], "--"), "=")
		switch flag := cmd.Flag(name); {
		case flag != nil && strings.HasPrefix(args[i], "--"):
			if !hasValue && flag.NoOptDefVal == "" {
				i++
			}
			line.values[i] = flag
		case args[i] == "-j":
		case path > 0:
			path--
		default:
			line.loose = append(line.loose, i)
		}
	}
	return line
}

// placeholders returns the arguments that the help lists, and how many of them are required.
func (l *commandLine) placeholders() (all []string, required int) {
	all = strings.Fields(l.cmd.Use)[1:]
	for _, placeholder := range all {
		if !strings.ContainsAny(placeholder, "[]") {
			required++
		}
	}
	return all, required
}

// joinFlagText gives a flag that takes text the loose words that follow its first.
func (l *commandLine) joinFlagText(complaint string) bool {
	_, required := l.placeholders()
	for _, first := range l.loose {
		flag := l.values[first-1]
		if flag == nil || flag.Name == "host" || strings.Contains(l.args[first-1], " ") {
			continue
		}
		end := first
		for slices.Contains(l.loose, end) && len(l.loose)-(end-first) > required {
			end++
		}
		// One word after a name is more likely to be the folder or the session that it was taken for.
		placeholder, _ := pflag.UnquoteUsage(flag)
		blamed := placeholder != "name" && slices.ContainsFunc(l.args[first:end], func(word string) bool { return blames(complaint, word) })
		if end > first && slices.Contains(textPlaceholders, placeholder) && (complaint == "" || blamed) {
			l.join(first-1, end)
			return true
		}
	}
	return false
}

// joinLastText makes one of the words at the end, for a command that ends with text or has a --prompt.
func (l *commandLine) joinLastText(complaint string) bool {
	all, required := l.placeholders()
	if len(l.loose) <= required {
		return false
	}
	prompt := l.cmd.Flag("prompt")
	switch next := l.args[l.loose[required]]; {
	case complaint == "" && len(all) > 0 && slices.Contains(textPlaceholders, all[len(all)-1]):
		before := len(all) - 1
		// A session that leaves out the optional reference means itself.
		if _, err := strconv.Atoi(l.args[l.loose[0]]); err != nil && caller() != "" {
			before = required - 1
		}
		return len(l.loose) > len(all) && l.joinLoose(before)
	case prompt == nil || prompt.Changed || complaint != "" && (!strings.Contains(next, " ") || !blames(complaint, next)):
		return false
	case isFolder(next):
		required++
	case isProgram(next):
		return false
	}
	if required == len(l.loose) || !l.joinLoose(required) || !strings.Contains(l.args[l.loose[required]], " ") {
		return false
	}
	l.args = slices.Insert(l.args, l.loose[required], "--prompt")
	return true
}

// joinLoose joins the arguments after the first few, unless a flag is among them.
func (l *commandLine) joinLoose(few int) bool {
	first, end := l.loose[few], l.loose[len(l.loose)-1]+1
	if end-first != len(l.loose)-few {
		return false
	}
	l.join(first, end)
	return true
}

func (l *commandLine) join(first, end int) {
	l.args = slices.Replace(l.args, first, end, strings.Join(l.args[first:end], " "))
}

// blames reports whether a complaint quotes a word that is no path, as it is or as the folder that it was taken for.
func blames(complaint, word string) bool {
	return !strings.Contains(word, "/") && (strings.Contains(complaint, `"`+word+`"`) || strings.Contains(complaint, "/"+word+`"`))
}

func isFolder(word string) bool {
	info, err := os.Stat(word)
	return err == nil && info.IsDir() || strings.Contains(word, "/")
}

func isProgram(word string) bool {
	_, err := exec.LookPath(word)
	return err == nil
}
