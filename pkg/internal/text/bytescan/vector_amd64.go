//go:build !purego

package bytescan

import "golang.org/x/sys/cpu"

func mark(b Bitmap, text string, set *Set) {
	if cpu.X86.HasAVX2 {
		markAVX2(b, text, set)
	} else {
		markWords(b, text, set)
	}
}

func index(stops, nonDigits, nonSpaces Bitmap, text string) {
	if cpu.X86.HasAVX2 {
		indexAVX2(stops, nonDigits, nonSpaces, text)
	} else {
		indexWords(stops, nonDigits, nonSpaces, text)
	}
}

//go:noescape
func markAVX2(b Bitmap, text string, set *Set)

//go:noescape
func indexAVX2(stops, nonDigits, nonSpaces Bitmap, text string)
