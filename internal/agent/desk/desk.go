// Package desk is the folder that one launch of an agent shares with the daemon.
//
// Hooks and plugins leave notes there, and never call the daemon. So they return at once whatever
// its condition, and a daemon that was away finds out what it missed.
package desk

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"director/fleet"
	"director/internal/home"
	"director/internal/system/smallfile"
)

// Desk is the folder's path.
type Desk string

// Folder holds all of a fleet's desks.
func Folder(h home.Home) string { return filepath.Join(h.State, "launches") }

// Of is a launch's desk, which need not exist.
func Of(h home.Home, launch fleet.LaunchID) Desk {
	return Desk(filepath.Join(Folder(h), string(launch)))
}

// Path names a file on the desk.
func (d Desk) Path(name string) string { return filepath.Join(string(d), name) }

// Make creates the desk with these files on it.
func (d Desk) Make(files map[string]string) error {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	for name, text := range files {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(d.Path(name)), 0o700), os.WriteFile(d.Path(name), []byte(text), 0o600)); err != nil {
			return err
		}
	}
	return syscall.Mkfifo(d.Path(bellName), 0o600)
}

// Remove sends away whoever waits at the desk, and deletes it.
func (d Desk) Remove() {
	// Held even if nobody waits yet, or one who comes meanwhile would wait for ever.
	if bell, err := os.OpenFile(d.Path(bellName), os.O_RDWR, 0); err == nil {
		defer bell.Close()
	}
	_ = os.RemoveAll(string(d))
}

const notesName = "notes.json"

// Notes are what an agent has said of itself. An agent's plugin may write the same JSON.
type Notes struct {
	// State is Ready for an agent at its prompt, and empty if it has not said.
	State  fleet.State  `json:"state,omitempty"`
	Kind   fleet.Dialog `json:"kind,omitempty"`
	Detail string       `json:"detail,omitempty"`

	Conversation string `json:"conversation,omitempty"`
	// Answer is how the latest turn ended, and TurnEnded when. With a Trouble, it is the error's message.
	Answer    string        `json:"answer,omitempty"`
	TurnEnded time.Time     `json:"turn_ended,omitzero"`
	Trouble   fleet.Trouble `json:"trouble,omitempty"`
	// LimitResets is when the usage limit that ended that turn does, if that is known.
	LimitResets time.Time `json:"limit_resets,omitzero"`

	// RetryAt is set while the agent waits out a usage limit within its turn. Detail is then the refusal.
	RetryAt time.Time `json:"retry_at,omitzero"`
	// Progressed is when the turn was last known to advance. It may lag by some seconds.
	Progressed time.Time `json:"progressed,omitzero"`
	// Log is the path of the conversation's log.
	Log string `json:"log,omitempty"`
}

// Notes are empty until some are written.
func (d Desk) Notes() (notes Notes) {
	if data, err := os.ReadFile(d.Path(notesName)); err == nil {
		_ = json.Unmarshal(data, &notes)
	}
	return notes
}

// Note changes the notes in one step, though hooks run side by side.
func (d Desk) Note(change func(*Notes)) error {
	lock, err := os.Open(string(d))
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	was := d.Notes()
	notes := was
	change(&notes)
	if notes == was {
		return nil
	}
	data, _ := json.Marshal(notes)
	return smallfile.Replace(d.Path(notesName), data)
}
