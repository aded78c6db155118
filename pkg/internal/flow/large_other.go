//go:build !linux

package flow

// NewLarge returns an empty buffer of several MiB that is going to be filled. On Linux it asks for huge pages.
func NewLarge(capacity int) []byte { return make([]byte, 0, capacity) }
