package cli

import (
	"errors"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// groupFlags are the flags that look at more than one event.
type groupFlags struct {
	unique, by, adjacent string
	batch, limit         count
	all, part            bool
}

func (f *groupFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.unique, "unique", "", "keep the first event for each value of `EXPR,...`")
	flags.StringVar(&f.by, "group", "", "make one event of those that share `EXPR,...`, with $group")
	flags.StringVar(&f.adjacent, "group-adjacent", "", "the same, but a group ends when `EXPR,...` changes")
	flags.Var(&f.batch, "batch", "make groups of `N` events")
	flags.BoolVar(&f.all, "group-all", false, "make one group of all events")
	flags.Var(&f.limit, "limit", "stop when `N` events have been written")
	flags.BoolVar(&f.part, "part", false, "the input is one part of a whole: refuse group, unique and limit")
}

func (f *groupFlags) needStep() bool { return f.unique != "" || f.groups() }

func (f *groupFlags) groups() bool { return f.divides() || f.all }

// divides reports whether a flag asks for more than one group.
func (f *groupFlags) divides() bool { return f.by != "" || f.adjacent != "" || f.batch > 0 }

// applyTo gives a step what the flags say, but for the limit, which is on the run.
func (f *groupFlags) applyTo(step *mapping.Step, faults *mapping.Diagnostics) {
	if f.unique != "" {
		step.Unique = syntax.SplitList(flagText("--unique", f.unique))
	}
	if !f.groups() {
		return
	}
	key := flagText("--group", f.by)
	switch {
	case f.adjacent != "":
		key = flagText("--group-adjacent", f.adjacent)
	case f.all:
		key = flagText("--group-all", "")
	case f.by == "":
		key = flagText("--batch", "")
	}
	step.Group = &mapping.Group{Adjacent: f.adjacent != "", Size: int64(f.batch), Pos: key.Pos}
	if key.Text != "" {
		step.Group.By = syntax.SplitList(key)
	}
	hasTwoKeys := f.by != "" && f.adjacent != ""
	if hasTwoKeys || f.all && f.divides() {
		faults.Addf(mapping.Pos{},
			"give one of --group, --group-adjacent and --group-all; only the first two take --batch")
	}
}

// checkPart reports the steps that would give a wrong result if each part of an input went through them alone.
func (f *groupFlags) checkPart(mappings []*mapping.Mapping, faults *mapping.Diagnostics) {
	if !f.part {
		return
	}
	refuse := func(pos mapping.Pos, name string) {
		faults.Addf(pos, "%s has to see all events, and this run has only a part of them", name)
	}
	if f.limit > 0 {
		refuse(mapping.Pos{}, "--limit")
	}
	for _, m := range mappings {
		for _, step := range m.Steps {
			switch {
			case step.Group != nil:
				refuse(step.Group.Pos, "group")
			case len(step.Unique) > 0:
				refuse(step.Unique[0].Pos, "unique")
			case step.Limit > 0:
				refuse(step.Pos, "limit")
			}
		}
	}
}

// count is a flag that takes a number of events.
type count int64

func (c *count) String() string { return "" }
func (c *count) Type() string   { return "N" }

func (c *count) Set(text string) error {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 1 {
		return errors.New("it is a whole number from 1 up")
	}
	*c = count(n)
	return nil
}
