package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
)

// routeGuard does for each name that an event gives what checkOverwriting does for those of the command line.
type routeGuard struct {
	rejects string
	outputs []string // the files of the other -o

	// The files that are read are found by their traits, or by their last names, since a log may have grown.
	byTraits map[fileTraits][]input
	byName   map[string][]input
}

func (c *conversion) newRouteGuard(w *work) *routeGuard {
	g := &routeGuard{rejects: c.rejects, byTraits: map[fileTraits][]input{}, byName: map[string][]input{}}
	for _, o := range w.outputs {
		g.outputs = append(g.outputs, o.path())
	}
	for _, in := range slices.Concat(w.inputs, c.mappingFiles(w)) {
		g.byTraits[in.traits] = append(g.byTraits[in.traits], in)
		g.byName[lastName(in.Name)] = append(g.byName[lastName(in.Name)], in)
	}
	return g
}

func lastName(name string) string { return strings.ToLower(filepath.Base(name)) }

// allowRouted refuses a name whose file the run reads, or writes in another way.
func (w *work) allowRouted(name string) error {
	g := w.guard
	isIt := func(other string) bool { return other != "" && (isSamePath(name, other) || isSameFile(name, other)) }
	switch {
	case g.isRead(name):
		return fmt.Errorf("%s is both an input and an output", name)
	case isIt(g.rejects):
		return fmt.Errorf("%s is also the file of --rejects", name)
	case slices.ContainsFunc(g.outputs, isIt):
		return fmt.Errorf("%s is also another output", name)
	case isDatabaseFile(name):
		return fmt.Errorf("%s is a database, which this would destroy", name)
	}
	return nil
}

func (g *routeGuard) isRead(name string) bool {
	info, err := os.Stat(name)
	if err != nil {
		return false
	}
	candidates := slices.Concat(g.byTraits[traitsOf(info)], g.byName[lastName(fileio.Resolve(name))])
	return slices.ContainsFunc(candidates, func(in input) bool {
		return os.SameFile(in.info, info) || isSameFile(in.Name, name)
	})
}

// isSameFile reports whether two names lead to one file that is there.
func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
