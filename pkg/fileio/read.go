package fileio

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"
)

// ReadText returns the decoded text of a small file, such as a mapping.
func ReadText(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := ReadAllText(file)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, Cause(err))
	}
	return text, nil
}

// ReadAllText is ReadText for a file that is open.
func ReadAllText(r io.Reader) (string, error) {
	const limit = 64 << 20
	decoded, err := Decode(r, nil)
	if err != nil {
		return "", err
	}
	defer decoded.Close()
	text, err := io.ReadAll(io.LimitReader(decoded, limit+1))
	switch {
	case err != nil:
		return "", err
	case len(text) > limit:
		return "", errors.New("the file is larger than 64MiB")
	case !utf8.Valid(text):
		return "", errors.New("the file is not in UTF-8, and has no byte-order mark to say what it is in")
	}
	return string(text), nil
}

// Cause returns what went wrong with a file, without the operation and the path.
func Cause(err error) error {
	//nolint:errorlint // one that is wrapped has been put in words already
	if failure, ok := err.(*fs.PathError); ok {
		return failure.Err
	}
	return err
}
