package keeper

import (
	"fmt"
	"strings"
	"testing"

	"director/internal/agent/osc"
)

func TestWhatIsKeptIsBoundedAndEndsInTheSameState(t *testing.T) {
	var h held
	var live, replayed osc.Records
	hear := func(r osc.Report) {
		live.Apply(r)
		h.remember(osc.Event{Kind: osc.Reported, Report: r})
		h.remember(osc.Event{Kind: osc.Rang})
	}
	hear(osc.Report{State: osc.Done, Message: "long ago"})
	for i := range 5000 {
		hear(osc.Report{ID: fmt.Sprint("task/", i), State: osc.Working})
	}
	hear(osc.Report{ID: "task/last", State: osc.Blocked, Kind: "auth"})
	for _, event := range new(osc.Scanner).Scan([]byte(strings.Join(h.heard, ""))) {
		if event.Kind == osc.Reported {
			replayed.Apply(event.Report)
		}
	}
	if len(h.heard) > maxHeard || replayed.String() != live.String() {
		t.Fatalf("%d items give %q, want %q", len(h.heard), replayed.String(), live.String())
	}
}
