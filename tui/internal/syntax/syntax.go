// Package syntax finds the keywords, literals and comments in source code, with Chroma.
//
// Chroma's own package of lexers reads them all as a program starts, which would cost every command 9 ms.
// So a choice of them is kept in lexers.zip, under LICENSE, and read when code is first shown.
package syntax

import (
	"archive/zip"
	_ "embed"
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
)

//go:generate go run ./renew
//go:embed lexers.zip
var packed string

// Kind is what a piece of code is.
type Kind int

// The kinds. They are few, so that code looks calm.
const (
	Plain Kind = iota
	Keyword
	Literal
	Comment
)

// Piece is a run of bytes of one kind. It lasts until the next piece of its line.
type Piece struct {
	Start int
	Kind  Kind
}

var registry = sync.OnceValue(func() *chroma.LexerRegistry {
	all := chroma.NewLexerRegistry()
	if archive, err := zip.NewReader(strings.NewReader(packed), int64(len(packed))); err == nil {
		for _, file := range archive.File {
			all.Register(chroma.MustNewXMLLexer(archive, file.Name))
		}
	}
	return all
})

// Pieces divides each of some consecutive lines of a file. A line has none if its language is unknown.
// It can be slow, as Chroma gives each pattern up to 250 ms.
func Pieces(file string, lines []string) (pieces [][]Piece) {
	pieces = make([][]Piece, len(lines))
	lexer := registry().Match(path.Base(file))
	if lexer == nil {
		return pieces
	}
	// Chroma's iterators report their errors by panicking. The rest of the lines then stay plain.
	defer func() { _ = recover() }()
	tokens, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, strings.Join(lines, "\n")+"\n")
	if err != nil {
		return pieces
	}
	line, at := 0, 0
	for token := tokens(); token != chroma.EOF && line < len(lines); token = tokens() {
		for part := range strings.Lines(token.Value) {
			if had, kind := pieces[line], kindOf(token.Type); len(had) == 0 || had[len(had)-1].Kind != kind {
				pieces[line] = append(had, Piece{at, kind})
			}
			at += len(part)
			if strings.HasSuffix(part, "\n") {
				line, at = line+1, 0
			}
		}
	}
	return pieces
}

func kindOf(token chroma.TokenType) Kind {
	switch {
	case token.InCategory(chroma.Keyword), token == chroma.NameTag, token == chroma.OperatorWord:
		return Keyword
	case token.InSubCategory(chroma.LiteralString), token.InSubCategory(chroma.LiteralNumber):
		return Literal
	case token.InCategory(chroma.Comment):
		return Comment
	default:
		return Plain
	}
}
