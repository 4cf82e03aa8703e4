package modelstub

import (
	"encoding/json"
	"iter"
	"net/http"
	"strings"
	"time"

	"director/fleet"
)

type gemini struct{}

func (gemini) parse(path string, body []byte) (conversation, error) {
	var request struct {
		Tools    []struct{ FunctionDeclarations []struct{ Name string } }
		Contents []struct {
			Role  string
			Parts []struct {
				Text             string
				FunctionResponse *struct {
					Response struct{ Output, Error string }
				}
			}
		}
	}
	err := json.Unmarshal(body, &request)
	talk := conversation{streamed: strings.Contains(path, ":stream")}
	for _, t := range request.Tools {
		for _, function := range t.FunctionDeclarations {
			talk.tools = append(talk.tools, function.Name)
		}
	}
	for _, message := range request.Contents {
		for _, part := range message.Parts {
			switch result := part.FunctionResponse; {
			case result != nil:
				talk.said = append(talk.said, utterance{tool, result.Response.Output + result.Response.Error})
			case part.Text != "" && message.Role == "model":
				talk.said = append(talk.said, utterance{model, part.Text})
			case part.Text != "":
				talk.said = append(talk.said, utterance{person, part.Text})
			}
		}
	}
	return talk, err
}

func (gemini) chunk(bill Bill, part object, last bool) object {
	candidate := object{"content": object{"role": "model", "parts": []object{part}}}
	if last {
		candidate["finishReason"] = "STOP"
	}
	usage := object{
		"promptTokenCount": bill.prompt(), "cachedContentTokenCount": bill.CacheRead, "totalTokenCount": bill.prompt() + bill.Output,
		"candidatesTokenCount": bill.Output - reasoningTokens, "thoughtsTokenCount": reasoningTokens,
	}
	return object{"candidates": []object{candidate}, "usageMetadata": usage}
}

// whole answers every question that Gemini CLI asks on the side: which model, and who speaks next.
func (g gemini) whole(_ string, bill Bill) object {
	verdict := object{"reasoning": "-", "next_speaker": "user", "model_choice": "flash", "complexity_reasoning": "-", "complexity_score": 1}
	return g.chunk(bill, object{"text": encode(verdict)}, true)
}

func (g gemini) text(out events, pieces iter.Seq[string]) {
	for piece := range pieces {
		out.send("", g.chunk(out.bill, object{"text": piece}, false))
	}
	out.send("", g.chunk(out.bill, object{"text": ""}, true))
}

func (g gemini) call(out events, name string, args object) {
	out.send("", g.chunk(out.bill, object{"functionCall": object{"name": name, "args": args}, "thoughtSignature": "c3R1Yg=="}, true))
}

// limit is the daily quota, of which Gemini CLI shows no reset.
func (gemini) limit(http.Header, time.Time) object {
	return object{"code": http.StatusTooManyRequests, "status": "RESOURCE_EXHAUSTED", "message": limitMessage, "details": []object{
		{"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": []object{{"quotaId": "RequestsPerDay"}}},
	}}
}

func (gemini) allow(http.Header, fleet.Allowance, fleet.Allowance) {}
