package main

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// standing is the result of a contest.
type standing struct {
	name, peer string
	ratio      float64 // the fastest peer's time over evmap's
}

func (b *bench) racePeers(only *regexp.Regexp) ([]standing, error) {
	fmt.Println("| job | fastest peer | its MB/s | its MiB | evmap MB/s | evmap MiB " +
		"| times as fast | with one worker |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|--:|")
	var standings []standing
	for _, c := range contests() {
		if !only.MatchString(c.name) {
			continue
		}
		s, err := b.race(c)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
		standings = append(standings, s)
	}
	return standings, nil
}

// race checks evmap's output, times it and its peers, and prints a row of the table.
func (b *bench) race(c contest) (standing, error) {
	in, err := b.prepare(c.dataset, c.mapping)
	if err != nil {
		return standing{}, err
	}
	if err := b.verify(c, in); err != nil {
		return standing{}, err
	}
	names := slices.Sorted(maps.Keys(c.peers))
	commands := []string{c.command(), c.command() + " -j 1"}
	for _, name := range names {
		commands = append(commands, c.peers[name])
	}
	samples, err := b.compare(in, commands...)
	if err != nil {
		return standing{}, err
	}
	evmap, oneWorker, others := samples[0], samples[1], samples[2:]
	fastest := slices.MinFunc(others, func(a, b sample) int { return cmp.Compare(a.seconds, b.seconds) })
	s := standing{
		name:  c.name,
		peer:  names[slices.Index(others, fastest)],
		ratio: fastest.seconds / evmap.seconds,
	}
	fmt.Printf("| %s | %s | %.0f | %.0f | %.0f | %.0f | %.1f | %.1f |\n",
		s.name, s.peer,
		in.megabytesPerSecond(fastest), fastest.mebibytes,
		in.megabytesPerSecond(evmap), evmap.mebibytes,
		s.ratio, fastest.seconds/oneWorker.seconds)
	return s, nil
}
