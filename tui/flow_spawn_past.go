package tui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

const (
	// maxPast is how many of the newest conversations the form offers. A search finds the others.
	maxPast = 200
	// pastTitleWidth leaves room for the remark.
	pastTitleWidth = 34
)

// pastChoice is the field that chooses a conversation to continue. Its value is that one's id, or empty.
type pastChoice struct {
	*ui.Selector
	flows *flows
	host  *host
	list  []api.Conversation
	// folder and agent show the chosen one's, and have no other option.
	folder, agent *ui.Selector
	onChange      func() tea.Cmd
}

func (f *flows) newPastChoice() *pastChoice {
	p := &pastChoice{Selector: f.NewSelector(f.dialogs, "Continue a conversation"), flows: f, folder: f.NewSelector(f.dialogs, "Folder"), agent: f.NewSelector(f.dialogs, "Agent")}
	p.OnChange = func() tea.Cmd {
		p.folder.Options = []ui.Option{{Label: text.Line(p.host.displayPath(p.chosen().Dir, f.env))}}
		p.agent.Options = []ui.Option{{Label: string(p.chosen().Agent)}}
		return p.onChange()
	}
	return p
}

// chosen is the zero one for a new conversation.
func (p *pastChoice) chosen() api.Conversation {
	if i := slices.IndexFunc(p.list, func(c api.Conversation) bool { return c.ID == p.Value }); i >= 0 {
		return p.list[i]
	}
	return api.Conversation{}
}

func (p *pastChoice) load(h *host) tea.Cmd {
	f := p.flows
	p.host, p.list, p.Value, p.Options = h, nil, "", []ui.Option{{Label: "no", Remark: "a new conversation"}}
	return askQuietly(f.requests, h, api.ListConversations, api.ConversationsRequest{Environment: h.environment(f.env), Limit: maxPast}, func(list []api.Conversation, err error) {
		if p.host != h {
			return
		}
		p.list, p.Options = list, p.Options[:1]
		if err != nil {
			p.Options[0].Remark = "past conversations cannot be listed"
		} else if len(list) > 0 {
			p.Options[0].Remark = "or " + ui.Plural(len(list), "past conversation")
		}
		for _, c := range list {
			remarks := []string{string(c.Agent), age(c.Updated, f.env.now())}
			if c.InUse {
				remarks = slices.Insert(remarks, 0, "in use")
			}
			p.Options = append(p.Options, ui.Option{
				Value: c.ID, Label: ansi.Truncate(c.Title, pastTitleWidth, "…"), Remark: strings.Join(remarks, " · "),
				Keywords: c.Title + " " + string(c.Agent) + " " + h.displayPath(c.Dir, f.env),
			})
		}
	})
}
