package avro

import (
	"time"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/typed"
)

func newWriter(layout format.Layout, options format.Options) (format.Writer, error) {
	options = options.WithDefaults(Format().WriteOptions)
	compressor := compressorNamed(options.Choice("compression"))
	packing := typed.Packing{
		ChunkSize: 512 << 10,
		MostJobs:  16,
		HoldsBack: "an Avro file is written in large blocks, and is not whole until the input has ended",
	}
	if text := options.Text(format.SchemaOption); text != "" {
		schema, err := compileTarget(text)
		if err != nil {
			return nil, options.Errorf(format.SchemaOption, "the schema is not valid: %v", err)
		}
		return &schemaWriter{packing, layout.Shape, schema, compressor}, nil
	}
	return typed.Format{
		Abilities: typed.Abilities{
			UsualDigits: 1000, MostDigits: 1000, Unions: true, EmptyRecords: true, FinestTimeOfDay: time.Microsecond,
		},
		Packing: packing,
		Begin: func(out format.Target, event *typed.Type) (typed.File, error) {
			text, notes := schemaOfEvent(event)
			typed.Tell(out, notes)
			schema, err := compileTarget(text)
			if err != nil {
				return nil, err
			}
			return newOutputFile(out, schema, compressor, event), nil
		},
	}.NewWriter(layout)
}

// schemaWriter writes by a schema that was given. Workers encode each event, and so can reject it.
type schemaWriter struct {
	packing    typed.Packing
	shape      *format.Shape
	schema     *targetSchema
	compressor *compressor
}

func (w *schemaWriter) Open(out format.Target) format.Sink {
	return w.packing.Open(out, newOutputFile(out, w.schema, w.compressor, nil))
}

func (w *schemaWriter) NewEncoder(arena *value.Arena) format.Encoder {
	return &eventEncoder{w, datumEncoder{arena: arena}}
}

type eventEncoder struct {
	*schemaWriter
	datum datumEncoder
}

func (e *eventEncoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	event, _ := e.shape.Assemble(e.datum.arena, record.Holes)
	start := len(dst)
	dst, err := e.datum.appendEvent(typed.BeginRecord(dst), e.schema.root, event)
	if err != nil {
		return dst, err
	}
	return typed.EndRecord(dst, start)
}
