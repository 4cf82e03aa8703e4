package tui

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/internal/conversation"
	"director/internal/text"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const (
	// searchDelay lets a word be typed before any log is read.
	searchDelay = 120 * time.Millisecond
	// A host's search stops at so many conversations, or so many matches.
	maxFound, maxMatches = 50, 20000
	// shownMatches is how many of one conversation are listed. The reader goes through the rest.
	shownMatches = 4
)

// searchPage searches the conversations of every host as the person types.
type searchPage struct {
	*flows
	input *ui.LineInput
	// all takes in the conversations that Director did not start.
	all bool

	// words is the text that the results are for. stop ends that search.
	words   string
	query   *conversation.Query
	stop    context.CancelFunc
	results searchResults
	// outdated means that the results are the last search's. They stay until others come, so that nothing flickers.
	outdated bool
	running  int

	// Layout sets these.
	titleArea, switchArea, list grid.Grid
	rows                        []resultRow
	firstRow                    int
}

type searchResults struct {
	found    []*foundConversation
	selected *api.Match
	// capped means that there are more. problems says what could not be searched.
	capped   bool
	problems []string
}

type foundConversation struct {
	subject
	matches []*api.Match
	count   int
}

// resultRow is a match, or with none a conversation's heading, or with neither a blank.
type resultRow struct {
	in    *foundConversation
	match *api.Match
}

var _ ui.Page = (*searchPage)(nil)

func (f *flows) openSearch() tea.Cmd {
	return f.open(&searchPage{flows: f, input: f.NewLineInput("", "words of a prompt or an answer")})
}

func (p *searchPage) TakesText() bool { return true }

func (p *searchPage) Cancel() { stop(&p.stop) }

func (p *searchPage) Sync() tea.Cmd { return nil }

func (p *searchPage) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	switch {
	case p.Keys.Is(msg, ui.Confirm):
		p.openSelected()
	case p.Keys.Is(msg, ui.NextField):
		p.all = !p.all
		return p.restart(), false
	case p.Keys.Is(msg, ui.NextChoice):
		p.move(1)
	case p.Keys.Is(msg, ui.PreviousChoice):
		p.move(-1)
	default:
		if p.input.Press(msg); text.Line(p.input.Value()) != p.words {
			return p.restart(), false
		}
	}
	return nil, false
}

func (p *searchPage) HandleMouse(mouse ui.Mouse) tea.Cmd {
	switch row := p.firstRow + mouse.At.Y - p.list.Visible().Min.Y; {
	case mouse.Wheel != 0:
		p.move(mouse.Wheel)
	case mouse.Click && mouse.At.In(p.switchArea.Visible()):
		p.all = !p.all
		return p.restart()
	case mouse.Click && mouse.At.In(p.list.Visible()) && row < len(p.rows) && p.rows[row].in != nil:
		p.results.selected = cmp.Or(p.rows[row].match, p.rows[row].in.matches[0])
		p.openSelected()
	}
	return nil
}

func (p *searchPage) move(by int) {
	var all []*api.Match
	for _, c := range p.results.found {
		all = append(all, c.matches...)
	}
	if len(all) > 0 {
		p.results.selected = all[ui.Clamp(slices.Index(all, p.results.selected)+by, 0, len(all)-1)]
	}
}

func (p *searchPage) openSelected() {
	m := p.results.selected
	i := slices.IndexFunc(p.results.found, func(c *foundConversation) bool { return slices.Contains(c.matches, m) })
	if i < 0 || p.outdated {
		return
	}
	r := p.newReader(p.results.found[i].subject)
	r.jumpTo(m.Position)
	r.findText(p.words)
	r.find.addHit(m.Position)
	r.seekMatch(place{blockID{position: m.Position}, -1}, 1)
	p.open(r)
}

func (p *searchPage) restart() tea.Cmd {
	p.Cancel()
	var err error
	p.words = text.Line(p.input.Value())
	if p.query, err = conversation.NewQuery(p.words); err != nil {
		p.results, p.outdated, p.running = searchResults{}, false, 0
		return nil
	}
	ctx, cancel := context.WithCancel(p.requests.runner.ctx)
	p.stop, p.outdated, p.running = cancel, true, len(p.hosts.all)
	return p.requests.runner.after(searchDelay, func() tea.Cmd {
		if ctx.Err() != nil {
			return nil
		}
		p.running = len(p.hosts.all)
		var cmds []tea.Cmd
		for _, h := range p.hosts.all {
			cmds = append(cmds, p.searchHost(ctx, h))
		}
		return tea.Batch(cmds...)
	})
}

// fresh returns the results of the search that is under way.
func (p *searchPage) fresh() *searchResults {
	if p.outdated {
		p.results, p.outdated = searchResults{}, false
	}
	return &p.results
}

func (p *searchPage) searchHost(ctx context.Context, h *host) tea.Cmd {
	ctx, cancel := context.WithCancel(ctx)
	done := func(err error) {
		cancel()
		p.running--
		if results := p.fresh(); err != nil {
			results.problems = append(results.problems, strings.TrimSpace(h.suffix()+" "+refusalText(err)))
		}
	}
	if !h.isLocal() && h.linkErr != nil {
		done(errOutOfReach)
		return nil
	}
	conversations, matches := 0, 0
	var current *foundConversation
	return search(ctx, p.requests.runner, h, api.SearchRequest{Environment: h.environment(p.env), Text: p.words, All: p.all}, func(m api.Match) {
		results, id := p.fresh(), m.Conversation+h.suffix()
		isNew := current == nil || current.id != id
		if matches++; matches > maxMatches || isNew && conversations == maxFound {
			results.capped = true
			done(nil)
			return
		}
		if isNew {
			conversations, current = conversations+1, &foundConversation{subject: subject{host: h, name: m.Name, agent: m.Agent, session: m.Session, id: id}}
			results.found = append(results.found, current)
		}
		if current.count++; current.count <= shownMatches {
			current.matches, results.selected = append(current.matches, &m), cmp.Or(results.selected, &m)
		}
	}, done)
}

var errOutOfReach = errors.New("it is out of reach")

func (p *searchPage) Hints() []ui.Hint {
	scope := "all conversations"
	if p.all {
		scope = "only sessions"
	}
	hints := []ui.Hint{p.Keys.Hint(ui.NextField, scope), p.Keys.Hint(ui.Cancel, "close")}
	if p.results.selected == nil {
		return hints
	}
	return append([]ui.Hint{p.Keys.Hint(ui.Confirm, "read"), p.Keys.Hint(ui.NextChoice, "next")}, hints...)
}
