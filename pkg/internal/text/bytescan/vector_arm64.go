//go:build !purego

package bytescan

// Every arm64 has NEON, so there is nothing to choose.

//go:noescape
func mark(b Bitmap, text string, set *Set)

//go:noescape
func index(stops, nonDigits, nonSpaces Bitmap, text string)
