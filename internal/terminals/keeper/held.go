package keeper

import (
	"errors"
	"os"
	"slices"

	"director/internal/agent/osc"
	"director/internal/terminals/pane"
)

const maxHeard = 256

// held is a tap that the keeper reads, and what it has heard there.
type held struct {
	tap     *os.File
	scanner osc.Scanner
	heard   []string
	// pasteMode is the last change of that.
	pasteMode string
	ended     bool
}

func (h *held) listen() {
	err := pane.ReadTap(h.tap, func(output []byte) bool {
		for _, event := range h.scanner.Scan(output) {
			h.remember(event)
		}
		return true
	})
	h.ended = !errors.Is(err, os.ErrDeadlineExceeded)
}

// remember keeps output that would cause the event again. Titles it leaves to tmux, and text it
// drops, since only its time would tell anything.
func (h *held) remember(event osc.Event) {
	var output string
	switch event.Kind {
	case osc.Reported:
		output = event.Report.String()
	case osc.Rang:
		output = "\a"
	case osc.TookPastes:
		h.pasteMode = osc.TakePastes
		return
	case osc.RefusedPastes:
		h.pasteMode = osc.RefusePastes
		return
	default:
		return
	}
	if n := len(h.heard); n == 0 || h.heard[n-1] != output {
		h.heard = append(h.heard, output)
	}
	if len(h.heard) > maxHeard {
		h.heard = summary(h.heard)
	}
}

// summary is the last report of each record, in their order.
func summary(heard []string) []string {
	var scanner osc.Scanner
	var kept []string
	seen := map[string]bool{}
	for _, output := range slices.Backward(heard) {
		if event := scanner.Scan([]byte(output))[0]; event.Kind == osc.Reported && !seen[event.Report.ID] &&
			(event.Report.ID == "" || len(kept) < maxHeard/2) {
			seen[event.Report.ID] = true
			kept = append(kept, output)
		}
	}
	slices.Reverse(kept)
	return kept
}
