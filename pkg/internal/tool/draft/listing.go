package draft

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// Field is one path of a sample.
type Field struct {
	Path string
	// Types are those of its values, the most frequent first and null last.
	Types []string
	// Fits is the type that all its text can be given without a change, if there is one.
	Fits string
	// Count is how often it occurs, in the Of events or list items that could have it.
	Count, Of int
	// Example is a scalar, or Missing.
	Example value.Value
}

// Fields returns every path, each ahead of those below it.
func (s *Survey) Fields() []Field {
	all := s.appendFields(nil, s.root, "", s.root.count())
	for _, name := range s.header {
		all = append(all, Field{Path: syntax.Key(name), Types: []string{"string"}})
	}
	return all
}

// appendFields appends a field, which there were chances to have, and those below it.
func (s *Survey) appendFields(all []Field, f *field, path string, chances int) []Field {
	if path != "" || f.count() > f.objects { // that events are objects goes without saying
		all = append(all, s.describe(f, path, chances))
	}
	for _, m := range f.members {
		all = s.appendFields(all, m, m.below(path), chances)
	}
	if f.values != nil {
		all = s.appendFields(all, f.values, orEvent(path)+".*", f.values.count())
	}
	if f.items != nil {
		all = s.appendFields(all, f.items, orEvent(path)+"[*]", f.items.count())
	}
	return all
}

func (s *Survey) describe(f *field, path string, chances int) Field {
	described := Field{Path: orEvent(path), Types: f.typeNames(), Count: f.count(), Of: chances, Example: f.example}
	if f.nulls > 0 {
		described.Types = append(described.Types, "null")
	}
	if fits := f.textType(); s.format.OnlyText && fits != value.AnyType {
		described.Fits = fits.String()
	}
	return described
}
