//go:build interop

package avro

import (
	"testing"

	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

func TestInteropRead(t *testing.T) { formattest.CheckFilesOf(t, Format(), "testdata/files_to_read.py") }
