package tui

import (
	"context"
	"errors"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/internal/conversation"
	"director/tui/internal/ui"
)

const (
	// A page is loaded when the view is within loadScreens of it, and may be dropped beyond keepScreens.
	loadScreens, keepScreens = 1, 3
	// scrollbackLines is all that a terminal keeps.
	scrollbackLines = 10000
	// scrollbackRest bounds how often a busy program's scrollback is read.
	scrollbackRest = 500 * time.Millisecond
)

// loader is a reader's work in the background: at most one read, and one stream.
type loader struct {
	// jump is the place that the reader has been sent to, until the text around it has come.
	jump *conversation.Position
	// Each of these is nil while there is nothing to stop.
	stopLoading, stopFollowing context.CancelFunc
	// problem is the daemon's refusal. Nothing more is read until the next key.
	problem error
	// scrollback means that the program keeps no log, and printed that its screen has changed since it was read.
	scrollback, printed bool
}

func stop(work *context.CancelFunc) {
	if *work != nil {
		(*work)()
		*work = nil
	}
}

// jumpTo reads nothing of what lies between.
func (r *reader) jumpTo(position conversation.Position) {
	stop(&r.stopLoading)
	stop(&r.stopFollowing)
	r.jump = &position
}

func (r *reader) Sync() tea.Cmd {
	if r.transcript.more {
		stop(&r.stopFollowing)
	}
	var following tea.Cmd
	if r.stopFollowing == nil && r.jump == nil && !r.transcript.more && !r.leftBehind {
		following = r.followEnd()
	}
	return tea.Batch(following, r.loadNearby(), r.startFinding())
}

func (r *reader) loadNearby() tea.Cmd {
	switch v, t := &r.view, &r.transcript; {
	case !r.host.isLocal() && r.host.linkErr != nil:
		// Each read would try to log in, as for a person who waits.
		stop(&r.stopLoading)
		return nil
	case r.stopLoading != nil, r.problem != nil:
		return nil
	case r.scrollback && (r.jump != nil || r.printed && v.atEnd):
		return r.loadScrollback()
	case r.jump != nil:
		return r.loadAround(*r.jump)
	case t.start > 0 && v.top < loadScreens*v.height:
		return r.loadPage(t.start, true, t.addOlder)
	case t.more && v.totalRows()-v.top < (1+loadScreens)*v.height:
		return r.loadPage(t.next, false, t.addNewer)
	default:
		return nil
	}
}

// load runs a read, and again for as long as the daemon is out of reach.
func (r *reader) load(read func(context.Context) error, done func(refusal error) tea.Cmd) tea.Cmd {
	ctx, cancel := context.WithCancel(r.ctx)
	r.stopLoading = cancel
	attempts, finish := context.WithCancel(ctx)
	return follow(attempts, func(func()) {
		err := read(ctx)
		if refusal := (*api.Error)(nil); err == nil || errors.As(err, &refusal) && !refusal.Unreachable {
			finish()
			r.requests.runner.sendUnlessEnded(ctx, func() tea.Cmd {
				stop(&r.stopLoading)
				return done(err)
			})
		}
	})
}

func (r *reader) ref() api.TranscriptRef {
	ref := api.TranscriptRef{Environment: r.host.environment(r.env), ID: r.id}
	if r.id == "" {
		ref.Session = string(r.session)
	}
	return ref
}

func (r *reader) fail(refusal error) tea.Cmd {
	if r.problem, r.seek = refusal, nil; len(r.view.blocks) > 0 {
		r.status.fail(refusal)
	}
	return nil
}

func (r *reader) loadPage(position conversation.Position, backward bool, add func(conversation.Page)) tea.Cmd {
	var answer api.Transcript
	request := api.TranscriptRequest{TranscriptRef: r.ref(), Position: position, Backward: backward}
	return r.load(func(ctx context.Context) (err error) {
		answer, err = api.ReadTranscript.Call(ctx, r.host.Client, request)
		return err
	}, func(refusal error) tea.Cmd {
		if refusal != nil {
			return r.fail(refusal)
		}
		// The pages beside this one may have been dropped meanwhile.
		if backward && position == r.transcript.start || !backward && position == r.transcript.next {
			add(answer.Page)
			r.showTranscript()
		}
		return nil
	})
}

