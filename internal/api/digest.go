package api

import (
	"time"

	"director/fleet"
	"director/internal/text"
)

// DigestRequest asks what has happened since a time.
type DigestRequest struct {
	Since time.Time `json:"since"`
}

// Digest is what the person should know on coming back. NeedsYou and CutOff are as they are now.
type Digest struct {
	Since    time.Time `json:"since"`
	NeedsYou []News    `json:"needs_you"`
	CutOff   []News    `json:"cut_off"`
	Done     []News    `json:"done"`
	Paused   []News    `json:"paused"`
}

// News is one line of a digest, about a session or else a mission. Its text is a clause that follows the name.
type News struct {
	Session fleet.SessionID `json:"session"`
	Mission fleet.MissionID `json:"mission"`
	Name    string          `json:"name"`
	Text    string          `json:"text"`
	At      time.Time       `json:"at"`
	// Until is the end of a pause, which may be still to come.
	Until NullTime `json:"until"`
}

// PauseWords is the text of a pause, with its times. One that a budget holds has no end.
func (n News) PauseWords(clock func(time.Time) string) string {
	if n.Until.IsZero() {
		return "since " + clock(n.At) + ", " + n.Text
	}
	return "from " + clock(n.At) + " to " + clock(n.Until.Time) + ", " + n.Text
}

// DigestOf is a fleet's digest as clients see it.
func DigestOf(f *fleet.Fleet, since time.Time) Digest {
	views := func(all []fleet.News) []News {
		lines := []News{}
		for _, n := range all {
			lines = append(lines, News{n.Session, n.Mission, n.Name, text.Line(n.Text), wholeSeconds(n.At), NullTime{wholeSeconds(n.Until)}})
		}
		return lines
	}
	d := f.Digest(since)
	return Digest{wholeSeconds(since), views(d.NeedsYou), views(d.CutOff), views(d.Done), views(d.Paused)}
}
