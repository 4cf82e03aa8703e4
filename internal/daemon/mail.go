package daemon

import (
	"fmt"
	"time"

	"director/fleet"
	"director/internal/api"
)

func (d *daemon) report(c call, req api.MailRequest) (api.Mail, error) {
	var sent fleet.Delivery
	_, err := d.edit(c, "self", func(f *fleet.Fleet, id fleet.SessionID) (err error) {
		sent, err = f.Report(id, req.Text, time.Now())
		return err
	})
	return api.MailOf(sent.To, sent.Mail, false), err
}

func (d *daemon) send(c call, req api.MailRequest) ([]api.Mail, error) {
	from := d.sender(c)
	var sent []fleet.Delivery
	_, err := d.ledger.Change(func(f *fleet.Fleet) (err error) {
		sent, err = f.Send(from, req.To, req.Text, time.Now())
		return err
	})
	var views []api.Mail
	for _, delivery := range sent {
		views = append(views, api.MailOf(delivery.To, delivery.Mail, false))
	}
	return views, err
}

func (d *daemon) readInbox(c call, req api.InboxRequest) ([]api.Mail, error) {
	var inbox fleet.Inbox
	s, err := d.edit(c, req.Session, func(f *fleet.Fleet, id fleet.SessionID) error {
		inbox = f.Inbox(id)
		if id == c.caller {
			f.MarkRead(id)
		}
		return nil
	})
	views := []api.Mail{}
	if req.All {
		for _, m := range inbox.Read {
			views = append(views, api.MailOf(s.ID, m, true))
		}
	}
	for _, m := range inbox.Unread {
		views = append(views, api.MailOf(s.ID, m, false))
	}
	return views, err
}

func (d *daemon) raise(c call, req api.RaiseRequest) (api.Session, error) {
	return d.edit(c, "self", func(f *fleet.Fleet, id fleet.SessionID) error { return f.RaiseHand(id, req.Text, time.Now()) })
}

func (d *daemon) lower(c call, req api.SessionRef) (api.Session, error) {
	return d.edit(c, req.Session, func(f *fleet.Fleet, id fleet.SessionID) error {
		if f.Reply(id, c.caller); f.Sessions[id].Raise.Text != "" {
			return fmt.Errorf("the raise of session %s is not meant for you, so it stays", f.Sessions[id])
		}
		return nil
	})
}
