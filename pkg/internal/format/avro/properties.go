package avro

import "github.com/twmb/avro"

// sqlTypeOfJSON marks a string that holds any value as JSON text, as BigQuery has it.
const sqlTypeOfJSON = "JSON"

func holdsJSON(node *avro.SchemaNode) bool { return node.Props["sqlType"] == sqlTypeOfJSON }

// keyOf returns what events call a field. That may be a name which Avro does not allow.
func keyOf(field *avro.SchemaField) string {
	if original, ok := field.Props["originalName"].(string); ok {
		return original
	}
	return field.Name
}
