package modelstub

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"
)

func post(t *testing.T, url, body string) (int, io.Reader) {
	t.Helper()
	response, err := http.Post(url, "application/json", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { response.Body.Close() })
	return response.StatusCode, response.Body
}

func TestScriptFollowsTheConversation(t *testing.T) {
	for _, api := range []struct{ path, start, result, answer, tool string }{
		{
			"/v1/messages", `{"stream":true,"tools":[{"name":"Bash"}],"messages":[{"role":"user","content":"go BUILD"}`,
			`,{"role":"user","content":[{"type":"tool_result","content":"made"}]}`,
			`,{"role":"assistant","content":"built"},{"role":"user","content":"thanks"}`, `"name":"Bash"`,
		},
		{
			"/v1/responses", `{"tools":[{"name":"functions","tools":[{"name":"exec_command"}]}],"input":[{"role":"user","content":[{"text":"go BUILD"}]}`,
			`,{"type":"function_call_output","output":"made"}`,
			`,{"role":"assistant","content":"built"},{"role":"user","content":"thanks"}`, `"namespace":"functions"`,
		},
		{
			"/v1beta/models/m:streamGenerateContent", `{"tools":[{"functionDeclarations":[{"name":"run_shell_command"}]}],"contents":[{"role":"user","parts":[{"text":"go BUILD"}]}`,
			`,{"role":"user","parts":[{"functionResponse":{"response":{"output":"made"}}}]}`,
			`,{"role":"model","parts":[{"text":"built"}]},{"role":"user","parts":[{"text":"thanks"}]}`, `"name":"run_shell_command"`,
		},
	} {
		stub := Start(t)
		cue := stub.On("BUILD", Shell("make"), Say("built"))
		for _, step := range [][2]string{{"", api.tool}, {api.result, "built"}, {api.result + api.answer, defaultAnswer}} {
			_, body := post(t, stub.URL+api.path, api.start+step[0]+"]}")
			if got, _ := io.ReadAll(body); !strings.Contains(string(got), step[1]) {
				t.Errorf("%s: no %s in %s", api.path, step[1], got)
			}
		}
		if got := stub.Requests(cue); len(got) != 2 || got[1].Prompt != "go BUILD" || got[1].Results[0] != "made" {
			t.Errorf("%s recorded %+v", api.path, got)
		}
	}
}

func TestStreamRunsUntilItsGateOpens(t *testing.T) {
	stub, gate := Start(t), NewGate()
	stub.On("SLOW", Stream(gate, "the end"))
	stub.On("BREAK", Fail(http.StatusTeapot))
	ask := func(prompt string) (int, io.Reader) {
		return post(t, stub.URL+"/v1/responses", `{"tools":[{"name":"x"}],"input":[{"role":"user","content":"`+prompt+`"}]}`)
	}
	if status, _ := ask("SLOW then BREAK"); status != http.StatusTeapot {
		t.Errorf("the last cue's failure came as %d", status)
	}
	_, body := ask("SLOW")
	opened := false
	for lines := bufio.NewScanner(body); lines.Scan(); {
		if strings.Contains(lines.Text(), "the end") {
			if !opened {
				t.Error("the stream ended by itself")
			}
			return
		}
		if strings.Contains(lines.Text(), "step 2") {
			opened = true
			gate.Open()
		}
	}
	t.Error("the stream never ended")
}
