package engine

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// writing is a program for one output format.
type writing struct {
	program *Program
	format  format.Format
	options format.Options
	writer  func() (format.Writer, error) // made once, for input without types
	// schema returns the text of the file that the schema option names. It is read once, since it may be a pipe.
	schema func() (string, error)
}

func (p *Program) newWriting(name string, options format.Options) *writing {
	w := &writing{program: p, options: options}
	w.format, _ = p.formats.Named(name)
	w.schema = sync.OnceValues(func() (string, error) { return fileio.ReadText(options.Text(format.SchemaOption)) })
	w.writer = sync.OnceValues(func() (format.Writer, error) { return w.newWriter(p.anyPlan.Layout, options) })
	return w
}

// describe returns what a destination is told. The placeholders of before and after are filled anew each time.
func (w *writing) describe() (format.Output, error) {
	options, varies, err := w.fillAround()
	output := format.Output{Layout: w.program.anyPlan.Layout, Options: options, Format: w.format, Writer: w.writer}
	output.Jobs = w.program.options.Jobs
	output.WriterFor = func(layout format.Layout) (format.Writer, error) { return w.newWriter(layout, options) }
	if varies {
		output.Writer = sync.OnceValues(func() (format.Writer, error) { return output.WriterFor(output.Layout) })
	}
	return output, err
}

// fillAround returns the output's options with the placeholders of before and after filled, and whether there are any.
func (w *writing) fillAround() (filled format.Options, varies bool, err error) {
	var faults mapping.Diagnostics
	filled.Settings = slices.Clip(w.options.Settings)
	for number, key := range []string{"before", "after"} {
		setting, _ := w.options.Get(key)
		source, err := syntax.ParseTemplate(setting.Value, func(offset int) mapping.Pos {
			return setting.Pos.Within(setting.Value, offset)
		})
		faults.Add(setting.Pos, err)
		template := format.TemplateOf(source)
		if err != nil || len(template.Literals) == 1 {
			continue
		}
		var arena value.Arena
		holes, err := w.program.anyPlan.Around(&arena, source, number)
		if err == nil {
			setting.Value, err = w.format.Fill(&arena, template, holes, w.options)
		}
		faults.Add(setting.Pos, err)
		filled.Settings = append(filled.Settings, setting)
		varies = true
	}
	return filled, varies, faults.Err()
}

// newWriter returns the output format's writer, in the output's character encoding.
func (w *writing) newWriter(layout format.Layout, options format.Options) (format.Writer, error) {
	if layout.Shape == nil && !w.format.TakesTemplates {
		return nil, nil // Compile fails for it already
	}
	options, err := w.withSchemaText(options)
	if err != nil {
		return nil, err
	}
	writer, err := w.format.NewWriter(layout, options)
	p := w.program
	if p.encoding == nil || w.format.Binary {
		return writer, err
	}
	var faults mapping.Diagnostics
	faults.Add(mapping.Pos{}, err)
	p.checkEncodable(layout, options, &faults)
	return recodingWriter{writer, p.encoding}, faults.Err()
}

// schemaFile returns the setting that names the file of the output's schema, if there is one.
func (w *writing) schemaFile() (mapping.Setting, bool) {
	setting, _ := w.options.Get(format.SchemaOption)
	_, isTaken := format.FindOption(w.format.WriteOptions, format.SchemaOption)
	return setting, isTaken && format.NamesFile(setting.Key, setting.Value)
}

// withSchemaText returns the options with the text of the schema in place of its file's name.
func (w *writing) withSchemaText(options format.Options) (format.Options, error) {
	setting, ok := w.schemaFile()
	if !ok {
		return options, nil
	}
	text, err := w.schema()
	if err == nil && strings.TrimSpace(text) == "" {
		err = errors.New("it is empty")
	}
	if err != nil {
		return options, mapping.Errorf(setting.Pos, "the schema %s: %v", setting.Value, fileio.Cause(err))
	}
	setting.Value = text
	options.Settings = append(slices.Clip(options.Settings), setting)
	return options, nil
}

// checkEncodable reports the text of a mapping that the output's encoding cannot hold.
func (p *Program) checkEncodable(layout format.Layout, options format.Options, faults *mapping.Diagnostics) {
	check := p.encoding.NewChecker()
	for _, s := range options.Settings {
		faults.Add(s.Pos, check(s.Value))
	}
	for _, template := range layout.Templates {
		faults.Add(template.Pos, check(strings.Join(template.Literals, "")))
	}
	if layout.Shape != nil {
		for _, leaf := range layout.Shape.Leaves() {
			faults.Add(leaf.Shape.Pos, check(strings.Join(leaf.Keys, "")))
		}
	}
}

// recodingWriter writes in an encoding other than UTF-8, and rejects the events that do not fit it.
type recodingWriter struct {
	inner    format.Writer
	encoding *fileio.Encoding
}

func (w recodingWriter) ForFile() format.Writer {
	return recodingWriter{format.ForFile(w.inner), w.encoding}
}

func (w recodingWriter) NewEncoder(arena *value.Arena) format.Encoder {
	return &checkedEncoder{w.inner.NewEncoder(arena), w.encoding.NewChecker()}
}

func (w recodingWriter) Open(target format.Target) format.Sink {
	recoder := w.encoding.Encode(target.Writer)
	target.Writer = recoder
	return recodingSink{w.inner.Open(target), recoder}
}

type checkedEncoder struct {
	inner format.Encoder
	check func(text string) error
}

func (e *checkedEncoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	out, err := e.inner.Append(dst, record)
	if err != nil {
		return dst, err
	}
	return out, e.check(value.View(out[len(dst):]))
}

// AppendAside has no event to reject, so a character that does not fit fails the output when it is written.
func (e *checkedEncoder) AppendAside(dst []byte, text string) []byte {
	if inner, ok := e.inner.(format.AsideEncoder); ok {
		return inner.AppendAside(dst, text)
	}
	return dst
}

type recodingSink struct {
	format.Sink
	recoder io.Closer
}

func (s recodingSink) Close(complete bool) error {
	return cmp.Or(s.Sink.Close(complete), s.recoder.Close())
}
