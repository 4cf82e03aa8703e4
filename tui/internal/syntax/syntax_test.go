package syntax

import (
	"reflect"
	"testing"
)

func TestPiecesFollowTheLanguageAcrossLines(t *testing.T) {
	got := Pieces("cmd/main.go", []string{"var é = `one", "two` // 3", ""})
	want := [][]Piece{{{0, Keyword}, {3, Plain}, {9, Literal}}, {{0, Literal}, {4, Plain}, {5, Comment}, {9, Plain}}, {{0, Plain}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := Pieces("notes.unknown", []string{"var"}); len(got) != 1 || got[0] != nil {
		t.Errorf("an unknown language has %v", got)
	}
}

func TestEveryLexerLoads(t *testing.T) {
	if len(registry().Lexers) == 0 {
		t.Fatal("there are no lexers")
	}
	for _, lexer := range registry().Lexers {
		if tokens, err := lexer.Tokenise(nil, "x = 1\n"); err != nil || len(tokens.Tokens()) == 0 {
			t.Errorf("%s: %v", lexer.Config().Name, err)
		}
	}
}
