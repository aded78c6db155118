package typed

// Pile is the values that one field has in some objects. So objects with different keys can be read side by side too.
type Pile struct {
	Places  []int
	objects []int32 // which of them has each value
}

// Runs yields the places of the values in objects that follow each other, and which is the first of those.
func (p *Pile) Runs(yield func(first int, places []int) bool) {
	for start, end := 0, 0; start < len(p.Places); start = end {
		first := int(p.objects[start])
		for end < len(p.Places) && int(p.objects[end]) == first+end-start {
			end++
		}
		if !yield(first, p.Places[start:end]) {
			return
		}
	}
}

// AreMixed reports whether the places begin with several objects, which do not all have the same keys.
func (c Chunk) AreMixed(places []int) bool {
	const several = 8
	if len(places) < several {
		return false
	}
	first := [several]int(places)
	for _, place := range first {
		if tag := Tag(c[place]); tag != ObjectTag && tag != UsualTag {
			return false
		}
	}
	_, _, alike := c.Enter(first[:])
	return len(alike) < several
}

// Pile returns the values that the latest [Fields.Sort] has found for a field.
func (f *Fields) Pile(number int) *Pile { return &f.piles[number] }

// Sort piles up the values of the objects at the first places, as long as their keys are known, and returns how many.
func (f *Fields) Sort(chunk Chunk, places []int, usual Keys) int {
	for _, number := range f.piled {
		pile := &f.piles[number]
		pile.Places, pile.objects = pile.Places[:0], pile.objects[:0]
	}
	f.piled = f.piled[:0]
	f.piles = append(f.piles, make([]Pile, len(f.names)-len(f.piles))...)
	for i, place := range places {
		cursor, keys := chunk.At(place), usual
		tag := cursor.Tag()
		if tag == ObjectTag {
			keys = cursor.Keys()
		} else if tag != UsualTag {
			return i
		}
		numbers, areKnown := f.Numbers(keys)
		if !areKnown {
			return i
		}
		places[i] = f.pileUp(cursor, numbers, int32(i))
	}
	return len(places)
}

// pileUp takes the values of an object, and returns where they end.
func (f *Fields) pileUp(cursor Cursor, numbers []int, object int32) int {
	for _, number := range numbers {
		pile := &f.piles[number]
		if len(pile.Places) == 0 {
			f.piled = append(f.piled, number)
		}
		pile.Places = append(pile.Places, cursor.at)
		pile.objects = append(pile.objects, object)
		switch tag := cursor.Tag(); tag { // the usual values take no call
		case ScaledTag:
			cursor.Word()
		case StringTag:
			cursor.Text()
		default:
			cursor.skip(tag)
		}
	}
	return cursor.at
}
