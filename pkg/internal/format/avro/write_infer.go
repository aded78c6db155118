package avro

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/typed"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// typeSpelling is a type of a schema that takes more than its name.
type typeSpelling struct {
	Type        string          `json:"type"`
	Name        string          `json:"name,omitzero"`
	LogicalType string          `json:"logicalType,omitzero"`
	SQLType     string          `json:"sqlType,omitzero"`
	Size        int             `json:"size,omitzero"`
	Precision   int             `json:"precision,omitzero"`
	Scale       *int            `json:"scale,omitzero"`
	Items       any             `json:"items,omitzero"`
	Values      any             `json:"values,omitzero"`
	Fields      []fieldSpelling `json:"fields,omitzero"`
}

type fieldSpelling struct {
	Name         string  `json:"name"`
	OriginalName *string `json:"originalName,omitzero"`
	Type         any     `json:"type"`
	Default      any     `json:"default"`
}

// schemaSpeller spells types as a schema has them.
type schemaSpeller struct {
	named int // how many types have a name
	notes []string
}

// schemaOfEvent returns the text of the schema for a type, and a note for each field that has to be renamed.
func schemaOfEvent(event *typed.Type) (text string, notes []string) {
	var s schemaSpeller
	spelt, _ := json.Marshal(s.record(event)) // which has only strings and integers
	return string(spelt), s.notes
}

func (s *schemaSpeller) newName() string {
	s.named++
	if s.named == 1 {
		return "Event"
	}
	return "Part" + strconv.Itoa(s.named-1)
}

func (s *schemaSpeller) record(t *typed.Type) typeSpelling {
	record := typeSpelling{Type: "record", Name: s.newName(), Fields: []fieldSpelling{}}
	for i, name := range fieldNames(t.Members) {
		member := t.Members[i]
		field := fieldSpelling{Name: name}
		if name != member.Name {
			field.OriginalName = &member.Name
			s.notes = append(s.notes, fmt.Sprintf("wrote the field %s as %s, since Avro does not allow its name",
				message.Quote(member.Name), message.Shorten(name)))
		}
		field.Type = s.orNull(member)
		record.Fields = append(record.Fields, field)
	}
	return record
}

func (s *schemaSpeller) orNull(t *typed.Type) any {
	if t.Kind == typed.Null {
		return "null"
	}
	if t.Kind != typed.Union {
		return []any{"null", s.spell(t)}
	}
	hasBytes := slices.ContainsFunc(t.Members, func(branch *typed.Type) bool { return branch.Kind == typed.Bytes })
	union := []any{"null"}
	for _, branch := range t.Members {
		if branch.Kind != typed.Decimal || !hasBytes {
			union = append(union, s.spell(branch))
			continue
		}
		fixed := decimalSpelling(branch) // since a union can have bytes only once
		fixed.Type = "fixed"
		fixed.Name = s.newName()
		fixed.Size = typed.DecimalSize(branch.Precision)
		union = append(union, fixed)
	}
	return union
}

func (s *schemaSpeller) spell(t *typed.Type) any {
	switch t.Kind {
	case typed.Decimal:
		return decimalSpelling(t)
	case typed.Time:
		return timeSpelling(t)
	case typed.JSON:
		return typeSpelling{Type: "string", SQLType: sqlTypeOfJSON}
	case typed.List:
		return typeSpelling{Type: "array", Items: s.orNull(t.Item)}
	case typed.Map:
		return typeSpelling{Type: "map", Values: s.orNull(t.Item)}
	case typed.Record:
		return s.record(t)
	}
	return [...]string{
		typed.Bool: "boolean", typed.Int32: "int", typed.Int64: "long", typed.Float: "float", typed.Double: "double",
		typed.String: "string", typed.Bytes: "bytes",
	}[t.Kind]
}

func decimalSpelling(t *typed.Type) typeSpelling {
	return typeSpelling{Type: "bytes", LogicalType: "decimal", Precision: t.Precision, Scale: &t.Scale}
}

func timeSpelling(t *typed.Type) typeSpelling {
	clock := t.Clock
	if t.IsLocal {
		clock.Calendar = format.LocalTime
	}
	if clock.Calendar == format.Date {
		return typeSpelling{Type: "int", LogicalType: "date"}
	}
	name := [...]string{format.TimeOfDay: "time", format.LocalTime: "local-timestamp", format.Instant: "timestamp"}
	unit := "-micros"
	if clock.Unit == time.Nanosecond {
		unit = "-nanos"
	}
	return typeSpelling{Type: "long", LogicalType: name[clock.Calendar] + unit}
}

// fieldNames returns a name for each field that Avro allows. One that it allows already is kept, and no two are one.
func fieldNames(fields []*typed.Type) []string {
	uses := make(map[string]int, len(fields))
	for _, field := range fields {
		uses[field.Name] = 1
	}
	names := make([]string, len(fields))
	for i, field := range fields {
		allowed := allowedName(field.Name)
		names[i] = allowed
		if allowed == field.Name {
			continue
		}
		for uses[names[i]] > 0 {
			uses[allowed]++
			names[i] = allowed + "_" + strconv.Itoa(uses[allowed])
		}
		uses[names[i]] = 1
	}
	return names
}

// allowedName returns key with an underscore for a blank or a mark, and with _xHHHH_ for what is not ASCII.
func allowedName(key string) string {
	var name strings.Builder
	if key == "" || '0' <= key[0] && key[0] <= '9' {
		name.WriteByte('_')
	}
	for _, r := range key {
		switch {
		case r > unicode.MaxASCII:
			fmt.Fprintf(&name, "_x%04X_", r)
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			name.WriteRune(r)
		default:
			name.WriteByte('_')
		}
	}
	return name.String()
}
