package format

import "io"

// Appending is how output is added to a file that has some already.
type Appending struct {
	// Obstacle, if set, names the end of such a file that events cannot follow, and the way round it.
	Obstacle string
	// Lead goes between the file's last line and the first new event.
	Lead string
	// Join, if set, returns a writer that passes on to w what the file needs of a
	// new output. head is the beginning of the file.
	Join func(w io.Writer, head []byte) io.Writer
}

// AppendsAsItIs is the Appending of a format whose events only follow one another.
func AppendsAsItIs(Layout, Options) Appending { return Appending{} }
