package opencode

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// An id is a kind, a time by which ids sort, and 14 random characters.
var idForm = regexp.MustCompile(`"(?:ses|msg|prt)_[0-9a-f]{12}[0-9A-Za-z]{14}"`)

const randomLength = 14

// Copy is the conversation under new ids, as a file for `opencode import`. OpenCode goes on with the
// model of the last prompt, so a model that is given, as PROVIDER/MODEL, is put in each.
func (l Log) Copy(ctx context.Context, model string) (id, file string, err error) {
	var export struct {
		Info     json.RawMessage   `json:"info"`
		Messages []json.RawMessage `json:"messages"`
	}
	var info, message []byte
	now := time.Now().UnixMilli()
	err = l.db.query(ctx, `SELECT json_patch('{}', json_object('id', id, 'slug', slug, 'projectID', project_id, 'directory', directory,
			'title', title || ' (fork)', 'version', version, 'agent', agent, 'time', json_object('created', ?2, 'updated', ?2)))
		FROM session WHERE id = ?1`, []any{l.id, now}, []any{&info}, func() bool { return false })
	if export.Info = info; err != nil {
		return "", "", err
	}
	renamed := map[string]string{}
	rename := func(id string) {
		renamed[`"`+id+`"`] = `"` + id[:max(0, len(id)-randomLength)] + rand.Text()[:randomLength] + `"`
	}
	rename(l.id)
	var messageID, partIDs string
	provider, name, _ := strings.Cut(model, "/")
	err = l.db.query(ctx, `SELECT m.id, (SELECT coalesce(group_concat(id, ' '), '') FROM part WHERE message_id = m.id), json_object(
			'info', json_set(
				iif(?3 != '' AND m.data ->> 'role' = 'user', json_set(m.data, '$.model', json_object('providerID', ?2, 'modelID', ?3)), m.data),
				'$.id', m.id, '$.sessionID', m.session_id),
			'parts', (SELECT json_group_array(json_set(data, '$.id', id, '$.sessionID', session_id, '$.messageID', m.id) ORDER BY id) FROM part WHERE message_id = m.id))
		FROM message m WHERE m.session_id = ?1 ORDER BY m.time_created, m.id`, []any{l.id, provider, name}, []any{&messageID, &partIDs, &message}, func() bool {
		for _, id := range append(strings.Fields(partIDs), messageID) {
			rename(id)
		}
		export.Messages = append(export.Messages, message)
		return true
	})
	if err != nil {
		return "", "", err
	}
	// An id that kept its name would have the import take that row from the original.
	for old := range renamed {
		if !idForm.MatchString(old) {
			return "", "", fmt.Errorf("the id %s is not of a form that Director can copy", old)
		}
	}
	data, err := json.Marshal(export)
	file = idForm.ReplaceAllStringFunc(string(data), func(id string) string { return cmp.Or(renamed[id], id) })
	return strings.Trim(renamed[`"`+l.id+`"`], `"`), file, err
}
