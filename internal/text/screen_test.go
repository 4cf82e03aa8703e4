package text_test

import (
	"slices"
	"strings"
	"testing"

	"director/internal/text"
)

// The daemon filters a screen, and the dashboard does so again.
func TestAScreenKeepsBothColoursThroughTwoFilters(t *testing.T) {
	once := text.Screen([]string{"\x1b[1m\x1b[38;2;255;255;255m\x1b[48;2;155;155;155mprompt"})
	if twice := text.Screen(once); !slices.Equal(twice, once) || !strings.Contains(once[0], "48;2;155;155;155") {
		t.Errorf("%q became %q", once, twice)
	}
}
