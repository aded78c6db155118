package explain

import "github.com/evmap/evmap/pkg/mapping"

// Labels returns a name for each placeholder of a template, after the key, tag or label ahead of it.
func Labels(template mapping.Template) []string {
	var labels []string
	for _, row := range rowsOfTemplate(template) {
		labels = append(labels, row.Field)
	}
	return labels
}
