package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/evmap/evmap/pkg/cli/internal/manual"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// usageError is a fault in a command line, which a command's help would clear up.
type usageError struct {
	cmd     *cobra.Command
	message string
}

func (e usageError) Error() string { return e.message }

// misspeltCommand returns an error if the first input does not exist, and looks more like a command than a file.
func misspeltCommand(cmd *cobra.Command, args []string) error {
	if cmd.HasParent() || len(args) == 0 || strings.ContainsAny(args[0], `./\:`) || args[0] == "-" {
		return nil
	}
	if _, err := os.Lstat(args[0]); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	hint := message.Hint(args[0], commandNames(cmd))
	if args[0] == "version" {
		hint = "; did you mean --version?"
	}
	if hint == "" {
		return nil
	}
	return usageError{cmd, "there is no command or file " + message.Quote(args[0]) + hint}
}

// explainFlagError puts pflag's errors in evmap's words.
func explainFlagError(cmd *cobra.Command, err error) error {
	if misspelt := misspeltCommand(cmd, cmd.Flags().Args()); misspelt != nil {
		return misspelt // the flag is probably that command's
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		return usageError{cmd, describeUnknownFlag(cmd, unknown)}
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return usageError{cmd, "a value is missing: " + manual.FlagSynopsis(missing.GetFlag())}
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return usageError{cmd, describeInvalidValue(invalid)}
	}
	return usageError{cmd, err.Error()}
}

func describeUnknownFlag(cmd *cobra.Command, unknown *pflag.NotExistError) string {
	switch letters := unknown.GetSpecifiedShortnames(); len(letters) {
	case 0:
		name := unknown.GetSpecifiedName()
		return "there is no flag --" + name + flagHint(cmd, name)
	case 1:
		return "there is no flag -" + letters
	default:
		return "there is no flag -" + letters + flagHint(cmd, letters)
	}
}

func describeInvalidValue(invalid *pflag.InvalidValueError) string {
	why := invalid.Unwrap().Error()
	switch invalid.GetFlag().Value.Type() {
	case "int":
		why = "it is a whole number"
	case "bool":
		why = "it takes no value"
	}
	return fmt.Sprintf("--%s cannot be %s: %s", invalid.GetFlag().Name, message.Quote(invalid.GetValue()), why)
}

// flagHint returns the end of a message about a flag that does not exist: what was probably meant.
func flagHint(cmd *cobra.Command, name string) string {
	meant := waysToSetOption(cmd, name)
	if meant == nil {
		nearest, ok := nearestFlag(cmd, name)
		if !ok {
			return ""
		}
		meant = []string{"--" + nearest}
	}
	return "; did you mean " + strings.Join(meant, " or ") + "?"
}

// waysToSetOption returns how a command sets the input and the output option of a name, if there are such.
func waysToSetOption(cmd *cobra.Command, name string) []string {
	var ways []string
	for _, section := range optionFlags() {
		flag := cmd.Flags().Lookup(section.flag)
		_, isOption := format.FindOption(section.options(""), name)
		switch {
		case flag == nil || !isOption:
		case name == "format":
			ways = append(ways, "--"+section.formatFlag)
		default:
			ways = append(ways, "-"+flag.Shorthand+" "+name+"=VALUE")
		}
	}
	return ways
}

// nearestFlag returns the flag that name is a misspelling of, or else the beginning of.
func nearestFlag(cmd *cobra.Command, name string) (string, bool) {
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if nearest, ok := message.Nearest(name, names); ok {
		return nearest, true
	}
	for _, longer := range names {
		if strings.HasPrefix(longer, name) {
			return longer, true
		}
	}
	return "", false
}

// optionFlag is -I or -O.
type optionFlag struct {
	flag, formatFlag string
	options          func(formatName string) []format.Option
}

func optionFlags() []optionFlag {
	return []optionFlag{{"in-opt", "from", manual.InputOptions}, {"out-opt", "to", manual.OutputOptions}}
}
