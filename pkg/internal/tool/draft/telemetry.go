package draft

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/lang/native"
)

// isTelemetry reports whether a route leads to the records of an OpenTelemetry
// export. They stand two lists deep, grouped by their resource and their scope.
func (r route) isTelemetry() bool {
	known := [][]string{
		{"resourceLogs", "scopeLogs", "logRecords"},
		{"resourceSpans", "scopeSpans", "spans"},
		{"resourceMetrics", "scopeMetrics", "metrics"},
	}
	sameName := func(f *field, name string) bool { return fold(f.name) == fold(name) }
	return slices.ContainsFunc(known, func(names []string) bool { return slices.EqualFunc(r, names, sameName) })
}

// telemetryGroups returns what OpenTelemetry's records are grouped by, as lines that are ready to be switched on.
func telemetryGroups() []*native.Entry {
	scope := &native.Entry{Key: "scope", Value: native.Placeholder("$parent.scope"), Off: true}
	scope.Above = []string{"Outside the events:"}
	resource := &native.Entry{Key: "resource", Value: native.Placeholder("$parent.$parent.resource"), Off: true}
	resource.Notef("holds each export in memory")
	return []*native.Entry{scope, resource}
}
