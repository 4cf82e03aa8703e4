package worktree

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"syscall"
)

// LandCommand is the command of Director's own that calls ServeLanding.
const LandCommand = "_land"

// landingRequest goes to the process that lands.
type landingRequest struct {
	Git     Git
	Landing Landing
}

// LandApart is Land in a process of its own, which finishes even if this one is killed.
func (g Git) LandApart(ctx context.Context, director string, l Landing) error {
	request, err := json.Marshal(landingRequest{g, l})
	if err != nil {
		return err
	}
	cmd := program(ctx, director, LandCommand)
	cmd.Stdin, cmd.SysProcAttr, cmd.WaitDelay = bytes.NewReader(request), &syscall.SysProcAttr{Setsid: true}, 0
	refusal, err := output("the landing", cmd)
	if err == nil && refusal != "" {
		return errors.New(refusal)
	} else if err == nil {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	if err = errors.Join(err, g.Settle(ctx, l.Worktree.GitDir)); g.Landed(ctx, l) {
		return nil
	}
	return err
}

// ServeLanding does the work of LandApart. It writes only at the end, as its reader may be gone.
func ServeLanding(ctx context.Context, input io.Reader, refusal io.Writer) error {
	var request landingRequest
	if err := json.NewDecoder(input).Decode(&request); err != nil {
		return err
	} else if request.Landing.Worktree == nil {
		return errors.New("this command is for Director's own use")
	}
	if err := request.Git.Land(ctx, request.Landing); err != nil {
		_, err = io.WriteString(refusal, strings.ReplaceAll(err.Error(), "\n", "; "))
		return err
	}
	return nil
}
