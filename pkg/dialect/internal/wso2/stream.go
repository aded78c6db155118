package wso2

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/json"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

const defaultVersion = "1.0.0"

// streamID names a stream. A mapping may leave it empty.
type streamID struct{ name, version string }

func newStreamID(name, version string) streamID {
	return streamID{strings.TrimSpace(name), cmp.Or(strings.TrimSpace(version), defaultVersion)}
}

func (id streamID) String() string { return id.name + ":" + id.version }

// stream is a stream definition. Its attributes are in the order of their sections.
type stream struct {
	streamID
	attributes []attribute
}

// find returns the place of an attribute, or -1. A nil stream has none.
func (s *stream) find(a attribute) int {
	if s == nil {
		return -1
	}
	return slices.IndexFunc(s.attributes, func(b attribute) bool { return b.flatName() == a.flatName() })
}

func (s *stream) add(in section, name, typeName string, pos mapping.Pos, faults *mapping.Diagnostics) {
	a := attribute{section: in, name: name, pos: pos}
	var known bool
	switch a.kind, known = translate.ParseType(typeName); {
	case name == "":
		faults.Addf(pos, "an attribute in %s of the stream %s has no name", in.key(), s)
	case !known:
		faults.Addf(pos, "the type of %s is %s; it must be %s", message.Quote(name), message.Quote(typeName), translate.TypeNames)
	case s.find(a) >= 0:
		faults.Addf(pos, "the stream %s has %s twice", s, message.Quote(a.flatName()))
	default:
		s.attributes = append(s.attributes, a)
	}
}

// parseStreams reads a file of definitions in any of the three forms.
func parseStreams(source *mapping.Source) ([]*stream, error) {
	var faults mapping.Diagnostics
	var streams []*stream
	if isXML(source) {
		streams = xmlStreams(source, &faults)
	} else {
		streams = jsonStreams(source.Text, source.At(0), &faults)
	}
	return streams, faults.Err()
}

func isXML(source *mapping.Source) bool {
	return strings.HasPrefix(strings.TrimSpace(source.Text), "<")
}

// jsonStreams reads one definition, or a list of them.
func jsonStreams(text string, pos mapping.Pos, faults *mapping.Diagnostics) []*stream {
	parsed, err := new(json.Parser).Parse(text)
	if err != nil {
		var repaired string
		if repaired, err = json.Repair(text); err == nil {
			parsed, err = new(json.Parser).Parse(repaired)
		}
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		faults.Addf(pos.Within(text, syntax.Offset), "%s", syntax.Message)
		return nil
	}
	var a value.Arena
	definitions := []value.Member{{Value: parsed}}
	if parsed.Kind() == value.List {
		definitions = a.Members(parsed)
	}
	field := func(object value.Member, key string) string { return a.Text(a.Get(object.Value, key)) }
	var streams []*stream
	for _, definition := range definitions {
		name, version, _ := strings.Cut(field(definition, "streamId"), ":")
		s := &stream{streamID: newStreamID(cmp.Or(field(definition, "name"), name), cmp.Or(field(definition, "version"), version))}
		if s.name == "" {
			faults.Addf(pos, "this is no stream definition: it has no name")
			continue
		}
		for _, in := range sections() {
			for _, item := range a.Members(a.Get(definition.Value, in.key())) {
				s.add(in, field(item, "name"), field(item, "type"), translate.Locate(pos.Source, item.Value.Raw(), pos), faults)
			}
		}
		streams = append(streams, s)
	}
	return streams
}

func readStreams(name string) ([]*stream, error) {
	text, err := fileio.ReadText(name)
	if err != nil {
		return nil, err
	}
	return parseStreams(&mapping.Source{Name: name, Text: text})
}

// givenStreams returns the definitions in a file or folder that the user has named.
func givenStreams(name string) ([]*stream, error) {
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		return readStreams(name)
	}
	return streamsIn(name, streamID{}, true)
}

// streamsIn returns the definitions in a folder. Unless the folder is one of
// definitions, it only opens the files whose names suggest the wanted stream.
func streamsIn(dir string, wanted streamID, dedicated bool) ([]*stream, error) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed has none
	var streams []*stream
	var faults mapping.Diagnostics
	for _, entry := range entries {
		name := entry.Name()
		standard := name == wanted.name+"_"+wanted.version+".json" || name == "stream-definitions.xml" || name == "stream-manager-config.xml"
		likely := dedicated || name == wanted.name+".json" || strings.Contains(strings.ToLower(name), "stream")
		if extension := filepath.Ext(name); !standard && (!likely || extension != ".json" && extension != ".xml" || !isSmall(entry)) {
			continue
		}
		// Any other file may well be no definition, so its faults are not ours.
		found, err := readStreams(filepath.Join(dir, name))
		if standard || dedicated && found != nil {
			faults.Add(mapping.Pos{}, err)
		} else if err != nil {
			continue
		}
		streams = append(streams, slices.DeleteFunc(found, func(s *stream) bool { return !standard && s.attributes == nil })...)
	}
	return streams, faults.Err()
}

// isSmall tells a file that may be a definition from a file of events.
func isSmall(entry os.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && info.Size() < 1<<20 && info.Mode().Type()&^os.ModeSymlink == 0
}

// stream returns the definition of a stream, or nil if there is none.
func (l *loader) stream(id streamID, pos mapping.Pos) *stream {
	pick := func(streams []*stream) *stream {
		if at := slices.IndexFunc(streams, func(s *stream) bool { return s.streamID == id }); at >= 0 {
			return streams[at]
		}
		return nil
	}
	if id.name == "" {
		if l.Stream == "" {
			return nil
		}
		only, err := onlyStream(l.given, l.Pick)
		l.faults.Add(pos, err)
		return only
	}
	if s := pick(l.given); s != nil {
		return s
	}
	parent := filepath.Join(l.Dir, "..")
	for i, dir := range []string{l.Dir, parent, filepath.Join(parent, "eventstreams")} {
		streams, err := streamsIn(dir, id, i == 2)
		if l.faults.Add(pos, err); pick(streams) != nil {
			return pick(streams)
		}
	}
	if l.Stream != "" {
		l.m.Warnings.Addf(pos, "%s does not define the stream %s", l.Stream, id)
	}
	return nil
}

// onlyStream returns the one stream that a name or name:version stands for, however
// often it is defined. Without a name, there must be no other.
func onlyStream(streams []*stream, name string) (*stream, error) {
	var found *stream
	var ids []string
	for _, s := range streams {
		if (name == "" || name == s.name || name == s.String()) && !slices.Contains(ids, s.String()) {
			found, ids = s, append(ids, s.String())
		}
	}
	switch {
	case len(ids) > 1:
		return nil, errors.New("there are several streams; name one with --pipeline: " + strings.Join(ids, ", "))
	case found != nil:
		return found, nil
	case name != "":
		return nil, errors.New("there is no definition of the stream " + message.Quote(name))
	}
	return nil, errors.New("there is no stream definition")
}
