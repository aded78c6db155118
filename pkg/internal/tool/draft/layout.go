package draft

import (
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/mapping"
)

// layout is a place in an example where its events could be, with the output section that puts them there.
type layout struct {
	events   route
	settings mapping.Settings
	envelope bool // data of the example is copied into before or after
}

func (e *Example) newLayout(events route) layout {
	l := layout{events: events}
	l.set("format", e.format.Name)
	if strings.HasSuffix(firstLine(e.sample.Text()), "\r") {
		l.set("crlf", "true")
	}
	return l
}

func (l *layout) set(key, text string) { l.settings = withSetting(l.settings, key, text) }

// setLines sets before or after.
func (l *layout) setLines(key, text string) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = strings.TrimRight(text, " \t")
	text = strings.Trim(text, "\n")
	if strings.ContainsAny(text, "\n\"") {
		text += "\n" // so that it is printed as a block
	}
	if text != "" {
		l.set(key, native.Verbatim(text))
	}
}

// setIndent takes the indent from the first line of text that has one.
func (l *layout) setIndent(text string) {
	const widest, forTab = 16, 2
	for line := range strings.Lines(text) {
		width := len(line) - len(strings.TrimLeft(line, " \t"))
		if width == 0 || strings.TrimSpace(line) == "" {
			continue
		}
		if line[0] == '\t' {
			width = forTab
		}
		l.set("indent", strconv.Itoa(min(width, widest)))
		return
	}
}

// places returns where in its one document the example could have its events.
func (e *Example) places(wanted func(*field) bool) []route {
	const most = 6
	if len(e.events) != 1 {
		return nil
	}
	found := e.root.directRoutes(wanted)
	slices.SortStableFunc(found, func(a, b route) int { return b.last().longest - a.last().longest })
	return found[:min(len(found), most)]
}
