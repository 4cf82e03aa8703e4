package fleet_test

import (
	"strings"
	"testing"
	"time"

	"director/fleet"
)

func (c crew) undelivered(id fleet.SessionID) (texts []string) {
	for _, m := range c.Inbox(id).Unread {
		if m.Kind == fleet.NoticeUndelivered {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

func TestEachSenderHearsOnceOfAHoldThatLasts(t *testing.T) {
	c := newCrew(t).team("boss", "hand", "peer")
	c.become("hand", fleet.Working)
	c.must(c.EnqueueFrom("boss", "hand", "1", "one"))
	c.must(c.EnqueueFrom("boss", "hand", "2", "two"))
	c.must(c.EnqueueFrom("peer", "hand", "3", "three"))
	if due := c.NextExpiry(); !due.IsZero() {
		t.Fatalf("a turn is no hold, but something is due at %v", due)
	}

	c.become("hand", fleet.Waiting)
	began := c.Sessions["hand"].Since.Add(time.Minute)
	c.HoldPrompt("hand", "1", "it is in shell mode", began)
	if c.Expire(began.Add(time.Second)); len(c.undelivered("boss")) > 0 {
		t.Fatal("told of a hold that had just begun")
	}
	c.Expire(c.NextExpiry())
	c.Expire(began.Add(time.Hour))
	for _, sender := range []fleet.SessionID{"boss", "peer"} {
		if got := c.undelivered(sender); len(got) != 1 || !strings.Contains(got[0], "shell mode") {
			t.Errorf("%s was told %q", sender, got)
		}
	}

	c.DropPrompts("hand", "boss", c.Queued("hand"), "it was taken back", began)
	if own, other := c.undelivered("boss"), c.undelivered("peer"); len(own) != 1 || len(other) != 2 || len(c.Queued("hand")) > 0 {
		t.Errorf("after taking them back, the boss has %q and the peer %q", own, other)
	}
}

func TestOnlyASenderWithNoNoticeOfADialogIsToldOfIt(t *testing.T) {
	c := newCrew(t).team("boss", "hand", "peer")
	c.become("hand", fleet.Blocked)
	c.must(c.EnqueueFrom("boss", "hand", "1", "one"))
	c.must(c.EnqueueFrom("peer", "hand", "2", "two"))
	c.Expire(c.NextExpiry())
	if boss, peer := c.undelivered("boss"), c.undelivered("peer"); len(boss) != 0 || len(peer) != 1 || !c.NextExpiry().IsZero() {
		t.Errorf("the boss has %q and the peer %q", boss, peer)
	}
}
