package cli

import (
	"encoding/base64"
	"errors"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// rejectsFile keeps bad events. Each is written as it comes, so that none is
// lost if the process is killed.
type rejectsFile struct {
	file *os.File
	line []byte
}

func createRejects(name string, appends bool) (*rejectsFile, error) {
	const private = 0o600 // it holds the events' data
	flags := os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	if appends {
		flags = os.O_WRONLY | os.O_CREATE | os.O_APPEND
	}
	file, err := os.OpenFile(name, flags, private)
	if err != nil {
		return nil, err
	}
	if regularFile(file) != nil {
		if err := file.Chmod(private); err != nil { // for a file that was there
			return nil, errors.Join(err, file.Close())
		}
	}
	return &rejectsFile{file: file}, nil
}

func (r *rejectsFile) add(e *engine.InputError) error {
	line := appendText(r.line[:0], `{"file":`, e.File)
	line = append(line, `,"line":`...)
	line = strconv.AppendInt(line, e.Line, 10)
	line = appendText(line, `,"error":`, e.Message)
	line = appendText(line, `,"event":`, e.Event)
	if !utf8.ValidString(e.Event) { // JSON cannot hold the bytes themselves
		line = appendText(line, `,"base64":`, base64.StdEncoding.EncodeToString([]byte(e.Event)))
	}
	if e.Header != "" {
		line = appendText(line, `,"header":`, e.Header)
	}
	r.line = append(line, "}\n"...)
	_, err := r.file.Write(r.line)
	return blame(r.file.Name(), err)
}

// appendText appends lead as it is, and text as a JSON string.
func appendText(line []byte, lead, text string) []byte {
	line = append(line, lead...)
	line = append(line, '"')
	line = value.AppendJSONEscaped(line, strings.ToValidUTF8(text, "\uFFFD"))
	return append(line, '"')
}

func (r *rejectsFile) close() error { return blame(r.file.Name(), r.file.Close()) }
