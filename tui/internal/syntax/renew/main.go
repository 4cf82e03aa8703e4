// Command renew writes lexers.zip from the version of Chroma that go.mod names.
package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

const languages = `bash c c++ c# clojure cmake css dart docker elixir erlang fish go graphql groovy haskell hcl html ini java javascript json
	julia kotlin lua makefile nix objective-c ocaml perl php powershell protobuf python r react ruby rust scala scss sql swift terraform toml
	typescript vue xml yaml zig`

func main() {
	if err := renew(); err != nil {
		log.Fatal(err)
	}
}

func renew() error {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name := range strings.FieldsSeq(languages) {
		definition, err := define(name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		file, err := archive.Create(name + ".xml")
		if err != nil {
			return err
		}
		if _, err := file.Write(definition); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile("lexers.zip", packed.Bytes(), 0o644)
}

func define(name string) ([]byte, error) {
	lexer, ok := lexers.Get(name).(*chroma.RegexLexer)
	if !ok {
		return nil, chroma.ErrNotSerialisable
	}
	rules, err := lexer.Rules()
	if err != nil {
		return nil, err
	}
	// Go's raw strings are searched for templates, by code that XML cannot hold.
	for i, rule := range rules["root"] {
		if name == "go" && strings.HasPrefix(rule.Pattern, "(`)") {
			rules["root"][i].Type = chroma.LiteralString
		}
	}
	return chroma.Marshal(chroma.MustNewLexer(lexer.Config(), func() chroma.Rules { return rules }))
}
