package fleet

import (
	"slices"
	"strings"
	"time"
)

// Deed is what an entry of a mission's timeline tells of.
type Deed string

// The deeds.
const (
	Created   Deed = "created"
	Joined    Deed = "joined"
	Left      Deed = "left"
	Succeeded Deed = "succeeded"
	Reported  Deed = "reported"
	Finished  Deed = "finished"
	Completed Deed = "completed"
	Dropped   Deed = "removed"
	Reopened  Deed = "reopened"
)

// Entry is one line of a mission's timeline. The tags are the stored format.
type Entry struct {
	At time.Time `json:"at"`
	// Session is empty for the person. Name outlasts it.
	Session SessionID `json:"session,omitempty"`
	Name    string    `json:"name,omitempty"`
	Deed    Deed      `json:"deed"`
	Text    string    `json:"text,omitempty"`
}

const maxTimeline = 100

// log adds to a mission's timeline, if there is a mission. The session is nil for the person.
func (f *Fleet) log(id MissionID, by *Session, deed Deed, text string, now time.Time) {
	if id == "" {
		return
	}
	entry := Entry{At: now, Deed: deed, Text: oneShortLine(text)}
	if by != nil {
		entry.Session, entry.Name = by.ID, by.Title()
	}
	m := edit(f.Missions, id)
	m.Timeline = append(slices.Clip(m.Timeline[max(0, len(m.Timeline)+1-maxTimeline):]), entry)
}

func oneShortLine(text string) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > MaxNameChars {
		line = append(line[:MaxNameChars-1], '…')
	}
	return string(line)
}
