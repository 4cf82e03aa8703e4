package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	docLink     = regexp.MustCompile(`(?:\]\(|src=")([^):"#]*)(?:#([^)]+))?[)"]`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md") {
		source, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range docLink.FindAllStringSubmatch(string(source), -1) {
			path, anchor := page, found[2]
			if found[1] != "" {
				path = filepath.Join(filepath.Dir(page), found[1])
			}
			if _, err := os.Stat(path); err != nil || anchor != "" && !slices.Contains(anchorsIn(path), anchor) {
				t.Errorf("%s has the broken link %s", filepath.Base(page), found[0])
			}
		}
	}
}

func anchorsIn(path string) (anchors []string) {
	source, _ := os.ReadFile(path)
	for _, found := range heading.FindAllStringSubmatch(string(source), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return anchors
}
