package format

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// OptionType says what values an option takes.
type OptionType uint8

// The types of option.
const (
	Text   OptionType = iota
	Switch            // true or false
	Count             // a whole number, zero or more
	Choice            // one of the option's Values
	Names             // names with commas between them; in YAML, a list too
)

// Option declares a key of the input or output section. The one declaration
// serves flags, YAML, help, completion, the schema and the manual.
type Option struct {
	Name      string
	Type      OptionType
	Default   string   // the value that it has if it is not given
	Otherwise string   // what holds instead, where that is no one value
	Values    []string // those of a Choice, or suggestions for Text
	Help      string
}

// Learnt returns the option without its default, for a reader that finds the value in its input.
func (o Option) Learnt(how string) Option {
	o.Default = ""
	o.Otherwise = how
	return o
}

// FindOption returns the first option of a name.
func FindOption(options []Option, name string) (Option, bool) {
	for _, option := range options {
		if option.Name == name {
			return option, true
		}
	}
	return Option{}, false
}

// ValidateOption is the option of both sections that names a JSON Schema.
const ValidateOption = "validate"

// CommonReadOptions returns the options that every reader takes.
func CommonReadOptions() []Option {
	return []Option{
		{
			Name: "encoding", Default: "utf-8", Values: commonEncodings(),
			Help: "Character encoding. A byte-order mark or an XML declaration also sets it.",
		},
		{Name: "separator", Help: "A line that stands between multi-line events."},
		{
			Name: "decimal", Default: ".", Values: []string{".", ","},
			Help: "The decimal mark of numbers that are written as text.",
		},
		{
			Name: "thousands", Values: []string{",", ".", "space"},
			Help: "The mark between groups of digits in numbers that are written as text.",
		},
		{Name: ValidateOption, Help: "The file of a JSON Schema. An event that does not meet it is rejected."},
	}
}

// MaxFilesOption returns the option that bounds routing.
func MaxFilesOption() Option {
	return Option{
		Name: "max-files", Type: Count, Default: "10000",
		Help: "The most files that an -o with placeholders may name. One more ends the run.",
	}
}

// CommonWriteOptions returns the options that every writer takes.
func CommonWriteOptions() []Option {
	return []Option{
		{
			Name: "encoding", Default: "utf-8", Values: commonEncodings(),
			Help: "Character encoding. A character that it lacks rejects the event.",
		},
		{Name: "crlf", Type: Switch, Default: "false", Help: "End lines with CR LF."},
		{Name: "before", Help: "Text ahead of all events. It may have placeholders that need no event."},
		{Name: "after", Help: "The same, after all events."},
		{Name: ValidateOption, Help: "The file of a JSON Schema. An event that does not meet it is rejected."},
	}
}

// InferOption returns the option of the formats in which everything is text.
func InferOption() Option {
	return Option{
		Name: "infer", Type: Switch, Default: "false",
		Help: "Read unquoted text that is exactly a JSON number, true or false as one.",
	}
}

func commonEncodings() []string {
	return []string{"utf-8", "utf-16le", "utf-16be", "windows-1252", "iso-8859-1", "gb2312", "shift_jis"}
}

// Check returns an error if text is not a value of the option.
func (o Option) Check(text string) error {
	switch o.Type {
	case Switch:
		if !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
			return fmt.Errorf("%s is true or false, not %s", o.Name, message.Quote(text))
		}
	case Count:
		if _, err := strconv.ParseUint(text, 10, 31); err != nil {
			return fmt.Errorf("%s is a whole number, not %s", o.Name, message.Quote(text))
		}
	case Choice:
		if !slices.Contains(o.Values, strings.ToLower(text)) {
			return fmt.Errorf("%s is one of %s, not %s%s",
				o.Name, strings.Join(o.Values, ", "), message.Quote(text), message.Hint(text, o.Values))
		}
	}
	return nil
}

// Options are settings whose values have passed [Option.Check]. One that was not given has
// the default that [Options.WithDefaults] has taken from its declaration, or else is empty, false or 0.
type Options struct {
	mapping.Settings
	declared []Option
}

// WithDefaults returns the options with the defaults of some declarations.
func (o Options) WithDefaults(declared []Option) Options {
	o.declared = slices.Concat(declared, o.declared)
	return o
}

// Has reports whether the option was given.
func (o Options) Has(name string) bool {
	_, ok := o.Get(name)
	return ok
}

// Text returns an option's value.
func (o Options) Text(name string) string {
	if setting, ok := o.Get(name); ok {
		return setting.Value
	}
	option, _ := FindOption(o.declared, name)
	return option.Default
}

// Choice returns the value of a Choice.
func (o Options) Choice(name string) string { return strings.ToLower(o.Text(name)) }

// Switch returns the value of a Switch.
func (o Options) Switch(name string) bool { return strings.EqualFold(o.Text(name), "true") }

// Count returns the value of a Count.
func (o Options) Count(name string) int {
	n, _ := strconv.Atoi(o.Text(name)) // or 0, if it has none
	return n
}

// Encoding returns the name of the character encoding, in lower case.
func (o Options) Encoding() string { return o.WithDefaults(CommonWriteOptions()).Choice("encoding") }

// Names returns the value of a Names option.
func (o Options) Names(name string) []string {
	var names []string
	for field := range strings.SplitSeq(o.Text(name), ",") {
		if name := strings.TrimSpace(field); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Character returns an option that is a character, with the names "tab",
// "space", "comma" and "semicolon" replaced by what they stand for.
func (o Options) Character(name string) string {
	switch text := o.Text(name); strings.ToLower(text) {
	case "tab", `\t`:
		return "\t"
	case "space":
		return " "
	case "comma":
		return ","
	case "semicolon":
		return ";"
	default:
		return text
	}
}

// Errorf returns an error at the place where an option was given.
func (o Options) Errorf(name, format string, args ...any) error {
	setting, _ := o.Get(name)
	return mapping.Errorf(setting.Pos, format, args...)
}

// Newline returns what ends a line of output.
func (o Options) Newline() string {
	if o.Switch("crlf") {
		return "\r\n"
	}
	return "\n"
}

// Lines returns literal output text with the output's line ends.
func (o Options) Lines(text string) string {
	if !o.Switch("crlf") {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
}

// Envelope returns head and tail inside the before and after options, each of
// which ends in a line break.
func (o Options) Envelope(head, tail string) Envelope {
	line := func(text string) string {
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		return o.Lines(text)
	}
	return Envelope{Head: line(o.Text("before")) + head, Tail: tail + line(o.Text("after"))}
}

// Infer returns the infer option as [value.Infer] takes it.
func (o Options) Infer() value.Flags {
	switch {
	case !o.Switch("infer"):
		return 0
	case o.Text("decimal") == "," || o.Text("thousands") == ".":
		return value.Inferred | value.DecimalComma
	}
	return value.Inferred
}

// Indent returns one level of the indent option.
func (o Options) Indent() (string, error) {
	const widest = 16
	if o.Count("indent") > widest {
		return "", o.Errorf("indent", "indent is at most %d", widest)
	}
	return strings.Repeat(" ", o.Count("indent")), nil
}
