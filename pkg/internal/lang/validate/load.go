package validate

import (
	"errors"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/value"
	jsonformat "github.com/evmap/evmap/pkg/internal/format/json"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// loader compiles a schema and the files that it refers to.
type loader struct {
	dir     string
	checker Checker // for the schema's own values; its arena is never reset
	faults  mapping.Diagnostics

	files      []string
	folders    []folder
	resources  map[string]*resource // by address
	nodes      map[mapping.Pos]*node
	references []*reference
}

// folder says that the addresses which begin with prefix are the files of a folder, below the loader's.
type folder struct{ prefix, name string }

// resource is a schema that has an address: a file, or a part with an $id.
type resource struct {
	source  *mapping.Source
	root    value.Value
	address *url.URL
	draft7  bool

	anchors        map[string]*node
	dynamicAnchors map[string]*node
}

// Load reads a schema. Its references lead only to files in or below its folder.
// An error in the text of one of them is [mapping.Diagnostics].
func Load(name string) (*Schema, error) {
	text, err := fileio.ReadText(name)
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	l := &loader{dir: filepath.Dir(name), resources: map[string]*resource{}, nodes: map[mapping.Pos]*node{}}
	address := &url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(absolute))}
	root := l.document(filepath.Base(name), text, address, false)
	for resolved := 0; resolved < len(l.references); { // a file adds more
		l.resolve(l.references[resolved])
		resolved++
	}
	if len(l.faults) == 0 {
		l.checkLoops()
	}
	if err := l.faults.Err(); err != nil {
		return nil, err
	}
	return &Schema{Files: l.files, root: root}, nil
}

// document compiles the text of a file, whose name is below the loader's folder.
func (l *loader) document(name, text string, address *url.URL, draft7 bool) *node {
	source := &mapping.Source{Name: filepath.Join(l.dir, name), Text: text}
	l.files = append(l.files, source.Name)
	root, err := new(jsonformat.Parser).Parse(text)
	if broken, ok := errors.AsType[*jsonformat.SyntaxError](err); ok {
		l.faults.Addf(source.At(broken.Offset), "%s", broken.Message)
		return nil
	}
	file := l.newResource(resource{source: source, draft7: draft7}, root, address)
	file.draft7 = l.isDraft7(file)
	n := l.node(file, root, "$ref")
	for _, r := range []*resource{file, n.resource} {
		if r.address.Opaque == "" {
			l.folders = append(l.folders, folder{r.address.JoinPath("../").String(), path.Dir(name)})
		}
	}
	return n
}

func (l *loader) newResource(r resource, root value.Value, address *url.URL) *resource {
	r.root = root
	r.address = address
	r.anchors = map[string]*node{}
	r.dynamicAnchors = map[string]*node{}
	l.resources[address.String()] = &r
	return &r
}

// isDraft7 reads the $schema of a file.
func (l *loader) isDraft7(file *resource) bool {
	declared := l.checker.arena.Get(file.root, "$schema")
	address := l.checker.arena.Text(declared)
	_, draft, _ := strings.Cut(strings.TrimSuffix(address, "#"), "://json-schema.org/")
	switch {
	case declared.IsNull():
		return file.draft7
	case draft != "draft-07/schema" && draft != "draft/2020-12/schema":
		l.faults.Addf(file.pos(declared), "the schema has to be of draft 2020-12 or draft-07")
	}
	return draft == "draft-07/schema"
}

// pos returns the place of a value of the resource's file.
func (r *resource) pos(v value.Value) mapping.Pos {
	offset, inside := value.Offset(r.source.Text, v.Raw())
	if !inside {
		offset = 0
	}
	return r.source.At(offset)
}

// reference is a $ref or $dynamicRef.
type reference struct {
	*keyword
	target *node
	anchor string // the dynamic anchor by which an outer resource takes the target's place
}

func (l *loader) resolve(ref *reference) {
	in := ref.node.resource
	address, fragment, err := in.locate(ref.text())
	if err == nil && l.resources[address.String()] == nil {
		err = l.loadFile(address, in.draft7)
	}
	if err != nil {
		l.faults.Addf(ref.pos, "%s: %v", message.Quote(ref.text()), err)
		return
	}
	to := l.resources[address.String()]
	if to == nil {
		return // the file is no JSON, as a fault says
	}
	ref.target = l.find(to, fragment)
	if ref.target == nil {
		l.faults.Addf(ref.pos, "%s leads to no schema", message.Quote(ref.text()))
	}
	if ref.name == "$dynamicRef" && ref.target != nil && ref.target.resource.dynamicAnchors[fragment] != nil {
		ref.anchor = fragment
	}
}

// locate returns the address that text means in the resource, and the fragment apart.
func (r *resource) locate(text string) (address *url.URL, fragment string, _ error) {
	relative, err := url.Parse(text)
	if err != nil {
		return nil, "", errors.New("it is no address")
	}
	address = r.address.ResolveReference(relative)
	address.Fragment = ""
	address.RawFragment = ""
	return address, relative.Fragment, nil
}

func (l *loader) loadFile(address *url.URL, draft7 bool) error {
	name, ok := l.fileAt(address)
	if !ok {
		return errors.New("a reference must lead to a file in or below the schema's folder")
	}
	file, err := os.OpenInRoot(l.dir, name) // which no link can lead out of
	if err != nil {
		return fileio.Cause(err)
	}
	defer file.Close()
	text, err := fileio.ReadAllText(file)
	if err != nil {
		return fileio.Cause(err)
	}
	l.document(name, text, address, draft7)
	return nil
}

// fileAt returns the name of the file that stands for an address.
func (l *loader) fileAt(address *url.URL) (string, bool) {
	for _, f := range l.folders {
		if rest, inside := strings.CutPrefix(address.String(), f.prefix); inside {
			rest, err := url.PathUnescape(rest)
			name := path.Join(f.name, rest)
			return name, err == nil && filepath.IsLocal(name)
		}
	}
	return "", false
}

// find returns the schema that an anchor or a JSON Pointer names, or nil.
func (l *loader) find(in *resource, fragment string) *node {
	if fragment != "" && fragment[0] != '/' {
		return l.node(in, in.root, "$ref").resource.anchors[fragment]
	}
	a, v := &l.checker.arena, in.root
	for _, token := range strings.Split(fragment, "/")[1:] {
		index, err := strconv.Atoi(token)
		if items := a.Members(v); v.Kind() == value.List && err == nil && uint(index) < uint(len(items)) {
			v = items[index].Value
		} else {
			v = a.Get(v, strings.NewReplacer("~1", "/", "~0", "~").Replace(token))
		}
	}
	if v.Kind() != value.Object && v.Kind() != value.Bool {
		return nil
	}
	return l.node(in, v, "$ref")
}

// checkLoops reports a schema that comes back to itself for the same value, and so would never end.
func (l *loader) checkLoops() {
	for _, ref := range l.references {
		ref.node.inPlace = append(ref.node.inPlace, ref.target)
		for _, r := range l.resources {
			if other := r.dynamicAnchors[ref.anchor]; other != nil {
				ref.node.inPlace = append(ref.node.inPlace, other)
			}
		}
	}
	isOpen := map[*node]bool{} // false once all below it has been visited
	var visit func(*node)
	visit = func(n *node) {
		open, visited := isOpen[n]
		if open {
			l.faults.Addf(n.pos, "this schema refers to itself without end")
		}
		if visited {
			return
		}
		isOpen[n] = true
		for _, next := range n.inPlace {
			visit(next)
		}
		isOpen[n] = false
	}
	for _, ref := range l.references {
		visit(ref.node)
	}
}
