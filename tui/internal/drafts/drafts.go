// Package drafts keeps what the person has typed: the texts that they have not sent, and the latest that they have.
package drafts

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"director/internal/system/smallfile"
)

// The bounds of the drafts, and of the history. The oldest go first, and the newest always stays.
const (
	maxTexts = 100
	maxBytes = 2 << 20
	// maxFileSize leaves room for JSON's escapes.
	maxFileSize = 64 << 20
)

// contents is the stored format. Both lists have the newest first.
type contents struct {
	Drafts  []draft  `json:"drafts"`
	History []string `json:"history"`
}

type draft struct {
	Topic string `json:"topic"`
	Text  string `json:"text"`
}

// put drops the topic's draft for an empty text.
func (c *contents) put(topic, text string) {
	c.Drafts = slices.DeleteFunc(slices.Clone(c.Drafts), func(d draft) bool { return d.Topic == topic })
	if text != "" {
		c.Drafts = newest(slices.Insert(c.Drafts, 0, draft{topic, text}), func(d draft) string { return d.Text })
	}
}

func (c *contents) remember(text string) {
	others := slices.DeleteFunc(slices.Clone(c.History), func(old string) bool { return old == text })
	c.History = newest(slices.Insert(others, 0, text), func(text string) string { return text })
}

func newest[T any](all []T, textOf func(T) string) []T {
	bytes := 0
	for i, item := range all {
		if bytes += len(textOf(item)); i == maxTexts || i > 0 && bytes > maxBytes {
			return all[:i]
		}
	}
	return all
}

// changes is what a dashboard has not saved yet. Only these are written, so two dashboards lose none of each other's.
type changes struct {
	drafts     map[string]string
	remembered []string
}

func (ch changes) isEmpty() bool { return len(ch.drafts)+len(ch.remembered) == 0 }

func (ch changes) applyTo(c *contents) {
	for topic, text := range ch.drafts {
		c.put(topic, text)
	}
	for _, text := range ch.remembered {
		c.remember(text)
	}
}

// Store is the texts in one folder. It is safe for concurrent use, and only Sync does I/O.
type Store struct {
	dir     string
	syncing sync.Mutex

	mu      sync.Mutex
	now     contents
	unsaved changes
}

// New returns a store that is empty until its first Sync.
func New(dir string) *Store { return &Store{dir: dir, unsaved: changes{drafts: map[string]string{}}} }

// Draft is the unsent text on a topic, or empty.
func (s *Store) Draft(topic string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.now.Drafts, func(d draft) bool { return d.Topic == topic }); i >= 0 {
		return s.now.Drafts[i].Text
	}
	return ""
}

// SetDraft replaces the unsent text on a topic. A blank one leaves none.
func (s *Store) SetDraft(topic, text string) {
	if strings.TrimSpace(text) == "" {
		text = ""
	}
	if s.Draft(topic) == text {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now.put(topic, text)
	s.unsaved.drafts[topic] = text
}

// History is the texts to recall, the newest first. It must not be changed.
func (s *Store) History() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.now.History
}

// Remember makes a text the newest in the history, unless it is blank.
func (s *Store) Remember(text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now.remember(text)
	s.unsaved.remembered = append(s.unsaved.remembered, text)
}

// Unsaved reports whether Sync has something to write.
func (s *Store) Unsaved() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.unsaved.isEmpty()
}

// Sync saves what has changed, and takes in what other dashboards have saved. After an error, the next tries again.
func (s *Store) Sync() error {
	s.syncing.Lock()
	defer s.syncing.Unlock()
	s.mu.Lock()
	saving := changes{maps.Clone(s.unsaved.drafts), slices.Clone(s.unsaved.remembered)}
	s.mu.Unlock()

	stored, err := s.merge(saving)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.unsaved.drafts, func(topic, text string) bool {
		saved, was := saving.drafts[topic]
		return was && saved == text
	})
	s.unsaved.remembered = s.unsaved.remembered[len(saving.remembered):]
	s.unsaved.applyTo(&stored)
	s.now = stored
	return nil
}

func (s *Store) file() string { return filepath.Join(s.dir, "drafts.json") }

// read takes a file that is missing or damaged for an empty one.
func (s *Store) read() (c contents) {
	if data, err := smallfile.Read(s.file(), maxFileSize); err != nil || json.Unmarshal(data, &c) != nil {
		return contents{}
	}
	return c
}

// merge changes the file under a lock, and returns what that then has.
func (s *Store) merge(ch changes) (c contents, err error) {
	if ch.isEmpty() {
		return s.read(), nil
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return c, err
	}
	lock, err := os.Open(s.dir)
	if err != nil {
		return c, err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return c, err
	}
	c = s.read()
	ch.applyTo(&c)
	data, err := json.Marshal(c)
	if err != nil {
		return c, err
	}
	return c, smallfile.Replace(s.file(), data)
}
