package typed

import "github.com/evmap/evmap/pkg/internal/format"

// CompressionOption returns the option of the formats that compress their own parts.
func CompressionOption(usual string) format.Option {
	return format.Option{
		Name: "compression", Type: format.Choice, Default: usual, Values: []string{"snappy", "zstd", "gzip", "none"},
		Help: "How the data inside the file is compressed.",
	}
}
