package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"director/internal/api"
	"director/internal/home"
	"director/internal/text"
)

func digestCommand(a *app) *cobra.Command {
	var since sinceFlag
	cmd := &cobra.Command{
		Use: "digest", Short: "Say who needs you, and what was cut off, done and paused while you were away",
		Long: `Say who needs you and what was cut off, and what was done and paused since you were last at a dashboard,
or else in the last 24 hours.`,
		Example: `  director digest
  director digest --since 8h --json`,
		Args: takes(0, 0),
		RunE: a.run(func([]string) error {
			if h, err := home.Find(); err == nil && since.IsZero() {
				since.Time = h.LastSeen()
			}
			if since.IsZero() {
				since.Time = time.Now().Add(-24 * time.Hour)
			}
			return relay(a, api.ShowDigest, api.DigestRequest{Since: since.Time}, digestWords)
		}),
	}
	cmd.Flags().Var(&since, "since", "begin at this time: 90m, 2d, 23:10, 2026-03-01 or RFC 3339")
	return cmd
}

func digestWords(d api.Digest) string {
	const nameWidth = 40
	var all []string
	for _, news := range slices.Concat(d.NeedsYou, d.CutOff, d.Done, d.Paused) {
		all = append(all, news.Name)
	}
	names := text.NewNames(all)
	var rows [][]string
	add := func(heading string, all []api.News, words func(api.News) string) {
		for _, news := range all {
			rows, heading = append(rows, []string{heading, names.Shorten(news.Name, nameWidth), words(news)}), ""
		}
	}
	plain := func(news api.News) string { return news.Text }
	add("Needs you", d.NeedsYou, func(news api.News) string { return fmt.Sprintf("%s (%s ago)", news.Text, age(news.At)) })
	add("Cut off", d.CutOff, plain)
	add("Done", d.Done, plain)
	add("Paused", d.Paused, func(news api.News) string { return news.PauseWords(clock) })
	switch {
	case len(rows) == 0:
		return "Nobody needs you, and nothing was done or paused since " + clock(d.Since) + "."
	case len(d.CutOff) > 0:
		return "Since " + clock(d.Since) + "\n" + table(rows) + "`director restore --continue` brings back what was lost, and tells it to go on."
	}
	return "Since " + clock(d.Since) + "\n" + table(rows)
}

// clock is a local time, with its day unless that is today.
func clock(t time.Time) string {
	if t = t.Local(); t.Format(time.DateOnly) != time.Now().Format(time.DateOnly) {
		return t.Format("Mon 2 Jan 15:04")
	}
	return t.Format("15:04")
}

// sinceFlag is a time in the past: how long ago, a time of day, a date or a timestamp.
type sinceFlag struct{ time.Time }

func (s *sinceFlag) Set(word string) error {
	now := time.Now()
	if s.Time = parseSince(word, now); s.IsZero() || s.After(now) {
		return errors.New("give a time in the past, such as 90m, 2d, 23:10 or 2026-03-01")
	}
	return nil
}

func parseSince(word string, now time.Time) time.Time {
	if ago, err := time.ParseDuration(word); err == nil {
		return now.Add(-ago)
	}
	if days, err := strconv.ParseUint(strings.TrimSuffix(word, "d"), 10, 16); err == nil && strings.HasSuffix(word, "d") {
		return now.AddDate(0, 0, -int(days))
	}
	if t, err := time.Parse("15:04", word); err == nil {
		if t = time.Date(now.Year(), now.Month(), now.Day(), t.Hour(), t.Minute(), 0, 0, now.Location()); t.After(now) {
			return t.AddDate(0, 0, -1)
		}
		return t
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02 15:04"} {
		if t, err := time.ParseInLocation(layout, word, now.Location()); err == nil {
			return t
		}
	}
	return time.Time{}
}

func (s *sinceFlag) String() string { return "" }
func (s *sinceFlag) Type() string   { return "time" }
