package config

// Usage says how a subscription's allowance is shared out.
type Usage struct {
	ReservePercent uint8 `toml:"reserve_percent" doc:"Pause an account's Workers once this share of its 5-hour or weekly allowance is used, or 0 for never."`
}
