package api

import (
	"context"
	"errors"
	"time"

	"director/fleet"
	"director/internal/conversation"
)

// Conversation is one that an agent has kept on a machine.
type Conversation struct {
	ID      string          `json:"id"`
	Agent   fleet.AgentName `json:"agent"`
	Title   string          `json:"title"`
	Dir     string          `json:"dir"`
	Updated time.Time       `json:"updated"`
	// Session is the one that would resume it, if any.
	Session fleet.SessionID `json:"session"`
	// InUse means that the process PID has it open.
	InUse bool `json:"in_use"`
	PID   PID  `json:"pid"`
}

// ConversationsRequest asks for the newest conversations: those in Dir and below it, or all.
type ConversationsRequest struct {
	Environment
	Dir   string          `json:"dir,omitempty"`
	Agent fleet.AgentName `json:"agent,omitempty"`
	// Limit is zero for no limit.
	Limit int `json:"limit,omitempty"`
}

// TranscriptRef names a conversation by its ID or a unique start of that, or else as the one that a session is in.
type TranscriptRef struct {
	Environment
	Session string `json:"session,omitempty"`
	ID      string `json:"id,omitempty"`
}

// TranscriptRequest asks for the page that starts at a position, or with Backward for the one that ends there.
type TranscriptRequest struct {
	TranscriptRef
	Position conversation.Position `json:"position"`
	Backward bool                  `json:"backward,omitempty"`
}

// Transcript is a page of a conversation.
type Transcript struct {
	// ID is empty for an agent that has not yet logged anything.
	ID    string          `json:"id"`
	Agent fleet.AgentName `json:"agent"`
	conversation.Page
}

// FollowRequest asks for all that is added to a conversation from a position on.
type FollowRequest struct {
	Environment
	// Session, if set, is followed into each new conversation. An item with another ID is the last page of that one.
	Session string `json:"session,omitempty"`
	// ID is the conversation that the position is in.
	ID       string                `json:"id"`
	Position conversation.Position `json:"position"`
}

// SearchRequest looks for text in the prompts and answers of the fleet's sessions, or with All of every conversation.
type SearchRequest struct {
	Environment
	Text    string          `json:"text"`
	Mission string          `json:"mission,omitempty"`
	Agent   fleet.AgentName `json:"agent,omitempty"`
	Since   time.Time       `json:"since,omitzero"`
	All     bool            `json:"all,omitempty"`
	// Session or ID, if set, confines the search as in a TranscriptRef.
	Session string `json:"session,omitempty"`
	ID      string `json:"id,omitempty"`
}

// Match is a hit, and whose it is.
type Match struct {
	// Session is null for a conversation that is no session's. Name is then the conversation's title.
	Session      fleet.SessionID `json:"session"`
	Name         string          `json:"name"`
	Agent        fleet.AgentName `json:"agent"`
	Conversation string          `json:"conversation"`
	conversation.Hit
}

// SearchProgress is an item of a search: some matches, a log that could not be read, or the end.
type SearchProgress struct {
	Matches []Match `json:"matches,omitempty"`
	Error   string  `json:"error,omitempty"`
	Done    bool    `json:"done,omitempty"`
}

// Search calls each as matches are found: the newest conversation first, and each from its start.
// It returns a warning for each log that could not be read.
func Search(ctx context.Context, c *Client, req SearchRequest, each func(Match) error) (warnings []string, err error) {
	finished := errors.New("finished")
	err = Searches.Follow(ctx, c, req, func(item SearchProgress) error {
		if item.Done {
			return finished
		} else if item.Error != "" {
			warnings = append(warnings, item.Error)
		}
		for _, match := range item.Matches {
			if err := each(match); err != nil {
				return err
			}
		}
		return nil
	})
	if errors.Is(err, finished) {
		err = nil
	}
	return warnings, err
}

// ForkRequest asks for a session that remembers what another was told. What the spawn leaves out
// is as for that one, and it may give no agent, folder or arguments.
type ForkRequest struct {
	Session string `json:"session"`
	SpawnRequest
}

// ImportRequest asks for a session that continues a conversation, named by its ID or by the process
// that is in it. The spawn may give no agent, and a folder or a worktree only with Fork.
type ImportRequest struct {
	ID  string `json:"id,omitempty"`
	PID int    `json:"pid,omitempty"`
	// Fork continues a copy.
	Fork bool `json:"fork,omitempty"`
	SpawnRequest
}
