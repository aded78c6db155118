package path

import (
	"math/bits"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Pattern locates events in a document by the names that lead to them. In JSON,
// a list found under any of the names stands for each of its items.
type Pattern []Step

// MaxSteps is the length of the longest Pattern.
const MaxSteps = 62

// Step is one name of a Pattern.
type Step struct {
	Name  string
	Match Match
	Space string // the namespace URI, for ByNamespace
	Deep  bool   // at any depth below the previous step
	// Values makes a JSON object under the name stand for each of its values, as a list does for its items.
	Values bool
}

// Match is how a Step's name is compared.
type Match uint8

const (
	// Bare is a name in evmap's own paths, which also matches after any XML prefix.
	Bare Match = iota
	// Exact matches the name as the document writes it.
	Exact
	// ByNamespace matches an XML element's local name and namespace.
	ByNamespace
	// Any matches every name.
	Any
)

// String returns the pattern in the syntax of paths.
func (p Pattern) String() string {
	var b strings.Builder
	for i, step := range p {
		switch {
		case step.Deep:
			b.WriteString("..")
		case i > 0:
			b.WriteByte('.')
		}
		if step.Match == Any {
			b.WriteByte('*')
		} else {
			b.WriteString(step.Name)
		}
	}
	return b.String()
}

// Matches reports whether an element has the step's name.
func (s *Step) Matches(element *value.Node) bool {
	switch s.Match {
	case Any:
		return true
	case Exact:
		return element.Name == s.Name
	}
	if !strings.HasSuffix(element.Name, s.Name) {
		return false
	}
	prefix, local := value.SplitName(element.Name)
	if s.Match == Bare {
		return element.Name == s.Name || local == s.Name
	}
	return local == s.Name && element.Namespace(prefix) == s.Space
}

// Progress says how far the elements from the document down to one element have
// matched a Pattern: bit n is set if n steps have.
type Progress uint64

// Start is the Progress at the document itself.
const Start Progress = 1

// Advance returns the progress at an element, given that at its parent. Zero
// means that nothing in the element can match.
func (p Pattern) Advance(parent Progress, element *value.Node) Progress {
	var next Progress
	for rest := uint64(parent); rest != 0; rest &= rest - 1 {
		n := bits.TrailingZeros64(rest)
		if n == len(p) {
			break
		}
		if p[n].Deep {
			next |= 1 << n
		}
		if p[n].Matches(element) {
			next |= 2 << n
		}
	}
	return next
}

// Complete reports whether the element with this progress is a match.
func (p Pattern) Complete(at Progress) bool { return at>>len(p)&1 != 0 }

// Holds reports whether a child of the element with this progress can be a match.
func (p Pattern) Holds(at Progress) bool { return p.Complete(at << 1) }

// Continues reports whether there can be matches inside the element with this progress.
func (p Pattern) Continues(at Progress) bool { return at&^(1<<len(p)) != 0 }
