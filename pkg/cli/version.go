package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the linker in a release. Other builds have what Go recorded of the checkout.
var version string

// addVersionFlag stands in for cobra's, which has to be given the version at every start.
func addVersionFlag(root *cobra.Command, streams Streams) {
	asked := root.Flags().Bool("version", false, "print the version")
	run := root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if !*asked {
			return run(cmd, args)
		}
		return printReference(streams, versionLine())
	}
}

func versionLine() string {
	recorded := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		recorded = info.Main.Version
	}
	release := cmp.Or(version, recorded, "(devel)")
	return fmt.Sprintf("evmap %s %s %s/%s\n", release, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
