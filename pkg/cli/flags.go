package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "WORD" }

func (c *choice) Set(text string) error {
	text = strings.ToLower(text)
	if !slices.Contains(c.allowed, text) {
		return fmt.Errorf("it is one of %s%s", strings.Join(c.allowed, ", "), message.Hint(text, c.allowed))
	}
	c.value = text
	return nil
}

// size is a flag that takes a number of bytes, such as 64MiB.
type size int

func (s *size) String() string { return message.Size(int(*s)) }
func (s *size) Type() string   { return "SIZE" }

func (s *size) Set(text string) error {
	digits := strings.TrimRight(text, "KMGkmgiBb ")
	units := map[string]float64{
		"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9,
		"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30,
	}
	unit := strings.ToLower(strings.TrimSpace(text[len(digits):]))
	n, err := strconv.ParseFloat(digits, 64)
	n *= units[unit]
	const largest = 16 << 30
	inRange := n >= 1 && n <= largest // as NaN is not
	if err != nil || !inRange {
		return errors.New("it is a size from 1 to 16GiB, such as 512KiB or 64MiB")
	}
	*s = size(n)
	return nil
}
