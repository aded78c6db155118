package wso2

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

func readStreams(name string) ([]*stream, error) {
	text, err := fileio.ReadText(name)
	if err != nil {
		return nil, err
	}
	streams, err := parseStreams(&mapping.Source{Name: name, Text: text})
	for _, s := range streams {
		s.file = name
	}
	return streams, err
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
		standard := wanted.isStandardFile(entry.Name())
		likely := dedicated || wanted.isLikelyFile(entry.Name())
		if opens := standard || likely && mayDefine(entry); !opens {
			continue
		}
		found, err := readStreams(filepath.Join(dir, entry.Name()))
		// Any other file may well be no definition, so its faults are not ours.
		if isDefinition := standard || dedicated && found != nil; err != nil && !isDefinition {
			continue
		}
		faults.Add(mapping.Pos{}, err)
		if !standard {
			found = slices.DeleteFunc(found, func(s *stream) bool { return s.attributes == nil })
		}
		streams = append(streams, found...)
	}
	return streams, faults.Err()
}

// isStandardFile reports whether WSO2 itself would keep the stream's definition under the name.
func (id streamID) isStandardFile(name string) bool {
	own := id.name + "_" + id.version + ".json"
	return name == own || name == "stream-definitions.xml" || name == "stream-manager-config.xml"
}

func (id streamID) isLikelyFile(name string) bool {
	return name == id.name+".json" || strings.Contains(strings.ToLower(name), "stream")
}

// mayDefine tells a file that may be a definition from a file of events.
func mayDefine(entry os.DirEntry) bool {
	if extension := filepath.Ext(entry.Name()); extension != ".json" && extension != ".xml" {
		return false
	}
	info, err := entry.Info()
	return err == nil && info.Size() < 1<<20 && info.Mode().Type()&^os.ModeSymlink == 0
}

// stream returns the definition of a stream, or nil if there is none.
func (l *loader) stream(id streamID, pos mapping.Pos) *stream {
	s := l.findStream(id, pos)
	if s != nil {
		l.m.Files = append(l.m.Files, s.file)
	}
	return s
}

func (l *loader) findStream(id streamID, pos mapping.Pos) *stream {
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
	dedicated := filepath.Join(parent, "eventstreams")
	for _, dir := range []string{l.Dir, parent, dedicated} {
		streams, err := streamsIn(dir, id, dir == dedicated)
		l.faults.Add(pos, err)
		if s := pick(streams); s != nil {
			return s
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
		isMeant := name == "" || name == s.name || name == s.String()
		if isMeant && !slices.Contains(ids, s.String()) {
			found = s
			ids = append(ids, s.String())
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
