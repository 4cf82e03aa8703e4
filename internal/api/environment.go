package api

// WithEnv is a request that carries its caller's environment.
type WithEnv interface{ CallersEnv() *[]string }

// CallersEnv implements WithEnv.
func (r *SpawnRequest) CallersEnv() *[]string { return &r.Env }

// CallersEnv implements WithEnv.
func (r *RestartRequest) CallersEnv() *[]string { return &r.Env }

// CallersEnv implements WithEnv.
func (r *LandRequest) CallersEnv() *[]string { return &r.Env }

// CallersEnv implements WithEnv.
func (r *Environment) CallersEnv() *[]string { return &r.Env }
