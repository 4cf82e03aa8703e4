package library

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/conversation"
)

// searched is a conversation to search, and the session that it is or was the conversation of, if any.
type searched struct {
	found
	session *fleet.Session
}

// Search sends the matches of the newest conversation first, while it reads ahead in the next ones.
func (l *Library) Search(ctx context.Context, caller fleet.SessionID, req api.SearchRequest, send func(api.SearchProgress) error) error {
	query, err := conversation.NewQuery(req.Text)
	if err != nil {
		return api.Usage(err)
	}
	list, problems, err := l.scope(caller, req)
	if err != nil {
		return err
	}
	for _, problem := range problems {
		_ = send(api.SearchProgress{Error: problem.Error()})
	}
	var reading sync.WaitGroup
	defer reading.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	inOrder := make(chan chan api.SearchProgress, min(2*runtime.NumCPU(), maxReaders))
	reading.Go(func() {
		defer close(inOrder)
		for _, c := range list {
			items := make(chan api.SearchProgress, readAhead)
			if !put(ctx, inOrder, items) {
				return
			}
			reading.Go(func() { c.search(ctx, query, req.Since, items) })
		}
	})
	for items := range inOrder {
		for item := range items {
			if err := send(item); err != nil {
				return err
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return send(api.SearchProgress{Done: true})
}

const (
	maxReaders = 8
	// A conversation's first match is sent at once, and the others in batches.
	maxBatch, batchDelay = 100, 20 * time.Millisecond
	// readAhead is how many batches of one conversation may wait for their turn.
	readAhead = 16
)

func put[T any](ctx context.Context, into chan<- T, item T) bool {
	select {
	case into <- item:
		return true
	case <-ctx.Done():
		return false
	}
}

func (c searched) search(ctx context.Context, query *conversation.Query, since time.Time, items chan<- api.SearchProgress) {
	defer close(items)
	whose := api.Match{Agent: c.Profile.Name, Conversation: c.ID()}
	if s := c.session; s != nil {
		whose.Session, whose.Name, whose.Agent = s.ID, s.Title(), s.Program.ConversationAgent()
	}
	var batch []api.Match
	var sent time.Time
	err := conversation.Search(ctx, c.Log, query, since, func(hit conversation.Hit) bool {
		if whose.Name == "" {
			whose.Name = c.Summary().Title
		}
		// A sub-agent's log has no title.
		if whose.Hit = hit; whose.Name == "" {
			return false
		}
		if batch = append(batch, whose); len(batch) < maxBatch && time.Since(sent) < batchDelay {
			return true
		}
		full := api.SearchProgress{Matches: batch}
		batch, sent = nil, time.Now()
		return put(ctx, items, full)
	})
	last := api.SearchProgress{Matches: batch}
	if err != nil {
		last.Error = err.Error()
	}
	if batch != nil || err != nil {
		put(ctx, items, last)
	}
}

// scope lists the conversations that a search is about.
func (l *Library) scope(caller fleet.SessionID, req api.SearchRequest) (scope []searched, problems []error, err error) {
	f := l.ledger.Now().Fleet
	if req.Session != "" || req.ID != "" {
		c, err := l.resolve(caller, api.TranscriptRef{Environment: req.Environment, Session: req.Session, ID: req.ID})
		if c.Log == nil {
			return nil, nil, err
		}
		return []searched{{c, f.InConversation(c.ID())}}, nil, err
	}
	var mission fleet.MissionID
	if req.Mission != "" {
		if mission, err = f.FindMissionOrNone(req.Mission, caller); err != nil {
			return nil, nil, err
		}
	}
	archives, err := l.ofAgent(l.archives(req.Env), req.Agent)
	if err != nil {
		return nil, nil, err
	}
	if !req.All {
		used := map[agent.AdapterName]bool{}
		for _, s := range f.Sessions {
			used[l.settings.Agents().Of(s.Program.ConversationAgent()).Adapter] = true
		}
		archives = slices.DeleteFunc(archives, func(a agent.Archive) bool { return !used[a.Profile.Adapter] })
	}
	list, problems := all(archives, "")
	owners := ownersIn(f)
	for _, c := range list {
		s := owners.of(c.ID())
		if (req.All || s != nil) && (req.Mission == "" || cmp.Or(s, &fleet.Session{}).Mission == mission) && !c.Updated().Before(req.Since) {
			scope = append(scope, searched{c, s})
		}
	}
	return scope, problems, nil
}

// owners has the session of each conversation that one is in or has left.
type owners map[string]*fleet.Session

// idStart is as much of an id as an agent's title has room for.
const idStart = 28

func ownersIn(f *fleet.Fleet) owners {
	o := owners{}
	for _, s := range f.Sessions {
		for _, id := range s.Program.Earlier {
			o[id[:min(len(id), idStart)]] = s
		}
	}
	for _, s := range f.Sessions {
		id := s.Program.Conversation
		o[id[:min(len(id), idStart)]] = s
	}
	return o
}

func (o owners) of(id string) *fleet.Session { return o[id[:min(len(id), idStart)]] }
