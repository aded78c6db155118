package draft

import (
	"encoding/xml"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	evmapxml "github.com/evmap/evmap/pkg/internal/format/xml"
)

// finishElement makes an element what it would be in JSON: text, an object, or a list of either.
func (f *field) finishElement() {
	holders := f.items
	longest := f.longest
	f.items = nil
	f.longest = 0
	f.settleText()
	f.dropPrefixes()
	if holders.lists == 0 {
		return
	}
	item := *f
	*f = field{
		key:      f.key,
		name:     f.name,
		shadowed: f.shadowed,
		tally:    tally{lists: holders.count()},
		longest:  longest,
		items:    &item,
	}
	item.key = ""
	item.name = ""
}

// settleText turns elements that never have more than text into that text, and forgets text that is always blank.
func (f *field) settleText() {
	elements := f.count()
	switch text := f.byKey[value.TextKey]; {
	case f.values != nil:
	case text == nil && len(f.members) == 0:
		f.tally = tally{}
		f.countEmptyTexts(elements)
		f.example = value.NewString("")
	case text != nil && len(f.members) == 1:
		f.tally = text.tally
		f.countEmptyTexts(elements - text.count())
		f.example = text.example
		f.odd = text.odd
		f.varies = text.varies
		f.members = nil
	case text != nil && isBlank(text.example):
		f.members = slices.DeleteFunc(f.members, func(m *field) bool { return m == text })
	}
}

// dropPrefixes names each member without its prefix, unless another has that name too.
func (f *field) dropPrefixes() {
	uses := map[string]int{}
	for _, m := range f.members {
		uses[localName(m.key)]++
	}
	for _, m := range f.members {
		if local := localName(m.key); uses[local] == 1 {
			m.name = local
		} else {
			m.shadowed = local == m.key
		}
	}
}

func localName(key string) string {
	_, local := value.SplitName(key)
	if local != key && strings.HasPrefix(key, "@") {
		return "@" + local
	}
	return local
}

func isAttributeOrText(key string) bool { return strings.HasPrefix(key, "@") || key == value.TextKey }

func isDeclaration(key string) bool { return key == "@xmlns" || strings.HasPrefix(key, "@xmlns:") }

// isChild reports whether a member of an element is another element.
func (f *field) isChild() bool { return !isAttributeOrText(f.key) }

// documentPath returns the names that lead from an XML document to what the survey took for an event.
func (s *Survey) documentPath() []string {
	if !s.format.HasElements {
		return nil
	}
	names := firstElements(s.sample.Text(), 2)
	if len(names) < 2 {
		return names
	}
	isBatch := (names[0] == "root" || names[0] == "events") && names[1] == "event"
	if isBatch {
		return names
	}
	return names[:1]
}

// firstElements returns the local names of the first elements in text.
func firstElements(text string, most int) []string {
	var names []string
	decoder := evmapxml.NewTagDecoder(text)
	for len(names) < most {
		token, err := decoder.RawToken()
		if err != nil {
			break
		}
		if start, ok := token.(xml.StartElement); ok {
			names = append(names, start.Name.Local)
		}
	}
	return names
}
