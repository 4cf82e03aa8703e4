package fleet

import (
	"strings"
	"testing"
)

func TestTheNearestNamesAreSuggested(t *testing.T) {
	names := []string{"schema", "Schema", "docs", "api", "renderer-frontend", "renderer-backend", "Billing rewrite", "請求書の修正", "101", "w1", "w2", "w3", "job-a", "job-b", "job-c", "job-d"}
	for word, want := range map[string]string{
		"dcos":                     `"docs"`,
		"doc":                      `"docs"`,
		"DOCSS":                    `"docs"`,
		"apu":                      `"api"`,
		"shcema":                   `"schema" or "Schema"`,
		"biling rewite":            `"Billing rewrite"`,
		"biling":                   `"Billing rewrite"`,
		"front":                    `"renderer-frontend"`,
		"renderer":                 `"renderer-frontend" or "renderer-backend"`,
		"renderer-bakend":          `"renderer-backend"`,
		"請求書の修止":                   `"請求書の修正"`,
		"job-":                     `"job-a" or "job-b" or "job-c"`,
		"102":                      "",
		"w4":                       "",
		"d":                        "",
		"":                         "",
		"nobody":                   "",
		strings.Repeat("a", 1<<16): "",
	} {
		if want != "" {
			want = " (did you mean " + want + "?)"
		}
		if got := DidYouMean(word, names); got != want {
			t.Errorf("%.20q gives %q, want %q", word, got, want)
		}
	}
}
