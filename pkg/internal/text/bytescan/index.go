package bytescan

// Index tells where each run of bytes ends that JSON can have, so that a parser looks only at the bytes between runs.
//
// It does not know what is inside a string. So a parser can begin anywhere, and a stray quote spoils nothing after it.
type Index struct {
	Stops     Bitmap // of strings: quotes, backslashes and control characters
	NonDigits Bitmap
	NonSpaces Bitmap // all but spaces, tabs and line ends
}

// Mark makes x the index of text.
func (x *Index) Mark(text string) {
	var padded [chunk]byte
	whole, last := inChunks(text, &padded)
	x.Stops = x.Stops.sizedFor(text)
	x.NonDigits = x.NonDigits.sizedFor(text)
	x.NonSpaces = x.NonSpaces.sizedFor(text)

	index(x.Stops, x.NonDigits, x.NonSpaces, whole)
	done := len(whole) / 8
	index(x.Stops[done:], x.NonDigits[done:], x.NonSpaces[done:], last)

	x.Stops.endAt(len(text))
	x.NonDigits.endAt(len(text))
	x.NonSpaces.endAt(len(text))
}

// indexWords is the portable way to fill the bitmaps of an index from whole chunks of text.
func indexWords(stops, nonDigits, nonSpaces Bitmap, text string) {
	for i := range len(text) / 8 {
		w := Word(text, 8*i)
		stops[i] = gather(Below(w, ' ') | Equal(w, '"') | Equal(w, '\\'))
		nonDigits[i] = ^gather(Below(w^(ones*'0'), 10))
		nonSpaces[i] = ^gather(Equal(w, ' ') | Equal(w, '\t') | Equal(w, '\n') | Equal(w, '\r'))
	}
}
