// Package reviews keeps what the person has read of each session's work, and the comments that they have not sent yet.
package reviews

import (
	"slices"
	"time"

	"director/fleet"
)

// Notes is what is kept for one session. The tags are the stored format.
type Notes struct {
	// Latest is the work as it was last shown, and Before the last that differed from it.
	Latest   Look      `json:"latest,omitzero"`
	Before   Look      `json:"before,omitzero"`
	Comments []Comment `json:"comments,omitempty"`
}

// Look is a session's work at a time when the person saw it.
type Look struct {
	Mark fleet.Commit `json:"mark"`
	At   time.Time    `json:"at"`
}

// CommentID names a comment.
type CommentID string

// Comment is what the person says of some lines.
type Comment struct {
	ID CommentID `json:"id"`
	Place
	Text string `json:"text"`
}

// Place is some lines of a diff, or with no quote a whole file.
type Place struct {
	Path string `json:"path"`
	// From and To are lines of the new file, or of the old one if all were Removed.
	From    int  `json:"from"`
	To      int  `json:"to"`
	Removed bool `json:"removed"`
	// Quote has each line after its sign.
	Quote []string `json:"quote"`
	// Above is the line before them, by which they are known again when they have moved.
	Above string `json:"above"`
}

// See records a look. An empty mark is that of a host which makes none.
func (n *Notes) See(look Look) {
	if look.Mark == "" {
		return
	}
	if look.Mark != n.Latest.Mark {
		n.Before = n.Latest
	}
	n.Latest = look
}

// Put adds a comment, or replaces the one with its id.
func (n *Notes) Put(c Comment) {
	n.Comments = slices.Clone(n.Comments)
	if i := slices.IndexFunc(n.Comments, func(had Comment) bool { return had.ID == c.ID }); i >= 0 {
		n.Comments[i] = c
	} else {
		n.Comments = append(n.Comments, c)
	}
}

// Remove drops a comment.
func (n *Notes) Remove(id CommentID) {
	n.Comments = slices.DeleteFunc(slices.Clone(n.Comments), func(had Comment) bool { return had.ID == id })
}

// RemoveSent drops comments, except any that has been reworded since it was sent.
func (n *Notes) RemoveSent(sent []Comment) {
	n.Comments = slices.DeleteFunc(slices.Clone(n.Comments), func(had Comment) bool {
		return slices.ContainsFunc(sent, func(c Comment) bool { return c.ID == had.ID && c.Text == had.Text })
	})
}
