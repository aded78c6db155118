package avro

import "github.com/evmap/evmap/pkg/internal/format"

func declareWriting(*format.Format) {}
