package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
)

// interruption is the cause of a context that a signal has ended.
type interruption syscall.Signal

func (interruption) Error() string { return "interrupted" }

// catchSignals returns a context that the first signal to end the process ends
// instead, so that there is time to tidy up. A second one is not caught.
func catchSignals(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	caught := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(caught, s)
		}
	}
	go func() {
		defer signal.Stop(caught)
		select {
		case s := <-caught:
			number, _ := s.(syscall.Signal)
			cancel(interruption(number))
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}

// interruptedStatus returns the exit status that a shell gives a process which died of the signal that ended ctx.
func interruptedStatus(ctx context.Context) exitStatus {
	number, ok := errors.AsType[interruption](context.Cause(ctx))
	if !ok {
		number = interruption(syscall.SIGINT)
	}
	return exitStatus(128 + number)
}

// surviveClosedPipes makes a write to a closed standard error fail, where it would end the process and leave its files.
func surviveClosedPipes() (release func()) {
	unread := make(chan os.Signal, 1)
	signal.Notify(unread, syscall.SIGPIPE)
	return func() { signal.Stop(unread) }
}
