//go:build !linux

package table

func newMemory(size int) []byte { return make([]byte, size) }
