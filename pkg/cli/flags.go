package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/timestamp"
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

// variables is a flag that sets environment variables for the mappings.
type variables struct {
	given map[string]string
	alone bool // the process's own are not seen
}

func (v *variables) String() string { return "" }
func (v *variables) Type() string   { return "NAME=VALUE" }

func (v *variables) Set(text string) error {
	name, content, ok := strings.Cut(text, "=")
	if !ok || name == "" {
		return errors.New("it is written NAME=VALUE")
	}
	if v.given == nil {
		v.given = map[string]string{}
	}
	v.given[name] = content
	return nil
}

func (v *variables) lookUp(name string) (string, bool) {
	if content, ok := v.given[name]; ok || v.alone {
		return content, ok
	}
	return os.LookupEnv(name)
}

// assignments is a flag that gives files by name.
type assignments map[string]string

func (a *assignments) String() string { return "" }
func (a *assignments) Type() string   { return "NAME=FILE" }

func (a *assignments) Set(text string) error {
	name, file, _ := strings.Cut(text, "=")
	if name == "" || file == "" {
		return errors.New("it is written NAME=FILE")
	}
	if *a == nil {
		*a = assignments{}
	}
	(*a)[name] = file
	return nil
}

// instant is a flag that takes a time.
type instant struct{ time.Time }

func (t *instant) String() string { return "" }
func (t *instant) Type() string   { return "TIME" }

func (t *instant) Set(text string) error {
	parsed, err := timestamp.Parse(text, time.UTC)
	if err != nil || parsed.IsZero() {
		return errors.New("it is a time such as 2024-01-31T10:00:00Z")
	}
	t.Time = parsed
	return nil
}
