package api

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
)

// WriteJSON is how all JSON is printed for people and their scripts.
func WriteJSON[T any](w io.Writer, value T) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	return out.Encode(value)
}

// List asks for the Listing, which is the warnings on one line, and then the sessions as
// `session list --json` prints them. Decoding and encoding those again in a process that has only
// just started would take longer than the start did.
func List(ctx context.Context, c *Client) (sessions []byte, warnings []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	body, err := post(ctx, c, Listing, None{})
	if err != nil {
		return nil, nil, err
	}
	defer body.Close()
	// Memory costs nothing until it is touched, and growing would touch it twice.
	answer := bytes.NewBuffer(make([]byte, 0, 1<<20))
	if _, err := answer.ReadFrom(body); err != nil {
		return nil, nil, interrupted(ctx, err)
	}
	line, sessions, _ := bytes.Cut(answer.Bytes(), []byte("\n"))
	err = json.Unmarshal(line, &warnings)
	return sessions, warnings, err
}
