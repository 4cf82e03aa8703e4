package typing

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
)

// dialogHold is how long a dialog must have stayed the same to be taken as drawn whole. It is short, as the
// person may wait for it, and a wrong reading costs only a refusal.
const dialogHold = 100 * time.Millisecond

// openDialog looks at a session that must be asking something.
func (t *Typist) openDialog(ctx context.Context) (view, error) {
	t.CatchUp()
	s, err := t.view(ctx)
	if err == nil && s.hasBox && (s.State == fleet.Blocked || s.reading.State == fleet.Blocked) {
		// A signal can be ahead of the drawing, and a heading ahead of its options.
		t.await(ctx, time.Second, func(now view) bool {
			s = now
			return len(s.reading.Options) > 0 && t.lasts(ctx, dialogHold-t.Silence(), s.sameDialog)
		})
	}
	switch {
	case err != nil || s.reading.State == fleet.Blocked:
		return s, err
	case s.State != fleet.Blocked && t.asksOnItsLine(s):
		return s.askingOnItsLine(), nil
	case s.State != fleet.Blocked:
		return s, fmt.Errorf("session %s has no dialog open: it is %s, so use `director session prompt`", s.Session, s.State)
	case s.hasBox:
		return s, fmt.Errorf("the dialog of session %s is not one that Director can read: answer it there, with `director session attach %d`", s.Session, s.Number)
	}
	return s, nil
}

func (s view) sameDialog(other view) bool { return other.reading.SameDialog(s.reading) }

func (t *Typist) asksOnItsLine(s view) bool {
	t.prompting.Lock()
	defer t.prompting.Unlock()
	if s.hasBox || !s.Live() {
		return false
	}
	held := t.lineObstacle(s)
	return held == asksQuestion || held == runsCommand && s.Device.Awaited(t.foreground)
}

// askingOnItsLine makes a dialog of the cursor's line. What that approves is unknown, so it is left to the person.
func (s view) askingOnItsLine() view {
	line := s.cursorLine()
	s.reading.Kind, s.reading.Question = fleet.Permission, cmp.Or(text.Line(line.before), line.above)
	if secret.MatchString(line.before) {
		s.reading.Kind = fleet.Auth
	}
	return s
}

func (s view) dialog() api.Dialog {
	d := api.Dialog{Kind: s.BlockedOn, Question: cmp.Or(text.Line(s.reading.Question), s.Detail), Options: []api.Option{}, FreeText: !s.hasBox}
	d.Text = cmp.Or(text.Plain(s.reading.Text), d.Question)
	// Where two signals differ on what is asked, the one that guards more counts.
	if kind := s.reading.Kind; kind != "" && (kind != fleet.Question || d.Kind == "") {
		d.Kind = kind
	}
	for _, o := range s.reading.Options {
		d.Options = append(d.Options, api.Option{Number: o.Number, Label: text.Line(o.Label), Detail: text.Line(o.Detail), FreeText: o.FreeText})
		d.FreeText = d.FreeText || o.FreeText
	}
	d.ID = fmt.Sprintf("%.4x", sha256.Sum256(fmt.Append(nil, s.Process.Launch, s.reading.Wording(), d.Kind, strings.Join(strings.Fields(d.Question), ""))))
	return d
}

// Dialog reads the dialog that is open.
func (t *Typist) Dialog(ctx context.Context) (api.Dialog, error) {
	s, err := t.openDialog(ctx)
	if err != nil {
		return api.Dialog{}, err
	}
	return s.dialog(), nil
}
