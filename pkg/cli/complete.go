package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/evmap/evmap/pkg/cli/internal/manual"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
)

func newCompletionCommand(streams Streams) *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Print a script that completes flags, formats and options",
		Example: "# In ~/.bashrc, with the bash-completion package installed\nsource <(evmap completion bash)\n" +
			"# In ~/.zshrc, after compinit\nsource <(evmap completion zsh)\n" +
			"# Once, for fish\nevmap completion fish > ~/.config/fish/completions/evmap.fish",
		ValidArgs: []cobra.Completion{"bash", "zsh", "fish", "powershell"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			var script strings.Builder
			var err error
			switch root := cmd.Root(); args[0] {
			case "bash":
				err = root.GenBashCompletionV2(&script, true)
			case "zsh":
				err = root.GenZshCompletion(&script)
			case "fish":
				err = root.GenFishCompletion(&script, true)
			default:
				err = root.GenPowerShellCompletionWithDesc(&script)
			}
			if err != nil {
				return err
			}
			return printReference(streams, script.String())
		},
	}
}

// asksForCompletions reports whether a shell's completion script made the command line.
func asksForCompletions(args []string) bool {
	return len(args) > 0 && (args[0] == cobra.ShellCompRequestCmd || args[0] == cobra.ShellCompNoDescRequestCmd)
}

// addCompletions derives how each flag and argument is completed from its declaration.
func addCompletions(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		// It fails only if the flag has its own already.
		_ = cmd.RegisterFlagCompletionFunc(flag.Name, flagCompletion(flag))
	})
	if cmd.ValidArgsFunction == nil && cmd.ValidArgs == nil {
		cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
		if strings.Contains(cmd.Use, "DIR") {
			cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
		}
	}
	for _, sub := range cmd.Commands() {
		addCompletions(sub)
	}
}

func flagCompletion(flag *pflag.Flag) cobra.CompletionFunc {
	if words, ok := flag.Value.(*choice); ok {
		return func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return beginningWith(typed, words.allowed), cobra.ShellCompDirectiveNoFileComp
		}
	}
	for _, section := range optionFlags() {
		if section.flag == flag.Name {
			return section.completion()
		}
	}
	switch placeholder, _ := pflag.UnquoteUsage(flag); placeholder {
	case "FILE", "EXAMPLE", "NAME=FILE":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	case "DIR":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	}
	return cobra.NoFileCompletions
}

// completion offers the keys of the format that has been named, or of all formats, and after a key its values.
func (f optionFlag) completion() cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		formatName := ""
		if flag := cmd.Flags().Lookup(f.formatFlag); flag != nil {
			formatName = flag.Value.String()
		}
		options := f.options(formatName)
		if key, _, hasKey := strings.Cut(typed, "="); hasKey {
			if key == format.ValidateOption || key == format.SchemaOption {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return beginningWith(typed, valueOffers(options, key)), cobra.ShellCompDirectiveNoFileComp
		}
		const valueFollows = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
		return beginningWith(typed, keyOffers(options)), valueFollows
	}
}

func keyOffers(options []format.Option) []cobra.Completion {
	var offers []cobra.Completion
	for _, option := range options {
		offers = append(offers, cobra.CompletionWithDesc(option.Name+"=", manual.FirstSentence(option.Help)))
	}
	return offers
}

func valueOffers(options []format.Option, key string) []cobra.Completion {
	option, _ := format.FindOption(options, key)
	var offers []cobra.Completion
	for _, text := range option.Values {
		offers = append(offers, key+"="+text)
	}
	return offers
}

func completeFunctions(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var offers []cobra.Completion
	for _, function := range expr.Functions() {
		if !function.ForDialects {
			offers = append(offers, cobra.CompletionWithDesc(function.Name, manual.FirstSentence(function.Help)))
		}
	}
	return beginningWith(typed, offers), cobra.ShellCompDirectiveNoFileComp
}

func beginningWith(typed string, offers []cobra.Completion) []cobra.Completion {
	differs := func(offer cobra.Completion) bool { return !strings.HasPrefix(offer, typed) }
	return slices.DeleteFunc(slices.Clone(offers), differs)
}
