package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
)

func (b *bench) runSurvey(only *regexp.Regexp) error {
	fmt.Println("| feature | MB/s | with one worker | MiB | time over the plain path's |\n|---|--:|--:|--:|--:|")
	var failures []error
	for _, group := range survey() {
		var plainSpeed float64
		for i, f := range selected(group, only) {
			in, err := b.prepare(f.dataset, f.mapping)
			if err != nil {
				return err
			}
			// The exit status is the check: 0 says that no event was rejected.
			command := `evmap -m mapping "$IN" ` + f.args
			samples, err := b.compare(in, command, command+" -j 1")
			if err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", f.name, err))
				continue
			}
			speed := in.megabytesPerSecond(samples[0])
			if i == 0 {
				plainSpeed = speed
				f.name = "**" + f.name + "**"
			}
			fmt.Printf("| %s | %.0f | %.0f | %.0f | %.1f |\n",
				f.name, speed, in.megabytesPerSecond(samples[1]), samples[0].mebibytes, plainSpeed/speed)
		}
	}
	return errors.Join(failures...)
}

// selected returns the features of a group whose names match, after the plain path if there are any.
func selected(group []feature, only *regexp.Regexp) []feature {
	isLeftOut := func(f feature) bool { return !only.MatchString(f.name) }
	others := slices.DeleteFunc(slices.Clone(group[1:]), isLeftOut)
	if len(others) == 0 && isLeftOut(group[0]) {
		return nil
	}
	return slices.Concat(group[:1], others)
}
