package avro

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/avro"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/logical"
)

// logicalKey is the property that has the name of a logical type, once the schema is relaxed.
const logicalKey = "readAs"

// annotate applies a logical type. As the format has it, one that is unknown or does not fit has no effect.
func (s *schema) annotate(node *avro.SchemaNode) {
	isBytes := s.kind == bytesKind
	switch name, _ := node.Props[logicalKey].(string); {
	case s.kind == intKind:
		s.annotateTime(name)
	case s.kind == stringKind && holdsJSON(node):
		s.kind = jsonKind
		s.column.Type = value.ObjectType
	case isBytes && name == "decimal":
		s.annotateDecimal(node)
	case isBytes && name == "big-decimal":
		s.kind = bigDecimalKind
		s.column.Type = value.NumberType
	case name == "uuid" && s.size == logical.UUIDSize:
		s.kind = uuidKind
		s.column.Type = value.StringType
	case name == "duration" && s.size == logical.IntervalSize:
		s.kind = durationKind
		s.column.Type = value.StringType
	}
}

func (s *schema) annotateDecimal(node *avro.SchemaNode) {
	precision, scale := numberIn(node, "precision"), numberIn(node, "scale")
	if precision > 0 && scale <= precision && logical.IsScale(scale) {
		s.kind = decimalKind
		s.column = format.Column{Type: value.NumberType, Precision: precision, Scale: scale}
	}
}

// numberIn returns a property, which is 0 if it is not there and -1 if it is no whole number. Some writers quote it.
func numberIn(node *avro.SchemaNode, key string) int {
	property, ok := node.Props[key]
	if !ok {
		return 0
	}
	n, err := strconv.Atoi(fmt.Sprint(property))
	if err != nil {
		return -1
	}
	return n
}

func (s *schema) annotateTime(name string) {
	name, isLocal := strings.CutPrefix(name, "local-")
	what, unit, _ := strings.Cut(name, "-")
	s.unit = unitNamed(unit)
	switch {
	case name == "date" && s.isInt:
		s.kind = dateKind
		s.column = format.Column{Type: value.StringType, Calendar: format.Date}
	case s.unit == 0:
	case what == "time":
		s.kind = timeOfDayKind
		s.column = format.Column{Type: value.StringType, Calendar: format.TimeOfDay}
	case what == "timestamp" && !s.isInt:
		s.kind = instantKind
		s.column = format.Column{Type: value.TimeType, Calendar: format.Instant, IsLocal: isLocal}
	}
}

func unitNamed(name string) time.Duration {
	switch name {
	case "millis":
		return time.Millisecond
	case "micros":
		return time.Microsecond
	case "nanos":
		return time.Nanosecond
	}
	return 0
}
