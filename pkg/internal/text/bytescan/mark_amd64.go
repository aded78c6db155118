//go:build !purego

package bytescan

import "golang.org/x/sys/cpu"

func mark(b []uint64, text string, set *Set) {
	if cpu.X86.HasAVX2 {
		markAVX2(b, text, set)
	} else {
		markWords(b, text, set)
	}
}

//go:noescape
func markAVX2(b []uint64, text string, set *Set)
