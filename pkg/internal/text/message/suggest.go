package message

import "strings"

// Nearest returns the candidate closest to name, if one is close enough to be a
// likely slip: about one edit in three letters, with case ignored.
func Nearest(name string, candidates []string) (string, bool) {
	const longestName = 100
	if len(name) > longestName {
		return "", false
	}
	typed := []rune(strings.ToLower(name))
	best := ""
	bestDistance := max(1, len(typed)/3) + 1
	for _, candidate := range candidates {
		if candidate == name || len(candidate) > longestName {
			continue
		}
		d := distance(typed, []rune(strings.ToLower(candidate)))
		keepsALetter := d < max(len(typed), 1)
		if d < bestDistance && keepsALetter {
			best, bestDistance = candidate, d
		}
	}
	return best, best != ""
}

// Hint returns `; did you mean "x"?` to end a message with, or "" if no
// candidate is near.
func Hint(name string, candidates []string) string {
	if nearest, ok := Nearest(name, candidates); ok {
		return "; did you mean " + Quote(nearest) + "?"
	}
	return ""
}

// distance counts the insertions, deletions, substitutions and swaps of
// neighbours that turn a into b.
func distance(a, b []rune) int {
	row := make([]int, len(b)+1) // row[j] is the distance from a[:i] to b[:j]
	previous := make([]int, len(row))
	older := make([]int, len(row))
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, previous, row = previous, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			substitution := previous[j-1]
			if a[i-1] != b[j-1] {
				substitution++
			}
			row[j] = min(previous[j]+1, row[j-1]+1, substitution)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}

// HintOrList is [Hint], or else `; there is "a", "b"` with the first few candidates.
func HintOrList(name string, candidates []string) string {
	if hint := Hint(name, candidates); hint != "" || len(candidates) == 0 {
		return hint
	}
	return "; there is " + List(candidates)
}
