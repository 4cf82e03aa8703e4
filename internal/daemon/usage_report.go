package daemon

import (
	"cmp"
	"time"

	"director/internal/api"
)

func (d *daemon) usageReport(_ call, req api.UsageRequest) (api.UsageReport, error) {
	req.By = cmp.Or(req.By, api.BySession)
	if err := req.By.Check(); err != nil {
		return api.UsageReport{}, err
	}
	return api.UsageReportOf(d.ledger.Now().Fleet, req, time.Now()), nil
}
