// Package dialect loads mapping files. It tells the dialects apart by content,
// and each of the folders below it translates one into the one model.
package dialect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/evmap/evmap/pkg/dialect/internal/mapper"
	"github.com/evmap/evmap/pkg/dialect/internal/siddhi"
	"github.com/evmap/evmap/pkg/dialect/internal/wso2"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/mapping"
)

// Options are what some dialects need to know besides the file.
type Options struct {
	// Stream is a file or folder of WSO2 stream definitions.
	Stream string
	// Registry is the folder of WSO2 registry templates. The default is the mapping's.
	Registry string
	// Pipeline picks the Siddhi stream or the mapper pipeline, where there are several.
	Pipeline string
	// Env looks up the variables that a Siddhi app names. The default is the process's environment.
	Env func(name string) (string, bool)
}

// Load reads a mapping file of any dialect.
//
// If the error is [mapping.Diagnostics], there may be a mapping too. It lacks
// the faulty parts, and is only good for finding the faults in the others.
func Load(name string, options Options) (*mapping.Mapping, error) {
	text, err := fileio.ReadText(name)
	if err != nil {
		return nil, err
	}
	return Parse(&mapping.Source{Name: name, Text: text}, filepath.Dir(name), options)
}

// LoadStream returns the default builder of the WSO2 stream that options.Stream defines.
func LoadStream(options Options) (*mapping.Mapping, error) {
	return wso2.DefaultBuilder(options.wso2(""))
}

// Parse is Load for text in memory. The files that it names are looked for from dir.
func Parse(source *mapping.Source, dir string, options Options) (*mapping.Mapping, error) {
	text := strings.TrimSpace(source.Text)
	isApp := siddhi.Detect(text)
	if start := strings.IndexAny(text, "{["); start > 0 && text[0] == '/' {
		text = text[start:] // JSON after a comment
	}
	switch {
	case isApp:
		return siddhi.Parse(source, options.Pipeline, options.env())
	case text == "":
		warning := mapping.Errorf(source.At(0), "the mapping is empty, so events pass through unchanged")
		return &mapping.Mapping{Warnings: mapping.Diagnostics{warning}}, nil
	case strings.HasPrefix(text, "<"):
		return wso2.Parse(source, options.wso2(dir))
	case hasAnyKey(text, "map", "template", "steps"):
	case hasAnyKey(text, "metaData", "correlationData", "payloadData"):
		return wso2.Parse(source, options.wso2(dir))
	case strings.HasPrefix(text, "["),
		hasAnyKey(text, "type", "outputEvent", "processors", "pipelines", "integrations"):
		return mapper.Parse(source, options.Pipeline)
	}
	return native.Parse(source, dir)
}

// hasAnyKey reports whether text begins as a JSON object with one of the keys.
// It may be broken further on, which its own dialect explains best.
func hasAnyKey(text string, keys ...string) bool {
	has := func(key string) bool { return gjson.Get(text, key).Exists() }
	return strings.HasPrefix(text, "{") && slices.ContainsFunc(keys, has)
}

func (o Options) wso2(dir string) wso2.Options {
	return wso2.Options{Dir: dir, Stream: o.Stream, Registry: o.Registry, Pick: o.Pipeline}
}

func (o Options) env() func(name string) (string, bool) {
	if o.Env == nil {
		return os.LookupEnv
	}
	return o.Env
}
