package fleet

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxGistChars = 40
	// maxGistSource is how many bytes of a prompt are looked at.
	maxGistSource = 2000
)

var (
	// noSubject is a prompt that does not say what the work is: Director's own, or a command to the agent.
	noSubject = regexp.MustCompile(`\A\s*(Director: |!|/[\w:-]*(\s|\z))`)
	// markup is escape sequences, the lines that are only a fence or a tag, and the marks of code and emphasis.
	markup = regexp.MustCompile("\x1b\\[[0-9;?]*[@-~]|(?m)^\\s*(```.*|</?[\\w-]+>\\s*)$|`|\\*\\*")
	// leadIn is the list marks and the courtesies before a request.
	leadIn = regexp.MustCompile(`(?i)\A([-#>*]+ |\d+[.)] |(hi|hey|hello|ok|okay)[,!.] |please,? |(can|could|would) you |i(['’]d| would) like you to |i (want|need) you to )+`)
	// sentenceEnd needs some words before it, so that "e.g." or "Bug." ends nothing.
	sentenceEnd = regexp.MustCompile(`\A(.{6,}?[^\s.]{2})([.?!] |[。？！])`)
	// looseEnd is the small words that a cut can leave at the end.
	looseEnd = regexp.MustCompile(`(?i)( (a|an|the|and|or|but|of|to|in|on|at|by|for|from|with|that|so|is|are|when|if|its))+\z`)
)

// Title is what a person sees a session as: its name, or for want of one the gist of its first prompt.
func (s *Session) Title() string { return cmp.Or(s.Gist, s.Name) }

// AwaitsGist reports whether the session has only its default name to show.
func (s *Session) AwaitsGist() bool { return s.Unnamed && s.Gist == "" }

// NotePrompt gives a session that awaits its gist that of a prompt, if the prompt has one.
func (f *Fleet) NotePrompt(id SessionID, prompt string) {
	s := f.Sessions[id]
	if s == nil || !s.AwaitsGist() {
		return
	}
	// To a program that is no agent, one word is a reply, and may be a password.
	if subject := SubjectOf(prompt); subject != "" && (s.IsAgent() || strings.Contains(subject, " ")) {
		gist := f.unusedGist(subject)
		edit(f.Sessions, id).Gist = gist
	}
}

// forgetUnsentGist drops a gist whose prompt never went in.
func (f *Fleet) forgetUnsentGist(id SessionID) {
	if s := f.Sessions[id]; s != nil && s.Gist != "" && !s.HadTurn && s.TurnDue.IsZero() && f.Queues[id] == nil {
		edit(f.Sessions, id).Gist = ""
	}
}

// SubjectOf is the first sentence of a prompt, on one plain line. It is empty for a prompt that has none.
func SubjectOf(prompt string) string {
	prompt = strings.ToValidUTF8(prompt[:min(len(prompt), maxGistSource)], "")
	if noSubject.MatchString(prompt) {
		return ""
	}
	for line := range strings.Lines(markup.ReplaceAllString(prompt, "")) {
		words := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || breaksLine(r) || unicode.Is(unicode.Bidi_Control, r) })
		line = leadIn.ReplaceAllString(strings.Join(words, " "), "")
		if sentence := sentenceEnd.FindStringSubmatch(line); sentence != nil {
			line = sentence[1]
		}
		if strings.ContainsFunc(line, unicode.IsLetter) {
			return strings.TrimRight(line, " .,:;?!。？！")
		}
	}
	return ""
}

// unusedGist makes a gist that refers to no other session. Prompts that begin alike often differ at their ends.
func (f *Fleet) unusedGist(subject string) string {
	taken := f.takenNames()
	taken["self"], taken["none"] = true, true
	gist := firstWords(subject, maxGistChars)
	if taken[strings.ToLower(gist)] && utf8.RuneCountInString(subject) > maxGistChars {
		gist = firstWords(subject, maxGistChars/2) + " … " + lastWords(subject, maxGistChars/2-3)
	}
	for n, base := 2, gist; taken[strings.ToLower(gist)]; n++ {
		gist = firstWords(base, maxGistChars-4) + " " + strconv.Itoa(n)
	}
	return gist
}

// firstWords cuts between words, unless that would lose half of the room.
func firstWords(line string, limit int) string {
	runes := []rune(line)
	if len(runes) <= limit {
		return line
	}
	start := string(runes[:limit+1])
	if i := strings.LastIndex(start, " "); i >= len(start)/2 {
		return strings.TrimRight(looseEnd.ReplaceAllString(start[:i], ""), " .,:;…")
	}
	return strings.TrimSpace(string(runes[:limit]))
}

func lastWords(line string, limit int) string {
	runes := []rune(line)
	runes = runes[len(runes)-limit-1:]
	return string(runes[max(slices.Index(runes, ' '), 0)+1:])
}
