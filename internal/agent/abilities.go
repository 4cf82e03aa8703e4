package agent

import (
	"fmt"
	"maps"

	"director/internal/api"
)

// Lacking says why, for each thing that Director cannot do with the agent.
func (p *Profile) Lacking() map[api.Ability]string {
	lacks := map[api.Ability]string{}
	_, copies := adapters[p.Adapter].(copier)
	for ability, rule := range map[api.Ability]struct {
		has  bool
		need string
	}{
		api.CanResume:     {p.Launch.Resume != nil, "launch.resume"},
		api.CanFork:       {p.Launch.Fork != nil || copies, "launch.fork"},
		api.CanPickModel:  {p.Launch.Model != nil, "launch.model"},
		api.CanTranscribe: {p.Adapter != "", "adapter"},
	} {
		if !p.IsAgent() {
			lacks[ability] = "it is no agent"
		} else if !rule.has {
			lacks[ability] = "its profile has no " + rule.need
		}
	}
	maps.Copy(lacks, p.Lacks)
	return lacks
}

var refusals = map[api.Ability]string{
	api.CanResume:     "%s cannot continue a conversation: %s",
	api.CanFork:       "%s cannot be forked: %s",
	api.CanPickModel:  "%s cannot be given a model: %s",
	api.CanTranscribe: "%s keeps no conversation that Director can read: %s",
}

// Require refuses what the agent lacks.
func (p *Profile) Require(ability api.Ability) error {
	if why, lacks := p.Lacking()[ability]; lacks {
		return &api.Error{Message: fmt.Sprintf(refusals[ability], p.Title, why), NoLog: ability == api.CanTranscribe}
	}
	return nil
}

// shortPrompt is the most bytes that are typed into an agent which may split a paste. The rest would act as keys.
const shortPrompt = 16 << 10

// CheckTyped refuses a prompt that is too long to type into the agent.
func (p *Profile) CheckTyped(prompt string) error {
	if why, lacks := p.Lacks[api.CanTakeLongPrompts]; lacks && len(prompt) > shortPrompt {
		return fmt.Errorf("%s takes prompts of up to 16 KiB, as %s: put the text in a file, and name that", p.Title, why)
	}
	return nil
}
