package config

import (
	"errors"
	"net/url"
	"path"
	"regexp"
	"strings"
	"time"

	"director/internal/config/tomlfile"
)

// Notify says how the person hears that they are needed.
type Notify struct {
	Bell     bool           `toml:"bell" doc:"Ring the bell of each open dashboard."`
	Terminal TerminalNotice `toml:"terminal" doc:"The notification that a dashboard asks its terminal for: osc9, osc777 or off. auto chooses by the terminal's name, and for one that is known to have neither, notifies as if no dashboard were open."`
	Title    bool           `toml:"title" doc:"Keep the count of red sessions in the window's title."`
	Desktop  bool           `toml:"desktop" doc:"With no dashboard open and no command set, show a desktop notification."`
	Command  []string       `toml:"command" doc:"A program and its arguments, run when no dashboard is open. It gets DIRECTOR_TITLE and DIRECTOR_BODY, and the sessions as JSON on standard input."`

	Ntfy      NtfyTopic `toml:"ntfy" doc:"The URL of an ntfy topic to push to, even with a dashboard open. Unset, nothing is pushed."`
	NtfyToken Token     `toml:"ntfy_token" doc:"The access token for that topic, if it needs one."`
	NtfyAfter Duration  `toml:"ntfy_after" doc:"How long a session must have needed you before it is pushed. It may be 0."`
	NtfyText  bool      `toml:"ntfy_text" doc:"Put the text of the answer, dialog, raise or error in a push. Without it, only names and the kind of need are sent."`
}

var defaultNotify = Notify{Bell: true, Terminal: TerminalNotice{Auto}, Title: true, Desktop: true, NtfyAfter: Duration{2 * time.Minute}}

// Pushes reports whether pushing is on.
func (n Notify) Pushes() bool { return n.Ntfy != NtfyTopic{} }

// NtfyTopic is a server and a topic. Whoever knows the topic can read it, so no error quotes it.
type NtfyTopic struct{ address url.URL }

var topicName = regexp.MustCompile(`^[-_A-Za-z0-9]{1,64}$`)

// UnmarshalText takes an empty text for no topic.
func (t *NtfyTopic) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		return nil
	}
	u, err := url.Parse(strings.TrimSuffix(string(text), "/"))
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return tomlfile.Invalid(text, errors.New(`notify.ntfy must be a URL such as "https://ntfy.example.com/TOPIC"`))
	case !topicName.MatchString(path.Base(u.Path)) || u.Fragment != "":
		return errors.New("notify.ntfy must end in a topic of up to 64 letters, digits, dashes and underscores")
	}
	t.address = *u
	return nil
}

// MarshalText returns the URL.
func (t NtfyTopic) MarshalText() ([]byte, error) { return []byte(t.address.String()), nil }

// URL is the whole of it.
func (t NtfyTopic) URL() url.URL { return t.address }

// Server is the part that is no secret.
func (t NtfyTopic) Server() string { return t.address.Host }

// Token is a secret that goes in an HTTP header.
type Token struct{ Secret string }

// UnmarshalText refuses what a header cannot carry, and does not quote it.
func (t *Token) UnmarshalText(text []byte) error {
	t.Secret = string(text)
	if strings.ContainsFunc(t.Secret, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("a token must be one word in ASCII")
	}
	return nil
}

// MarshalText returns the secret.
func (t Token) MarshalText() ([]byte, error) { return []byte(t.Secret), nil }
