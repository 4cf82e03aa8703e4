package fleet

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// NoticeUpdate tells a session what an update has done to its worktree. It has no sender.
const NoticeUpdate MailKind = "update"

// maxNews is how many updates one prompt tells of. Any others stay in the inbox.
const maxNews = 3

// ownCommand is a prompt that an agent may carry out by itself, so that no word can be added to it.
var ownCommand = regexp.MustCompile(`(?i)\A\s*([/!&#:]|(exit|quit)\s*\z)`)

// leaveNews posts mail that wakes nobody, and that goes along with the session's next prompt.
func (f *Fleet) leaveNews(id SessionID, news string, now time.Time) {
	inbox := f.Inbox(id)
	if inbox.full() {
		return
	}
	f.post(id, "", NoticeUpdate, news, now)
	f.editInbox(id).Fresh = inbox.Fresh && len(inbox.Unread) > 0
	if queued := f.Queued(id); len(queued) > 0 && queued[0].Begun == "" {
		f.editFirstPrompt(id, queued[0].ID, func(p *Prompt) { p.Text = f.withNews(id, p.Text) })
	}
}

// withNews moves the news of updates from an agent's inbox to the end of a prompt.
func (f *Fleet) withNews(id SessionID, prompt string) string {
	if !f.Sessions[id].IsAgent() || ownCommand.MatchString(prompt) {
		return prompt
	}
	parts := []string{prompt}
	for range maxNews {
		i := slices.IndexFunc(f.Inbox(id).Unread, func(m Mail) bool { return m.Kind == NoticeUpdate })
		if i < 0 {
			break
		}
		inbox := f.editInbox(id)
		parts = append(parts, "("+inbox.Unread[i].Text+")")
		inbox.Unread = slices.Delete(inbox.Unread, i, i+1)
	}
	// Some agents take each line for a prompt of its own.
	return strings.Join(parts, " ")
}
