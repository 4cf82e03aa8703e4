package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/syntax"
)

// lineKind is what a line of a patch is. For a line of code, it is its sign.
type lineKind byte

const (
	keptLine    lineKind = ' '
	addedLine   lineKind = '+'
	removedLine lineKind = '-'
	fileHeading lineKind = 'f'
	hunkHeading lineKind = '@'
	// remarkLine says something about a file, such as its mode.
	remarkLine lineKind = '\\'
	gapLine    lineKind = 0
)

// patch is a diff, divided into lines that are safe to draw.
type patch struct {
	files []patchFile
	lines []patchLine
	// highest is the highest number of any line.
	highest int
}

type patchFile struct {
	api.FileChange
	// first is the line of its heading, and end the line after its last.
	first, end int
}

type patchLine struct {
	kind lineKind
	file int
	// number is in the old file for a line that was removed, and else in the new.
	number int
	text   string
	// pieces is set some time after coloured is.
	pieces   []syntax.Piece
	coloured bool
}

func (l patchLine) isCode() bool {
	return l.kind == keptLine || l.kind == addedLine || l.kind == removedLine
}

func parsePatch(changes api.Changes) *patch {
	p, listed := &patch{}, map[string]api.FileChange{}
	for _, file := range changes.Files {
		listed[file.Path] = file
	}
	for _, part := range strings.Split("\n"+changes.Patch, "\ndiff --git ")[1:] {
		header, hunks, _ := strings.Cut(part, "\n@@")
		path := pathOf(header)
		// A file that changes its type has two parts.
		if last := len(p.files) - 1; last < 0 || p.files[last].Path != path {
			file := listed[path]
			file.Path = path
			p.addFile(file)
			delete(listed, path)
		}
		for _, line := range strings.Split(header, "\n")[1:] {
			if isWorthSaying(line) {
				p.add(remarkLine, 0, line)
			}
		}
		if hunks != "" {
			p.addHunks("@@" + hunks)
		}
	}
	for _, file := range changes.Files {
		if _, left := listed[file.Path]; left {
			p.addFile(file)
			p.add(remarkLine, 0, "Its lines are left out, as it or the diff is too large.")
		}
	}
	return p
}

// isWorthSaying is false for the lines of a file's header that its heading stands for.
func isWorthSaying(line string) bool {
	return line != "" && !slices.ContainsFunc([]string{"index ", "--- ", "+++ ", "rename ", "similarity ", "new file mode 100644"}, func(start string) bool {
		return strings.HasPrefix(line, start)
	})
}

// pathOf finds the new path in a file's header, which begins with both paths.
func pathOf(header string) string {
	unquote := func(path string) string {
		if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
			return strings.ToValidUTF8(plain, "\uFFFD")
		}
		return path
	}
	if _, renamed, found := strings.Cut(header, "\nrename to "); found {
		path, _, _ := strings.Cut(renamed, "\n")
		return unquote(path)
	}
	both, _, _ := strings.Cut(header, "\n")
	return strings.TrimPrefix(unquote(both[min(len(both)/2+1, len(both)):]), "b/")
}

func (p *patch) addFile(file api.FileChange) {
	if len(p.files) > 0 {
		p.add(gapLine, 0, "")
	}
	p.files = append(p.files, patchFile{FileChange: file, first: len(p.lines)})
	if file.Was != "" {
		p.add(fileHeading, 0, file.Was+" → "+file.Path)
	} else {
		p.add(fileHeading, 0, file.Path)
	}
}

func (p *patch) addHunks(hunks string) {
	var before, after int
	for line := range strings.SplitSeq(strings.TrimSuffix(hunks, "\n"), "\n") {
		// With diff.suppressBlankEmpty, git leaves out the sign of an empty line.
		kind, code := keptLine, ""
		if line != "" {
			kind, code = lineKind(line[0]), strings.TrimSuffix(line[1:], "\r")
		}
		switch kind {
		case hunkHeading:
			_, added, _ := strings.Cut(line, " +")
			_, _ = fmt.Sscanf(line, "@@ -%d", &before) // Git wrote these.
			_, _ = fmt.Sscanf(added, "%d", &after)
			p.add(kind, 0, line)
		case removedLine:
			p.add(kind, before, code)
			before++
		case addedLine:
			p.add(kind, after, code)
			after++
		case keptLine:
			p.add(kind, after, code)
			before, after = before+1, after+1
		default:
			p.add(remarkLine, 0, strings.TrimSpace(code))
		}
	}
}

func (p *patch) add(kind lineKind, number int, words string) {
	file := len(p.files) - 1
	p.lines = append(p.lines, patchLine{kind: kind, file: file, number: number, text: showControls(words)})
	p.files[file].end, p.highest = len(p.lines), max(p.highest, number)
}

// fileAt returns the index of a file, or -1.
func (p *patch) fileAt(path string) int {
	return slices.IndexFunc(p.files, func(f patchFile) bool { return f.Path == path })
}

// showControls spells out what a terminal would obey or hide, since a reviewer must see all that a line has.
func showControls(line string) string {
	hidden := func(r rune) bool {
		return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
	}
	line = strings.ToValidUTF8(strings.ReplaceAll(line, "\t", "    "), "\uFFFD")
	if !strings.ContainsFunc(line, hidden) {
		return line
	}
	var shown strings.Builder
	for _, r := range line {
		if hidden(r) {
			shown.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			shown.WriteRune(r)
		}
	}
	return text.Plain(shown.String())
}
