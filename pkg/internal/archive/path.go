package archive

import (
	"io/fs"
	"os"
	"strings"
)

// Locate is [os.Stat] for a path that may lead into an archive, as batch.zip/a.csv does. It returns the path
// of what is on disk and, if the path goes on from that, the rest as a [File] would have it for its name.
func Locate(path string) (onDisk, inside string, _ fs.FileInfo, _ error) {
	info, err := os.Stat(path)
	if err == nil {
		return path, "", info, nil
	}
	for onDisk = path; onDisk != ""; {
		onDisk = onDisk[:max(0, strings.LastIndexAny(onDisk, "/"+string(os.PathSeparator)))]
		inside = cleanName(path[len(onDisk):])
		if info, _ := os.Stat(onDisk); info != nil && info.Mode().IsRegular() && inside != "" {
			return onDisk, inside, info, nil
		}
	}
	return path, "", nil, err
}
