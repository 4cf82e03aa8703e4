package fleet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Digest is what the person should know on coming back.
type Digest struct {
	// NeedsYou and CutOff are as they are now, however long ago they began.
	NeedsYou, CutOff, Done, Paused []News
}

// News is one line of a digest, about a session or a mission.
type News struct {
	Session SessionID
	Mission MissionID
	Name    string
	Text    string
	At      time.Time
	// Until is the end of a pause, which may be still to come.
	Until time.Time
}

// Digest says who needs the person, what was cut off, and what was done and paused since a time.
func (f *Fleet) Digest(since time.Time) (d Digest) {
	standings, roster := f.Resolve(), f.Roster()
	for _, s := range roster {
		st, news := standings[s.ID], News{Session: s.ID, Name: s.Title(), At: s.Since}
		add := func(list *[]News, text string) {
			news.Text = text
			*list = append(*list, news)
		}
		switch {
		case s.CutOff && s.State != Exited && !s.Continuing && s.Lost:
			add(&d.CutOff, "was working when the machine stopped")
		case s.CutOff && s.State != Exited && !s.Continuing:
			add(&d.CutOff, "was working when its process ended")
		case s.State == Exited && s.ExitCode != nil && s.Detail == "" && s.Supervisor == "" && s.Run == "" && s.Since.After(since):
			add(&d.Done, "exited")
		}
		// A loss is no more news than that the machine stopped.
		if st.Need != "" && (st.Need != NeedCrash || !s.Lost) && (st.Need != NeedPrompt || !s.CutOff) {
			news.At = st.NeedSince
			add(&d.NeedsYou, f.needWords(s, st))
		}
		if s.Pause.Holds || s.Pause.Until.After(since) {
			news.At, news.Until = s.Pause.From, s.Pause.Until
			add(&d.Paused, "by a usage limit")
		}
		if s.Hold.Holds || s.Hold.Until.After(since) {
			news.At, news.Until = s.Hold.From, s.Hold.Until
			add(&d.Paused, map[PauseCause]string{ByBudget: "by its mission's budget", ByReserve: "by the reserve"}[s.Hold.Cause])
		}
	}
	slices.SortStableFunc(d.NeedsYou, func(a, b News) int { return compareNeeds(standings[a.Session], standings[b.Session]) })
	spent := map[MissionID]Usage{}
	for share := range f.SpentSince(since).Shares() {
		spent[share.Mission] = spent[share.Mission].Plus(share.Usage)
	}
	for _, m := range f.Agenda() {
		if news := f.missionNews(m, since); news.Text != "" && m.State != Removed {
			if cost := spent[m.ID]; cost.Priced {
				news.Text += ", " + cost.CostWords()
			}
			d.Done = append(d.Done, news)
		}
	}
	for _, r := range f.History() {
		if r.Reached == Landed && r.Since.After(since) {
			d.Done = append(d.Done, News{Session: r.Author, Name: r.Name, Text: "landed on " + r.Target, At: r.Since})
		}
	}
	return d
}

// needWords says what a row with a need wants, as a clause to follow its name.
func (f *Fleet) needWords(s *Session, st Standing) string {
	if workers := st.OnBehalfOf.All(); len(workers) > 0 && s.State != Blocked && s.Raise.Text == "" {
		return f.Sessions[workers[0]].Title() + " " + f.needWords(f.Sessions[workers[0]], Standing{})
	}
	switch {
	case s.State == Blocked:
		return joinClauses(s.need(), s.Detail)
	case s.Live() && s.Raise.Text != "":
		return joinClauses("asks", s.Raise.Text)
	case f.speaksForRun(s):
		return "has a run that is " + string(f.Stage(f.Runs[s.Run]))
	case s.State == Crashed:
		return joinClauses("crashed", s.Detail)
	case s.Trouble != "" || s.Overdue:
		return joinClauses(s.need(), s.Detail)
	}
	paragraphs := strings.Split(strings.TrimSpace(cmp.Or(s.Answer, s.Detail)), "\n\n")
	return joinClauses("finished its turn", paragraphs[len(paragraphs)-1])
}

func joinClauses(what, detail string) string {
	return strings.TrimSuffix(what+": "+oneShortLine(detail), ": ")
}

func (f *Fleet) missionNews(m *Mission, since time.Time) News {
	news, finished, completed := News{Mission: m.ID, Name: m.Name}, 0, false
	for _, e := range m.Timeline {
		switch {
		case !e.At.After(since):
		case e.Deed == Finished:
			finished, news.At = finished+1, e.At
		case e.Deed == Completed && m.State == Complete:
			completed, news.At = true, e.At
		}
	}
	var clauses []string
	if finished == 1 {
		clauses = append(clauses, "1 task")
	} else if finished > 1 {
		clauses = append(clauses, fmt.Sprint(finished, " tasks"))
	}
	if completed {
		clauses = append(clauses, "mission complete")
	}
	news.Text = strings.Join(clauses, ", ")
	return news
}
