package modelstub

import (
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"strings"
	"time"

	"director/fleet"
)

type openAI struct{}

// openAITool is a tool, or a namespace of them.
type openAITool struct {
	Name  string
	Tools []openAITool
}

func toolNames(prefix string, tools []openAITool) (names []string) {
	for _, t := range tools {
		if len(t.Tools) == 0 {
			names = append(names, prefix+t.Name)
		}
		names = append(names, toolNames(t.Name+".", t.Tools)...)
	}
	return names
}

func (openAI) parse(_ string, body []byte) (conversation, error) {
	var request struct {
		Tools []openAITool
		Input []struct {
			Type, Role      string
			Content, Output content
			Tools           []openAITool
		}
	}
	err := json.Unmarshal(body, &request)
	talk := conversation{streamed: true, tools: toolNames("", request.Tools)}
	for _, item := range request.Input {
		talk.tools = append(talk.tools, toolNames("", item.Tools)...)
		switch {
		case strings.HasSuffix(item.Type, "_output"):
			talk.said = append(talk.said, utterance{tool, item.Output.String()})
		case item.Role == "assistant":
			talk.said = append(talk.said, utterance{model, item.Content.String()})
		case item.Role == "user":
			talk.said = append(talk.said, utterance{person, item.Content.String()})
		}
	}
	return talk, err
}

func (openAI) message(id string, blocks ...object) object {
	return object{"type": "message", "role": "assistant", "id": id, "content": append([]object{}, blocks...)}
}

func (o openAI) whole(text string, _ Bill) object {
	return object{"id": newID("resp"), "output": []object{o.message(newID("msg"), object{"type": "output_text", "text": text})}}
}

func (o openAI) text(out events, pieces iter.Seq[string]) {
	o.respond(out, func() object {
		id := newID("msg")
		out.send("response.output_item.added", object{"item": o.message(id)})
		var all strings.Builder
		for piece := range pieces {
			all.WriteString(piece)
			out.send("response.output_text.delta", object{"item_id": id, "delta": piece})
		}
		return o.message(id, object{"type": "output_text", "text": all.String()})
	})
}

func (o openAI) call(out events, name string, args object) {
	item := object{"type": "function_call", "id": newID("fc"), "call_id": newID("call"), "name": name, "arguments": encode(args)}
	if namespace, short, ok := strings.Cut(name, "."); ok {
		item["namespace"], item["name"] = namespace, short
	}
	o.respond(out, func() object { return item })
}

func (openAI) respond(out events, item func() object) {
	id := newID("resp")
	out.send("response.created", object{"response": object{"id": id}})
	out.send("response.output_item.done", object{"item": item()})
	usage := object{
		"input_tokens": out.bill.prompt(), "input_tokens_details": object{"cached_tokens": out.bill.CacheRead},
		"output_tokens": out.bill.Output, "output_tokens_details": object{"reasoning_tokens": reasoningTokens},
		"total_tokens": out.bill.prompt() + out.bill.Output,
	}
	out.send("response.completed", object{"response": object{"id": id, "usage": usage}})
}

func (openAI) limit(header http.Header, resets time.Time) object {
	for name, value := range map[string]string{"Used-Percent": "100", "Window-Minutes": "300", "Reset-At": unixSeconds(resets)} {
		header.Set("X-Codex-Primary-"+name, value)
	}
	return object{"type": "usage_limit_reached", "message": limitMessage, "plan_type": "plus", "resets_at": resets.Unix()}
}

func (openAI) allow(header http.Header, fiveHour, weekly fleet.Allowance) {
	for name, value := range map[string]string{
		"Primary-Used-Percent": fmt.Sprint(fiveHour.UsedPercent), "Primary-Window-Minutes": "300", "Primary-Reset-At": unixSeconds(fiveHour.Resets),
		"Secondary-Used-Percent": fmt.Sprint(weekly.UsedPercent), "Secondary-Window-Minutes": "10080", "Secondary-Reset-At": unixSeconds(weekly.Resets),
	} {
		header.Set("X-Codex-"+name, value)
	}
}
