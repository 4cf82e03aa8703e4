package tui

import (
	"encoding/json"
	"testing"
)

func TestTheHandoverKeepsItsJSON(t *testing.T) {
	const released = `{"Arrangement":{"Filter":"tri","ByAttention":false,"Folded":{"none":true}},"View":"rail","Host":"big",` +
		`"MapOpen":true,"Open":"triage","Settings":"/settings","Light":true,"Colours":3}`
	t.Setenv(handoverVariable, released)
	r := newRig(t, func(o *Options, env *environment) { o.Home.Config, env.handover = "/settings", takeHandover() })
	got, err := json.Marshal(r.handover())
	if err != nil || string(got) != released {
		t.Errorf("got %s, %v", got, err)
	}
}
