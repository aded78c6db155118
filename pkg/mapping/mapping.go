// Package mapping is the model that every dialect translates into. It is plain
// data: expressions are still text, and nothing in it has been checked.
package mapping

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Mapping is one mapping file.
type Mapping struct {
	Input      Settings
	Output     Settings
	Namespaces Settings // XPath prefixes and their URIs
	Tables     []Table
	Steps      []Step
	Files      []string // those that were read for it, such as tables and templates
	// Partial says that steps or fields have been left out, so that what nothing reads is no fault.
	Partial  bool
	Warnings Diagnostics // what the dialect has to say about a file that it can run
}

// Setting is a key of the input or output section, with its value as text.
type Setting struct {
	Key, Value string
	Pos        Pos
}

// Settings are in the order written. Of two with one key, the later counts.
type Settings []Setting

// Get returns the setting with the given key.
func (s Settings) Get(key string) (Setting, bool) {
	for _, setting := range slices.Backward(s) {
		if setting.Key == key {
			return setting, true
		}
	}
	return Setting{}, false
}

// Step turns one event into any number of events. Its parts run in the order of
// the fields, and all are optional. At most one of Map, Template and Choice is set.
type Step struct {
	ID string
	// Reread makes the step read the result of the one before as the next mapping of a chain would.
	Reread    bool
	Each      *Expr
	KeepEmpty bool
	Where     *Expr
	Unique    []Expr // the parts of a key
	Group     *Group
	Limit     int64  // 0 for none
	Mask      []Expr // names, in which * stands for any text
	Set       []Assignment
	Drop      []Expr
	Map       *Node
	Template  *Template
	Choice    *Choice
	Pos       Pos
}

// HasTemplate reports whether the step ends in a template, or a choice of them.
func (s *Step) HasTemplate() bool { return s.Template != nil || s.Choice != nil }

// Group makes one event of several. With neither By nor Size, that is all of them.
type Group struct {
	By       []Expr // the parts of the key that they share
	Adjacent bool   // a group ends when the key changes
	Size     int64  // or when it has this many
	Pos      Pos
}

// Expr is the text of an expression or path.
type Expr struct {
	Text string
	Pos  Pos // of its first character
}

// Assignment is one entry of a step's set.
type Assignment struct {
	Path  Expr
	Value *Node
}

// NodeKind says which of a Node's fields describe it.
type NodeKind uint8

// The kinds of node.
const (
	Constant NodeKind = iota // Value
	Computed                 // Text: one lone placeholder keeps its type, anything else is a string
	Object                   // Fields; with Each, a list of one such object per match
	List                     // Fields, without keys
)

// Node describes a value to build.
type Node struct {
	Kind   NodeKind
	Value  value.Value
	Text   Template
	Fields []Field
	Each   *Expr
	If     *Expr // an Object is left out unless this is true; with Each, each of them
	Then   *Node // stands in for an Object that has an If
	Pos    Pos
}

// Field is a member of an Object or List node.
type Field struct {
	Key   string
	Value *Node
	Pos   Pos // of the key
}

// Template is literal text with placeholders.
type Template struct {
	Parts []Part
	Pos   Pos
}

// Part is a placeholder if Expr is set, and literal text otherwise.
type Part struct {
	Literal string
	Expr    *Expr
	Name    string // what messages call the placeholder, if not its expression
}

// Choice picks a template for each event: the case whose name is the text of
// Key. An event with no case is rejected.
type Choice struct {
	Key   Template
	Cases []Case
}

// Case is one template of a Choice.
type Case struct {
	Name     string
	Template Template
}

// Placeholder returns the node whose value is that of one expression.
func Placeholder(text string, pos Pos) *Node {
	return &Node{Kind: Computed, Text: Template{Parts: []Part{{Expr: &Expr{text, pos}}}, Pos: pos}, Pos: pos}
}
