package flow

import "sync"

// Turnstile lets goroutines through one at a time, in the order of their
// tickets, which count from 0. Every ticket has to pass, or those behind it wait for ever.
type Turnstile struct {
	mu    sync.Mutex
	moved sync.Cond
	turn  int
}

// NewTurnstile returns a turnstile at which it is the turn of ticket 0.
func NewTurnstile() *Turnstile {
	t := new(Turnstile)
	t.moved.L = &t.mu
	return t
}

// Wait returns once all earlier tickets have passed. It may be called again before Pass.
func (t *Turnstile) Wait(ticket int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.turn < ticket {
		t.moved.Wait()
	}
}

// Pass ends the turn of the ticket whose turn it is.
func (t *Turnstile) Pass() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.turn++
	t.moved.Broadcast()
}
