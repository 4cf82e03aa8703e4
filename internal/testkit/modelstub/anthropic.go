package modelstub

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"net/http"
	"slices"
	"time"

	"director/fleet"
)

type anthropic struct{}

func (anthropic) parse(_ string, body []byte) (conversation, error) {
	var request struct {
		Stream bool
		Tools  []struct {
			Name   string
			Schema struct{ Properties map[string]json.RawMessage } `json:"input_schema"`
		}
		Messages []struct {
			Role    string
			Content content
		}
	}
	err := json.Unmarshal(body, &request)
	talk := conversation{streamed: request.Stream, parameters: map[string][]string{}}
	for _, t := range request.Tools {
		talk.tools = append(talk.tools, t.Name)
		talk.parameters[t.Name] = slices.Collect(maps.Keys(t.Schema.Properties))
	}
	for _, message := range request.Messages {
		for _, b := range message.Content {
			switch {
			case b.Type == "tool_result":
				talk.said = append(talk.said, utterance{tool, b.Content.String()})
			case b.Type == "text" && message.Role == "assistant":
				talk.said = append(talk.said, utterance{model, b.Text})
			case b.Type == "text":
				talk.said = append(talk.said, utterance{person, b.Text})
			}
		}
	}
	return talk, err
}

// message has the whole output's count from its start, unlike the real API's. Claude Code now and then
// logs only that first count, which would make sums depend on timing.
func (anthropic) message(bill Bill, blocks ...object) object {
	usage := object{
		"input_tokens": bill.Input, "output_tokens": bill.Output, "cache_read_input_tokens": bill.CacheRead, "cache_creation_input_tokens": bill.CacheWrite,
		"cache_creation": object{"ephemeral_5m_input_tokens": bill.CacheWrite, "ephemeral_1h_input_tokens": 0},
	}
	return object{
		"id": newID("msg"), "type": "message", "role": "assistant", "model": bill.Model,
		"content": append([]object{}, blocks...), "usage": usage,
	}
}

func (a anthropic) whole(text string, bill Bill) object {
	message := a.message(bill, object{"type": "text", "text": text})
	message["stop_reason"] = "end_turn"
	return message
}

func (a anthropic) text(out events, pieces iter.Seq[string]) {
	a.begin(out, object{"type": "text", "text": ""})
	for piece := range pieces {
		out.send("content_block_delta", object{"index": 0, "delta": object{"type": "text_delta", "text": piece}})
	}
	a.end(out, "end_turn")
}

func (a anthropic) call(out events, name string, args object) {
	a.begin(out, object{"type": "tool_use", "id": newID("toolu"), "name": name, "input": object{}})
	out.send("content_block_delta", object{"index": 0, "delta": object{"type": "input_json_delta", "partial_json": encode(args)}})
	a.end(out, "tool_use")
}

func (a anthropic) begin(out events, block object) {
	out.send("message_start", object{"message": a.message(out.bill)})
	out.send("content_block_start", object{"index": 0, "content_block": block})
}

func (anthropic) end(out events, reason string) {
	out.send("content_block_stop", object{"index": 0})
	out.send("message_delta", object{"delta": object{"stop_reason": reason}, "usage": object{"output_tokens": out.bill.Output}})
	out.send("message_stop", object{})
}

func (anthropic) limit(header http.Header, resets time.Time) object {
	header.Set("Retry-After", secondsUntil(resets))
	for name, value := range map[string]string{
		"Status": "rejected", "Representative-Claim": "five_hour", "Reset": unixSeconds(resets), "5h-Reset": unixSeconds(resets), "5h-Utilization": "1",
	} {
		header.Set("Anthropic-Ratelimit-Unified-"+name, value)
	}
	return object{"type": "rate_limit_error", "message": limitMessage}
}

func (anthropic) allow(header http.Header, fiveHour, weekly fleet.Allowance) {
	for name, value := range map[string]string{
		"Status": "allowed", "Representative-Claim": "five_hour", "Reset": unixSeconds(fiveHour.Resets),
		"5h-Reset": unixSeconds(fiveHour.Resets), "5h-Utilization": fmt.Sprint(fiveHour.UsedPercent / 100),
		"7d-Reset": unixSeconds(weekly.Resets), "7d-Utilization": fmt.Sprint(weekly.UsedPercent / 100),
	} {
		header.Set("Anthropic-Ratelimit-Unified-"+name, value)
	}
}
