package ui

import "testing"

func TestALabelThatStartsAsTypedIsFirst(t *testing.T) {
	near, _ := rankChoices([]Choice{{Label: "Select the last row"}, {Label: "Land the work on its base"}}, "la")
	if len(near) != 2 || near[0].Label != "Land the work on its base" {
		t.Errorf("got %+v", near)
	}
}
