//go:build !amd64 || purego

package bytescan

func mark(b []uint64, text string, set *Set) { markWords(b, text, set) }
