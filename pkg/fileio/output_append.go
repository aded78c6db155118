package fileio

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
)

// Append opens name so that each write reaches its end at once. It waits until
// no one else appends to the file, and fails if what it would add could not be read.
func Append(name string) (*Output, error) {
	return AppendContext(context.Background(), name, func() {})
}

// AppendContext is Append that can be interrupted. It calls waiting if it is kept waiting.
func AppendContext(ctx context.Context, name string, waiting func()) (*Output, error) {
	if IsDirect(name) {
		return openLive(name, os.O_WRONLY)
	}
	out, err := openAlone(ctx, name, waiting)
	if err != nil {
		return nil, err
	}
	if err := out.checkContent(); err != nil {
		return nil, errors.Join(err, out.file.Close())
	}
	return out, nil
}

func openLive(name string, access int) (*Output, error) {
	out, err := openInPlace(name, access|os.O_CREATE|os.O_APPEND)
	if err == nil {
		out.live = true
	}
	return out, err
}

// openAlone opens and locks a file. Each try opens it anew, since it may be replaced or rotated meanwhile.
func openAlone(ctx context.Context, name string, waiting func()) (*Output, error) {
	const pause, silentTries = 20 * time.Millisecond, 50
	for try := 0; ; try++ {
		out, err := openLive(name, os.O_RDWR)
		if err != nil {
			return nil, err
		}
		locked, err := tryLock(out.file)
		// A file system without locks still adds each write whole, which is enough for plain text.
		if locked || err != nil && out.compressor == nil {
			return out, nil
		}
		if err := errors.Join(err, out.file.Close()); err != nil {
			return nil, fmt.Errorf("it cannot be locked against other runs: %w", err)
		}
		if try == silentTries {
			waiting()
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// InLine reports whether the text of a file that is appended to ends within a line.
func (o *Output) InLine() bool { return o.inLine }

// checkContent makes sure that the file can be read on into what is added, and notes how its text ends.
func (o *Output) checkContent() error {
	info, err := o.file.Stat()
	if err != nil || info.Size() == 0 {
		return err
	}
	content := io.NewSectionReader(o.file, 0, info.Size())
	_, compression := SplitCompression(o.file.Name())
	switch found := compressionOf(content); {
	case found != compression:
		return errors.New("its name and its content disagree on compression, so what is added could not be read")
	case slices.Contains([]string{"\xff\xfe", "\xfe\xff", "\x00\x00"}, firstBytes(content, 2)):
		return errors.New("it is in UTF-16 or UTF-32, so what is added could not be read")
	case compression == "":
		o.inLine = !EndsLine(o.file.Name())
		return nil
	}
	o.hadContent = true
	if endsWith(content, seal(compression)) {
		return nil
	}
	if err := o.readToEnd(content, compression); err != nil {
		return fmt.Errorf("it is damaged (%w), so what is added could not be read; "+
			"move it aside, or append to another file", err)
	}
	return nil
}

// compressionOf returns the extension for the compression that a file's first bytes tell, or "".
func compressionOf(content io.ReaderAt) string {
	switch text := firstBytes(content, 4); {
	case strings.HasPrefix(text, "\x1f\x8b"):
		return ".gz"
	case text == "\x28\xb5\x2f\xfd", strings.HasSuffix(text, "\x2a\x4d\x18"):
		return ".zst"
	}
	return ""
}

// firstBytes returns as many as can be read.
func firstBytes(content io.ReaderAt, most int) string {
	head := make([]byte, most)
	n, _ := content.ReadAt(head, 0)
	return string(head[:n])
}

// seal returns the empty member or frame with which appending ends, if all went
// well and the text ends a line. It spares the next run from reading the whole file.
func seal(compression string) string {
	if compression == ".gz" {
		// Its time tells it from other empty members. Some readers refuse a comment.
		const header, noText = "\x1f\x8b\x08\x00" + "evm\x00" + "\x00\xff", "\x03\x00"
		const sumAndLength = "\x00\x00\x00\x00" + "\x00\x00\x00\x00"
		return header + noText + sumAndLength
	}
	const skippable, length = "\x5e\x2a\x4d\x18", "\x05\x00\x00\x00"
	return skippable + length + "evmap"
}

func endsWith(content *io.SectionReader, suffix string) bool {
	end := make([]byte, len(suffix))
	_, err := content.ReadAt(end, content.Size()-int64(len(end)))
	return err == nil && string(end) == suffix
}

// readToEnd decompresses a whole file, and notes how its text ends.
func (o *Output) readToEnd(content io.Reader, compression string) error {
	text, err := decompressStrictly(content, compression)
	if err != nil {
		return err
	}
	defer text.Close()
	buffer := make([]byte, 64<<10)
	for {
		n, err := text.Read(buffer)
		o.noteEnd(buffer[:n])
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// decompressStrictly takes no padding after gzip, at which other programs stop reading.
func decompressStrictly(content io.Reader, compression string) (io.ReadCloser, error) {
	if compression == ".gz" {
		return gzip.NewReader(content)
	}
	return Decompress(content)
}

func (o *Output) noteEnd(text []byte) {
	if len(text) > 0 {
		o.inLine = !bytes.ContainsAny(text[len(text)-1:], "\r\n")
	}
}

// EndsLine reports false for a plain file whose last line has no end.
func EndsLine(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return true
	}
	defer file.Close()
	last := []byte{'\n'}
	if _, compression := SplitCompression(name); compression == "" {
		if size, err := file.Seek(0, io.SeekEnd); err == nil && size > 0 {
			_, _ = file.ReadAt(last, size-1) // if it fails, nothing is added
		}
	}
	return last[0] == '\n' || last[0] == '\r'
}

// endCompression ends what has been compressed.
func (o *Output) endCompression() error {
	if o.compressor == nil || o.hadContent && !o.written {
		return nil
	}
	if err := o.compressor.Close(); err != nil || !o.live || o.inLine {
		return err
	}
	_, compression := SplitCompression(o.file.Name())
	_, err := o.file.WriteString(seal(compression))
	return err
}
