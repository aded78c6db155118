package parquet

import (
	"time"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/typed"
)

func newWriter(layout format.Layout, options format.Options) (format.Writer, error) {
	options = options.WithDefaults(Format().WriteOptions)
	compressor := compressorNamed(options.Choice("compression"))
	return typed.Format{
		// Spark refuses a longer decimal, and DuckDB rounds it.
		Abilities: typed.Abilities{UsualDigits: 38, MostDigits: 76, FinestTimeOfDay: time.Nanosecond},
		Packing: typed.Packing{
			ChunkSize: rowGroupSize,
			MostJobs:  mostBuilders,
			HoldsBack: "a Parquet file cannot be read until the input has ended",
		},
		TakesWords: true,
		Begin: func(target format.Target, event *typed.Type) (typed.File, error) {
			return newOutputFile(target, event, compressor), nil
		},
	}.NewWriter(layout)
}
