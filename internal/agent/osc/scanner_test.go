package osc

import (
	"slices"
	"strings"
	"testing"

	"director/fleet"
)

// signals leaves out printing, which is reported once per piece of output.
func signals(pieces ...string) (events []Event) {
	var s Scanner
	for _, piece := range pieces {
		events = append(events, s.Scan([]byte(piece))...)
	}
	return slices.DeleteFunc(events, func(e Event) bool { return e.Kind == Printed || e.Kind == PrintedLine })
}

func TestOutputMayBeSplitAnywhere(t *testing.T) {
	output := "a\x1b[?2004h\x1b[?20040l\x1b[1m\x1b]7501;state=working\x1b\\\x1b]0;✦ Working\a\a\x1b]8;;http://a\a\x1bPq\a\x1b\\" +
		"\x1b]7501;state=blocked:kind=permission:msg=V2hp\r\nY2g/\a"
	want := []Event{
		{Kind: TookPastes},
		{Kind: Reported, Report: Report{State: Working}},
		{Kind: Titled, Title: "✦ Working"},
		{Kind: Rang},
		{Kind: Reported, Report: Report{State: Blocked, Kind: fleet.Permission, Message: "Which?"}},
	}
	for at := range len(output) {
		if got := signals(output[:at], output[at:]); !slices.Equal(got, want) {
			t.Fatalf("split at %d: %+v", at, got)
		}
	}
}

func TestBadReportIsDroppedWhole(t *testing.T) {
	padded := func(size int) string {
		const head = "\x1b]7501;state=done:x="
		return head + strings.Repeat("y", size-len(head)-1) + "\a"
	}
	for output, want := range map[string]int{
		padded(maxSequence):                   1,
		padded(maxSequence + 1):               0,
		"\x1b]7501;state=done:msg=%%%\a":      0,
		"\x1b]7501;state=asleep\a":            0,
		"\x1b]7501;state=done\x18\x1b\\":      0,
		"\x1b]7501;sta\x1b]7501;state=idle\a": 1,
	} {
		if got := signals(output); len(got) != want {
			t.Errorf("%.40q gave %+v", output, got)
		}
	}
}

func TestSubTasksOnlyEverBlock(t *testing.T) {
	var records Records
	for _, step := range []struct {
		report string
		want   State
	}{
		{"state=working", Working},
		{"state=done:id=a", Working},
		{"state=blocked:id=a/b", Blocked},
		{"state=done", Blocked},
		{"state=clear:id=a", Done},
		{"state=clear", ""},
	} {
		records.Apply(signals("\x1b]7501;" + step.report + "\a")[0].Report)
		var restated Records
		for _, event := range signals(records.String()) {
			restated.Apply(event.Report)
		}
		got, _ := records.Current()
		if again, _ := restated.Current(); got.State != step.want || again != got {
			t.Fatalf("after %s: %+v, and restated %+v", step.report, got, again)
		}
	}
}

func FuzzScanner(f *testing.F) {
	f.Add("a\a\x1b]7501;state=blocked:kind=auth:id=x/y:msg=aGk=\x1b\\\x1b]0;title\a\x1bP\a\x1b\\", uint8(9))
	f.Fuzz(func(t *testing.T, output string, at uint8) {
		cut := min(int(at), len(output))
		whole := signals(output)
		if split := signals(output[:cut], output[cut:]); !slices.Equal(split, whole) {
			t.Fatalf("split, it gives %v, and whole %v", split, whole)
		}
		// The keeper and the store keep reports by writing them again.
		for _, event := range whole {
			if event.Kind == Reported && !slices.Equal(signals(event.Report.String()), []Event{event}) {
				t.Fatalf("%+v does not survive being restated", event.Report)
			}
		}
	})
}
