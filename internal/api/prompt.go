package api

import "director/fleet"

// PromptRequest queues text for a session.
type PromptRequest struct {
	Session string `json:"session"`
	Text    string `json:"text"`
}

// Receipt says what became of a prompt: it was submitted, or for a reason it is queued, or neither.
type Receipt struct {
	Session   fleet.SessionID `json:"session"`
	Submitted bool            `json:"submitted"`
	Queued    bool            `json:"queued"`
	Reason    string          `json:"reason"`
}

// QueuedPrompt is a prompt that waits for its turn.
type QueuedPrompt struct {
	ID   fleet.PromptID `json:"id"`
	Text string         `json:"text"`
	// From is the session that sent it, or null for the person.
	From fleet.SessionID `json:"from"`
}

// PromptRef names a queued prompt.
type PromptRef struct {
	Session string         `json:"session"`
	Prompt  fleet.PromptID `json:"prompt"`
}

// PromptChange gives a queued prompt another text.
type PromptChange struct {
	Session string         `json:"session"`
	Prompt  fleet.PromptID `json:"prompt"`
	Text    string         `json:"text"`
}

// TakenBack is a session, and the texts of the prompts that were taken out of its queue.
type TakenBack struct {
	Session
	Cancelled []string `json:"cancelled"`
}

// Dialog is what a blocked session asks.
type Dialog struct {
	// ID tells this dialog from one that asks something else.
	ID   string       `json:"id"`
	Kind fleet.Dialog `json:"kind"`
	// Question is its gist on one line, and Text all that the agent shows above the options.
	Question string   `json:"question"`
	Text     string   `json:"text"`
	Options  []Option `json:"options"`
	// FreeText means that an answer need not be one of the options.
	FreeText bool `json:"free_text"`
}

// Option is one of a dialog's choices.
type Option struct {
	Number int    `json:"number"`
	Label  string `json:"label"`
	Detail string `json:"detail"`
	// FreeText marks the option that asks for an answer of one's own.
	FreeText bool `json:"free_text,omitempty"`
}

// AnswerRequest chooses an option by its number or its text, or gives an answer of one's own.
type AnswerRequest struct {
	Session string `json:"session"`
	Choice  string `json:"choice"`
	// OwnWords has the choice typed into the option that asks for words, even if it reads like another option.
	OwnWords bool `json:"own_words,omitempty"`
	// Dialog, if set, is the id of the only dialog that may be answered.
	Dialog string `json:"dialog,omitempty"`
}

// Guide tells an agent about Director, and about its own place in the fleet.
type Guide struct {
	Text string `json:"text"`
}
