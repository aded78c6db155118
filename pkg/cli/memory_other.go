//go:build !linux

package cli

// limitHeap does nothing here. On Linux it keeps the process inside a limit on its address space.
func limitHeap() {}
