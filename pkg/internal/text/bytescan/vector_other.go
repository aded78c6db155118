//go:build !(amd64 || arm64) || purego

package bytescan

func mark(b Bitmap, text string, set *Set) { markWords(b, text, set) }

func index(stops, nonDigits, nonSpaces Bitmap, text string) {
	indexWords(stops, nonDigits, nonSpaces, text)
}
