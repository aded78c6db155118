package unpack

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"
)

// prose returns text with runs, repeats near and far, and noise.
func prose(length int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	text := []byte("start")
	for len(text) < length {
		from := random.IntN(len(text))
		text = append(text, text[from:min(from+random.IntN(200), len(text))]...)
		text = append(text, bytes.Repeat([]byte("ab"), random.IntN(50))...)
		for range random.IntN(40) {
			text = binary.LittleEndian.AppendUint64(text, random.Uint64())
		}
	}
	return text[:length]
}

func pack(t *testing.T, codec Codec, data []byte) []byte {
	var packed bytes.Buffer
	var w io.WriteCloser
	switch codec {
	case None:
		return data
	case Snappy:
		return snappy.Encode(nil, data)
	case LZ4:
		block := make([]byte, lz4.CompressBlockBound(len(data)))
		n, _ := lz4.CompressBlock(data, block, nil)
		return block[:n]
	case HadoopLZ4:
		frame := binary.BigEndian.AppendUint32(nil, uint32(len(data)))
		for part := range slices.Chunk(data, 50_000) {
			block := pack(t, LZ4, part)
			frame = binary.BigEndian.AppendUint32(frame, uint32(len(block)))
			frame = append(frame, block...)
		}
		return frame
	case Deflate:
		w, _ = flate.NewWriter(&packed, 1)
	case Gzip:
		w = gzip.NewWriter(&packed)
	case Zstd:
		w, _ = zstd.NewWriter(&packed)
	case Brotli:
		w = brotli.NewWriterLevel(&packed, 1)
	default:
		w, _ = xz.NewWriter(&packed)
	}
	_, err := w.Write(data)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func streamed(d *Decoders, codec Codec, packed []byte) ([]byte, error) {
	stream, err := d.Open(codec, io.NewSectionReader(bytes.NewReader(packed), 0, int64(len(packed))), 1<<20)
	if err != nil {
		return nil, err
	}
	defer d.Release(stream)
	return io.ReadAll(stream)
}

func TestCodecs(t *testing.T) {
	data := prose(400_000)
	d := new(Decoders)
	for _, codec := range []Codec{None, Snappy, Deflate, Gzip, Zstd, Brotli, XZ, LZ4, HadoopLZ4} {
		packed := pack(t, codec, data)
		if got, err := d.Append([]byte("x"), codec, packed, len(data)); err != nil || !bytes.Equal(got[1:], data) {
			t.Errorf("codec %d gives %d bytes, %v", codec, len(got), err)
		}
		if _, err := d.Append(nil, codec, packed, len(data)-1); err == nil {
			t.Errorf("codec %d goes past its limit", codec)
		}
		hasEnd := codec != None && codec != LZ4
		if got, err := d.Append(nil, codec, packed[:len(packed)/2], len(data)); hasEnd && err == nil {
			t.Errorf("codec %d gives %d bytes for half its data", codec, len(got))
		}
		if !codec.Streams(1 << 30) {
			continue
		}
		if got, err := streamed(d, codec, packed); err != nil || !bytes.Equal(got, data) {
			t.Errorf("the stream of codec %d gives %d bytes, %v", codec, len(got), err)
		}
	}
}

func TestSnappyStreamOfNearCopiesStaysSmall(t *testing.T) {
	data := prose(900_000)
	packed := binary.AppendUvarint(nil, uint64(len(data)))
	for part := range slices.Chunk(data, snappyReach) {
		block := snappy.Encode(nil, part)
		_, lengthSize := binary.Uvarint(block)
		packed = append(packed, block[lengthSize:]...)
	}
	stream, _ := newSnappyStream(io.NewSectionReader(bytes.NewReader(packed), 0, int64(len(packed))), 64<<10)
	if got, err := io.ReadAll(stream); err != nil || !bytes.Equal(got, data) {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func FuzzSnappyStream(f *testing.F) {
	f.Add(snappy.Encode(nil, prose(2000)))
	f.Add(snappy.Encode(nil, bytes.Repeat([]byte("abc"), 60_000)))
	f.Fuzz(func(t *testing.T, packed []byte) {
		if length, err := snappy.DecodedLen(packed); err != nil || length > 1<<20 {
			return
		}
		got, err := streamed(new(Decoders), Snappy, packed)
		want, wantErr := snappy.DecodeStrict(nil, packed)
		if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want) {
			t.Fatalf("got %d bytes, %v; want %d, %v", len(got), err, len(want), wantErr)
		}
	})
}

func TestWindowTakesMemoryOnlyForWhatComes(t *testing.T) {
	var w Window
	w.Stream(iotest.OneByteReader(strings.NewReader("\x96\x01abc")), 1<<30)
	if n, err := w.Uvarint(); n != 150 || err != nil {
		t.Errorf("got %d, %v", n, err)
	}
	w.Stream(bytes.NewReader(prose(100_000)), 1<<30)
	if _, err := w.Take(1 << 30); !errors.Is(err, ErrShort) || len(w.buffer) > 1<<20 {
		t.Errorf("got %v with %d bytes", err, len(w.buffer))
	}
	if _, err := w.Take(-1); !errors.Is(err, ErrShort) {
		t.Errorf("got %v", err)
	}
	w.Stream(bytes.NewReader(prose(100_000)), 50_000)
	if _, err := w.Take(60_000); err == nil || !strings.Contains(err.Error(), "--max-event-size") {
		t.Errorf("got %v", err)
	}
}
