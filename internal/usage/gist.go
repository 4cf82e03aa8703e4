package usage

import (
	"director/fleet"
	"director/internal/conversation"
)

// maxGistRecords is how far into a log a prompt with a subject is looked for.
const maxGistRecords = 200

// noteGist finds the first prompt of a session that awaits its gist. One that was typed in its terminal is only in the log.
func (r *reader) noteGist(s *fleet.Session) {
	if !s.AwaitsGist() || r.log == nil {
		return
	}
	prompt, records := "", 0
	// A log that cannot be read has been reported by the count.
	_ = r.log.Forward(0, func(record conversation.Record) bool {
		for _, e := range record.Entries {
			if e.Kind == conversation.Prompt && prompt == "" && fleet.SubjectOf(e.Text) != "" {
				prompt = e.Text
			}
		}
		records++
		return prompt == "" && records < maxGistRecords
	})
	if prompt != "" {
		r.ledger.Record(func(f *fleet.Fleet) { f.NotePrompt(s.ID, prompt) })
	}
}
