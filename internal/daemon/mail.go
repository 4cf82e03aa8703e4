package daemon

import (
	"time"

	"director/fleet"
	"director/internal/api"
)

func mailView(to fleet.SessionID, m fleet.Mail, read bool) api.Mail {
	return api.Mail{ID: m.ID, From: m.From, FromName: m.FromName, To: to, Kind: m.Kind, Text: m.Text, At: stamp(m.At), Read: read}
}

func (d *daemon) report(c call, req api.MailRequest) (api.Mail, error) {
	var sent fleet.Delivery
	_, err := d.edit(c, "self", func(f *fleet.Fleet, id fleet.SessionID) (err error) {
		sent, err = f.Report(id, req.Text, time.Now())
		return err
	})
	return mailView(sent.To, sent.Mail, false), err
}

func (d *daemon) send(c call, req api.MailRequest) ([]api.Mail, error) {
	var sent []fleet.Delivery
	_, err := d.ledger.change(func(f *fleet.Fleet) (err error) {
		sent, err = f.Send(c.caller, req.To, req.Text, time.Now())
		return err
	})
	var views []api.Mail
	for _, delivery := range sent {
		views = append(views, mailView(delivery.To, delivery.Mail, false))
	}
	return views, err
}

func (d *daemon) readInbox(c call, req api.InboxRequest) ([]api.Mail, error) {
	var inbox fleet.Inbox
	s, err := d.edit(c, req.Session, func(f *fleet.Fleet, id fleet.SessionID) error {
		if inbox = f.Inbox(id); id == c.caller {
			f.MarkRead(id)
		}
		return nil
	})
	views := []api.Mail{}
	if req.All {
		for _, m := range inbox.Read {
			views = append(views, mailView(s.ID, m, true))
		}
	}
	for _, m := range inbox.Unread {
		views = append(views, mailView(s.ID, m, false))
	}
	return views, err
}
