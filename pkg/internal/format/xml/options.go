package xml

import "github.com/evmap/evmap/pkg/internal/format"

func readOptions() []format.Option {
	return []format.Option{
		format.InferOption(),
		{Name: "lists", Type: format.Names, Help: "Element names that are always lists, even where there is one."},
		{
			Name: "lenient", Type: format.Switch, Default: "false",
			Help: "Also take HTML's named entities and a bare &, as feeds have them.",
		},
	}
}

func writeOptions() []format.Option {
	return []format.Option{
		{
			Name: "root", Default: "root",
			Help: "The element around all events. A template, or a document that is passed on, has none " +
				"unless this is given or a file gets several.",
		},
		{
			Name: "item", Default: "event",
			Help: "The element around each event. One that is passed on keeps its own name unless this is given.",
		},
		{Name: "indent", Type: format.Count, Default: "0", Help: "Indent by this many spaces a level."},
		{Name: "wrap", Type: format.Switch, Default: "true", Help: "Write the root element."},
		{
			Name: "declaration", Type: format.Switch, Default: "false",
			Help: "Begin with an XML declaration. An encoding other than UTF-8 always has one.",
		},
		{Name: "omit-null", Type: format.Switch, Default: "false", Help: "Leave out fields that are null."},
	}
}
