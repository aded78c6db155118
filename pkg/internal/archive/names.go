package archive

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// What the name of a file tells, in an archive or in a folder.

// IsClutter reports whether a file or folder is hidden, or is what macOS, Hadoop or Spark leave beside the data.
func IsClutter(name string) bool {
	switch name {
	case "__MACOSX", "_SUCCESS", "_metadata", "_common_metadata", "_spark_metadata", "_temporary":
		return true
	}
	marker := strings.TrimRight(name, "0123456789")
	return strings.HasPrefix(name, ".") || marker == "_started_" || marker == "_committed_"
}

// CheckTableLog returns an error if a name, with slashes, is that of the log of a table or of a part of that.
// The files of such a table also hold the rows that have been changed or deleted.
func CheckTableLog(name string) error {
	parts := strings.Split(name, "/")
	isSnapshot, _ := path.Match("metadata/snap-*.avro", path.Join(parts[max(0, len(parts)-2):]...))
	var kind string
	switch {
	case slices.Contains(parts, "_delta_log"):
		kind = "a Delta"
	case slices.Contains(parts, ".hoodie"):
		kind = "a Hudi"
	case isSnapshot:
		kind = "an Iceberg"
	default:
		return nil
	}
	return fmt.Errorf("it belongs to the log of %s table, whose files may hold changed and deleted rows too; "+
		"export the table, or name the files to read", kind)
}

// admit reports whether a file of an archive counts. One that is part of a table's log does, and fails.
func admit(file *File) bool {
	if err := CheckTableLog(file.Name); err != nil {
		file.Open = func() (io.ReadCloser, error) { return nil, err }
		return true
	}
	return !slices.ContainsFunc(strings.Split(file.Name, "/"), IsClutter)
}
