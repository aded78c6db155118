package dialect_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/dialect"
)

func TestXMLStreamDefinitions(t *testing.T) {
	const properties = `<payloadData><property name="é" type="int"/></payloadData>`
	const definition = `<streamDefinition name="tank">` + properties + `</streamDefinition>`
	const inJSON = `{"name":"tank","payloadData":[{"name":"é","type":"INT"}]}`
	var examples []example
	for name, text := range map[string]string{
		"alone":          definition,
		"in a namespace": `<streams xmlns="urn:s">` + definition + `</streams>`,
		"with a prefix": `<s:streams>` +
			`<s:streamDefinition name="tank">` + properties + `</s:streamDefinition></s:streams>`,
		"after a prolog":    `<?xml version="1.1" encoding="UTF-16"?><!-- c --><?p i?>` + "\n" + definition,
		"between comments":  `<streams><?p i?><!-- c -->` + definition + `<!-- c --></streams>`,
		"as JSON":           `<streams><streamDefinition><!-- c -->` + inJSON + `</streamDefinition></streams>`,
		"as JSON, in CDATA": `<streams><streamDefinition> <![CDATA[` + inJSON + `]]></streamDefinition></streams>`,
	} {
		examples = append(examples, example{
			name:    name,
			mapping: receiver(`type="map" customMapping="disable"`),
			files:   map[string]string{"stream-definitions.xml": text},
			input:   "é=1",
			want:    `{"é":1}`,
		})
	}
	runExamples(t, examples)
}

func TestFaultsInXMLStreamDefinitionsHaveTheirPlace(t *testing.T) {
	const head = "<?xml version='1.0'?>\n<streams>\n\n\n"
	for text, want := range map[string]string{
		"<streamDefinition name='s'><metaData>\n <property type='int'/></metaData></streamDefinition>": "m:6:2: ",
		"<streamDefinition>{\n\"name\": ]}</streamDefinition>":                                         "m:6:9: ",
	} {
		_, _, err := compile(head+text+"</streams>", ".", dialect.Options{})
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s gives %v, want the place %s", text, err, want)
		}
	}
}

func TestAMappingNamesTheDefinitionThatItHasRead(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "tank_1.0.0.json")
	if err := os.WriteFile(file, []byte(`{"name":"tank"}`), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, kind := range []string{"xml", "json", "text", "map", "wso2event"} {
		m, _, err := compile(receiver(`type="`+kind+`" customMapping="disable"`), dir, dialect.Options{})
		if err != nil || !slices.Contains(m.Files, file) {
			t.Errorf("a receiver of type %s does not name %s: %v", kind, file, err)
		}
	}
}

func FuzzXMLStreamDefinitions(f *testing.F) {
	f.Add(`<?p?><!--c--><streams><a><b/></a><?p?>x<streamDefinition name="s"><metaData><property name="a" type="int"/>`+
		`</metaData></streamDefinition><streamDefinition>{"name":"t"}</streamDefinition></streams>`, "")
	fuzz(f, nil, nil)
}
