package format

// LongestHead is how much of a file that is added to a writer is shown.
const LongestHead = 1 << 20

// Appending is how output is added to a file that has some already.
type Appending struct {
	// Obstacle, if set, names the end of such a file that events cannot follow, and the way round it.
	Obstacle string
	// Lead goes between the file's last line and the first new event.
	Lead string
	// HasEnd says that an output may follow another, but must not come between its events.
	HasEnd bool
	// ReadsHead asks for a writer whose Layout has the beginning of the file, as Existing.
	ReadsHead bool
}

// Obstacle is the error of a run that finds, before it has written anything, an
// end of the file that events cannot follow. Its text is as that of Appending.Obstacle.
type Obstacle string

func (o Obstacle) Error() string {
	return "the file is not empty, and --append cannot add to " + string(o)
}

// AppendsAsItIs is the Appending of a format whose events only follow one another.
func AppendsAsItIs(Layout, Options) Appending { return Appending{} }