// loadAround reads on both sides of a position, so that the first frame is full.
func (r *reader) loadAround(position conversation.Position) tea.Cmd {
	ref, toEnd := r.ref(), position == conversation.End
	if toEnd && r.tracksSession && r.owner() != nil {
		ref.ID, ref.Session = "", string(r.session)
	}
	var before, after api.Transcript
	return r.load(func(ctx context.Context) (err error) {
		before, err = api.ReadTranscript.Call(ctx, r.host.Client, api.TranscriptRequest{TranscriptRef: ref, Position: position, Backward: true})
		if err == nil && !toEnd {
			after, err = api.ReadTranscript.Call(ctx, r.host.Client, api.TranscriptRequest{TranscriptRef: ref, Position: position})
		}
		return err
	}, func(refusal error) tea.Cmd {
		switch cause := (*api.Error)(nil); {
		case refusal == nil:
			r.leftBehind = r.leftBehind && !toEnd
			r.replace(before, after.Page, toEnd)
		case r.id != "":
			return r.fail(refusal)
		default:
			if r.scrollback = true; errors.As(refusal, &cause) && !cause.NoLog {
				r.status.inform("Only the scrollback can be shown. " + refusalText(refusal))
			}
		}
		return nil
	})
}

// replace shows another stretch of the conversation, or of a new one.
func (r *reader) replace(before api.Transcript, after conversation.Page, atEnd bool) {
	if r.id != "" && before.ID != r.id {
		r.stopFinding()
	}
	r.id, r.jump, r.transcript = before.ID, nil, transcriptOf(before.Page)
	if !atEnd {
		r.transcript.addNewer(after)
	}
	if before.Agent != "" && r.tracksSession { // A shell may have run an agent.
		r.agent = before.Agent
	}
	r.view = blockView{style: r.view.style, height: r.view.height, atEnd: atEnd}
	r.view.setEntries(r.transcript.entries())
	if !atEnd && len(r.view.blocks) > 0 {
		r.view.show(r.view.indexOf(blockID{position: after.Start}), 0, r.view.height/3)
	}
}

// showTranscript also drops the pages that are far from the view.
func (r *reader) showTranscript() {
	v := &r.view
	if v.setEntries(r.transcript.entries()); len(v.blocks) == 0 {
		return
	}
	positionAt := func(row int) conversation.Position { return v.blocks[v.indexAt(row)].Position }
	if r.transcript.trim(positionAt(v.top-keepScreens*v.height), positionAt(v.top+(1+keepScreens)*v.height)) {
		v.setEntries(r.transcript.entries())
	}
}

// followEnd takes up where it was whenever its stream breaks. The stream of snapshots reports a broken link.
func (r *reader) followEnd() tea.Cmd {
	ctx, cancel := context.WithCancel(r.ctx)
	r.stopFollowing = cancel
	runner, client := r.requests.runner, r.host.Client
	if r.scrollback {
		return follow(ctx, func(received func()) {
			_ = api.Screens.Follow(ctx, client, api.SessionRef{Session: string(r.session)}, func(api.Screen) error {
				received()
				runner.sendUnlessEnded(ctx, func() tea.Cmd { r.printed = true; return nil })
				return nil
			})
		})
	}
	request := api.FollowRequest{Environment: r.host.environment(r.env), ID: r.id, Position: r.transcript.next}
	if r.tracksSession {
		request.Session = string(r.session)
	}
	return follow(ctx, func(received func()) {
		_ = api.Transcripts.Follow(ctx, client, request, func(added api.Transcript) error {
			received()
			request.ID, request.Position = added.ID, added.Next
			runner.sendUnlessEnded(ctx, func() tea.Cmd { r.receive(added); return nil })
			return nil
		})
	})
}

func (r *reader) receive(added api.Transcript) {
	switch {
	case added.ID == r.id:
		// The stream brings the rest by itself.
		added.More = false
		r.transcript.addNewer(added.Page)
		r.showTranscript()
	case r.view.atEnd || r.id == "":
		stop(&r.stopLoading)
		r.replace(added, conversation.Page{}, true)
	default:
		r.leftBehind = true
		stop(&r.stopFollowing)
	}
}

func (r *reader) loadScrollback() tea.Cmd {
	var screen api.Screen
	r.printed = false
	return r.load(func(ctx context.Context) (err error) {
		screen, err = api.Buffer.Call(ctx, r.host.Client, api.BufferRequest{Session: string(r.session), History: scrollbackLines})
		return err
	}, func(refusal error) tea.Cmd {
		switch {
		case refusal != nil:
			return r.fail(refusal)
		case r.jump == nil && !r.view.atEnd:
			r.printed = true // Its first lines may be gone, which would move the text that is being read.
			return nil
		}
		r.view.atEnd, r.jump = r.jump == nil || *r.jump == conversation.End, nil
		if len(screen.Lines) > 0 {
			r.view.setBlocks([]*block{screenBlock(screen.Lines)})
		}
		r.stopLoading = func() {}
		return r.requests.runner.after(scrollbackRest, ui.Callback(func() tea.Cmd { stop(&r.stopLoading); return nil }))
	})
}
