package export

import (
	"strings"
	"testing"
)

func TestACommaStaysInItsField(t *testing.T) {
	var got strings.Builder
	if err := CSV(&got, []Order{{"7", "Acme, Inc.", "9.50"}}); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(got.String(), `7,"Acme, Inc.",9.50`) {
		t.Errorf("got %q", got.String())
	}
}
