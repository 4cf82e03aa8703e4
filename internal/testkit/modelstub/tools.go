package modelstub

import (
	"fmt"
	"slices"
	"strings"
)

type callKind int

const (
	shell callKind = iota
	escalated
	background
	ask
	delegate
)

// call is a tool call, before it is put in one agent's terms.
type call struct {
	kind      callKind
	text      string
	questions []Question
}

// object is JSON whose shape belongs to someone else's API.
type object = map[string]any

// spell picks the tool among those that the agent offers, and gives it its arguments.
func (c call) spell(talk conversation) (name string, args object) {
	offered := func(names ...string) string {
		for _, tool := range talk.tools {
			if slices.Contains(names, tool[strings.LastIndex(tool, ".")+1:]) {
				return tool
			}
		}
		return names[0]
	}
	if c.kind == delegate {
		name = offered("Agent", "agent", "task", "spawn_agent", "invoke_agent")
		return name, c.delegation(name, talk.parameters[name])
	}
	if c.kind == ask {
		name = offered("request_user_input", "AskUserQuestion", "question", "ask_user", "ask_user_question")
		if slices.Contains(talk.parameters[name], "requestedSchema") {
			return name, c.form()
		}
		var questions []object
		for i, q := range c.questions {
			questions = append(questions, q.spell(name, fmt.Sprint("Choice", i+1)))
		}
		return name, object{"questions": questions}
	}
	name = offered("exec_command", "Bash", "bash", "run_shell_command")
	args = object{"command": c.text, "description": "Run a command"}
	switch {
	case strings.HasSuffix(name, "exec_command"):
		args = object{"cmd": c.text, "yield_time_ms": 30000}
		if c.kind == background {
			args["yield_time_ms"] = 250
		}
		if c.kind == escalated {
			args["sandbox_permissions"], args["justification"] = "require_escalated", "May I leave the sandbox?"
		}
	case c.kind == background && slices.Contains(talk.parameters[name], "detach"):
		args["mode"] = "async"
	case c.kind == background && name == "Bash":
		args["run_in_background"] = true
	case c.kind == background && name == "run_shell_command":
		args["is_background"] = true
	}
	return name, args
}

func (c call) delegation(tool string, parameters []string) object {
	args := object{"description": "Look into it", "prompt": c.text}
	switch {
	case strings.HasSuffix(tool, "spawn_agent"):
		return object{"message": c.text, "fork_context": true}
	case tool == "invoke_agent":
		return object{"agent_name": "generalist", "prompt": c.text}
	case slices.Contains(parameters, "agent_type"):
		args["agent_type"], args["name"] = "general-purpose", "helper"
	case tool == "task":
		args["subagent_type"] = "general"
	default:
		args["subagent_type"] = "general-purpose"
	}
	if slices.Contains(parameters, "run_in_background") {
		args["run_in_background"] = false
	}
	return args
}

// form has a field for each question.
func (c call) form() object {
	fields := object{}
	for i, q := range c.questions {
		field := object{"type": "string", "enum": q.Options}
		if q.Several {
			field = object{"type": "array", "items": field}
		}
		field["title"] = fmt.Sprint("Choice", i+1)
		fields[fmt.Sprint("choice", i+1)] = field
	}
	return object{"message": c.questions[0].Text, "requestedSchema": object{"properties": fields}}
}

func (q Question) spell(tool, header string) object {
	var options []object
	for _, label := range q.Options {
		options = append(options, object{"label": label, "description": "Go with " + label})
	}
	question := object{"question": q.Text, "header": header, "options": options}
	switch tool {
	case "AskUserQuestion", "ask_user_question":
		question["multiSelect"] = q.Several
	case "ask_user":
		question["type"], question["multiSelect"] = "choice", q.Several
	case "question":
		question["multiple"] = q.Several
	default:
		question["id"] = header
	}
	return question
}
