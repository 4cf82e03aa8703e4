package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/google/uuid"

	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/reviews"
	"director/tui/internal/ui"
)

func (d *diffPage) toggleRange() {
	if d.rangeStart == noRange {
		d.rangeStart = d.view.current().line
	} else {
		d.rangeStart = noRange
	}
}

// selection is the lines that a new comment would be on. It stays within the cursor's file.
func (d *diffPage) selection() (first, last int) {
	line, file := d.view.current().line, d.view.files[d.view.currentFile()]
	if d.rangeStart == noRange {
		return line, line
	}
	return max(min(line, d.rangeStart), file.first), min(max(line, d.rangeStart), file.end-1)
}

// comment edits the comment at the cursor, or begins one.
func (d *diffPage) comment() tea.Cmd {
	c := reviews.Comment{Place: d.view.placeOf(d.selection())}
	if at := d.view.current().comment; at != nil && d.rangeStart == noRange {
		c = at.Comment
	}
	d.rangeStart = noRange
	e := d.NewTextEditor("Comment on "+ui.ShortenPath(text.Line(c.String()), ui.Clamp(d.screenWidth()-17, 12, 46)), c.Text, func(words string) tea.Cmd {
		if c.Text = strings.TrimSpace(text.Plain(words)); c.Text == "" {
			return d.changeComments(func(n *reviews.Notes) { n.Remove(c.ID) })
		}
		if c.ID == "" {
			c.ID = reviews.CommentID(uuid.NewString())
		}
		return d.changeComments(func(n *reviews.Notes) { n.Put(c) })
	})
	e.Note = d.Muted.Span(strings.Join(c.Quote, "\n"))
	e.Topic = d.commentTopic(c)
	return d.open(e)
}

// commentTopic names the draft of a comment, or of a new one on the same lines.
func (d *diffPage) commentTopic(c reviews.Comment) string {
	return fmt.Sprintf("comment %s %s %t %s", d.owner().ID, c.String(), c.Removed, c.ID)
}

func (d *diffPage) changeComments(change func(*reviews.Notes)) tea.Cmd {
	cmd := d.notebook.change(d.notes, change)
	d.showComments()
	return cmd
}

// showComments brings the diff that is open up to date. That may be a later one than d.
func (d *diffPage) showComments() {
	if open, ok := d.dialogs.Page().(*diffPage); ok {
		open.view.setComments(open.notes.Comments)
	}
}

// dropComment leaves the text as the draft, so that a slip can be undone.
func (d *diffPage) dropComment() tea.Cmd {
	at := d.view.current().comment
	if at == nil {
		d.status.inform("Move to a comment first: " + d.Keys.Label(nextComment) + " finds the next.")
		return nil
	}
	d.Memory.SetDraft(d.commentTopic(reviews.Comment{Place: at.Place}), at.Text)
	d.status.inform("Dropped the comment.")
	return d.changeComments(func(n *reviews.Notes) { n.Remove(at.ID) })
}

// goToComment goes to the next (1) or the previous (-1), and round from the last to the first.
func (d *diffPage) goToComment(direction int) {
	v, begins := &d.view, func(r diffRow) bool { return r.comment != nil && r.starts() }
	switch {
	case len(v.comments) == 0:
		d.status.inform(d.noComments())
	case v.seek(direction, begins):
	case direction > 0:
		v.cursor = slices.IndexFunc(v.rows, begins)
	default:
		v.cursor = len(v.rows)
		v.seek(direction, begins)
	}
}

func (d *diffPage) noComments() string {
	return "There is no comment yet: " + d.Keys.Label(comment) + " writes one."
}

// placedComments returns the comments in the order of the diff, with the numbers that their lines have now.
func (d *diffPage) placedComments() (comments []reviews.Comment) {
	for _, c := range d.view.comments {
		comments = append(comments, c.Comment)
	}
	return comments
}

func (d *diffPage) copyComments() tea.Cmd {
	if len(d.view.comments) == 0 {
		d.status.inform(d.noComments())
		return nil
	}
	d.status.inform("Sent " + ui.Plural(len(d.view.comments), "comment") + " to your terminal's clipboard.")
	return d.copyText(reviews.Prompt(d.placedComments(), ""))
}

func (d *diffPage) offerToSend() tea.Cmd {
	switch s := d.owner(); {
	case len(d.view.comments) == 0:
		d.status.inform(d.noComments())
	case d.notes.sending:
		d.status.inform("The comments are on their way.")
	case s.Agent == "shell" || s.Service:
		d.status.inform(s.Name + " is no agent, and might run the quoted code: " + d.Keys.Label(copyComments) + " copies the comments.")
	case !s.live():
		d.status.inform(s.Name + " has ended. The comments are kept until you restart it.")
	default:
		var places []string
		for _, c := range d.view.comments {
			places = append(places, text.Line(c.String()))
		}
		e := d.NewReplyEditor(fmt.Sprintf("Send %s to %s", ui.Plural(len(places), "comment"), s.Name), "anything to add", d.send)
		e.Topic = "comments " + string(s.ID)
		e.Note = d.Muted.Span("They go as one prompt, with the code that each is on: " + strings.Join(places, ", "))
		return d.open(e)
	}
	return nil
}

// send drops the comments only once the daemon has taken them.
func (d *diffPage) send(closing string) tea.Cmd {
	s, comments, origin := d.owner(), d.placedComments(), d.dialogs.Pressed()
	var receipt api.Receipt
	var err error
	d.notes.sending = true
	return d.requests.start("Sending to "+s.Name, func(ctx context.Context) error {
		receipt, err = api.Prompt.Call(ctx, s.host.Client, api.PromptRequest{Session: string(s.ID), Text: reviews.Prompt(comments, closing)})
		return nil
	}, func() tea.Cmd {
		d.notes.sending = false
		if err != nil {
			d.status.fail(fmt.Errorf("the comments are kept, as they could not be sent: %w", err))
			if closing != "" && d.dialogs.Has(d) {
				d.dialogs.Reopen(origin)
			}
			return nil
		}
		d.status.inform(receiptText(ui.Plural(len(comments), "comment"), s, receipt))
		return d.changeComments(func(n *reviews.Notes) { n.RemoveSent(comments) })
	})
}

func receiptText(what string, s *session, receipt api.Receipt) string {
	if receipt.Queued {
		return "Queued " + what + " for " + s.Name + ": " + receipt.Reason
	}
	return "Sent " + what + " to " + s.Name + "."
}
