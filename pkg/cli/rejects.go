package cli

import (
	"cmp"
	"encoding/base64"
	"errors"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// rejectsFile keeps bad events. Each is written as it comes, so that none is
// lost if the process is killed.
type rejectsFile struct {
	file *os.File
	line []byte
	// stale says that the file still has the events of an earlier run.
	// They stay until this one has others, or is whole.
	stale bool
}

func (c *conversion) openRejects() (*rejectsFile, error) {
	const private = 0o600 // it holds the events' data
	isDirect := fileio.IsDirect(c.rejects)
	flags := os.O_WRONLY | os.O_CREATE
	if c.appends || isDirect {
		flags |= os.O_APPEND
	}
	file, err := c.openFile(c.rejects, flags, private)
	if err != nil {
		return nil, err
	}
	if isDirect {
		return &rejectsFile{file: file}, nil
	}
	if err := file.Chmod(private); err != nil { // for a file that was there
		return nil, errors.Join(err, file.Close())
	}
	return &rejectsFile{file: file, stale: !c.appends}, nil
}

func (r *rejectsFile) dropStale() error {
	if !r.stale {
		return nil
	}
	r.stale = false
	return r.file.Truncate(0)
}

func (r *rejectsFile) add(e *engine.InputError) error {
	if err := r.dropStale(); err != nil {
		return fileio.Blame(r.file.Name(), err)
	}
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
	return fileio.Blame(r.file.Name(), err)
}

// appendText appends lead as it is, and text as a JSON string.
func appendText(line []byte, lead, text string) []byte {
	line = append(line, lead...)
	line = append(line, '"')
	line = value.AppendJSONEscaped(line, strings.ToValidUTF8(text, "\uFFFD"))
	return append(line, '"')
}

// close ends the file. isWhole says that the run has read all of its input.
func (r *rejectsFile) close(isWhole bool) error {
	var err error
	if isWhole {
		err = r.dropStale()
	}
	return fileio.Blame(r.file.Name(), cmp.Or(err, r.file.Close()))
}
