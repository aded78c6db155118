package parquet

import "github.com/evmap/evmap/pkg/internal/format"

func declareReading(*format.Format) {}
