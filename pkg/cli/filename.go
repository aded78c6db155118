package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/format/formats"
)

// The extensions that are well known as something that evmap may not write. One
// that the table of formats writes is never looked for here.
const (
	archiveExtensions = ".7z .br .bz .bz2 .bzip2 .cab .gzip .jar .lz .lz4 .lzma .lzo .rar .snappy .svgz .sz .tar " +
		".tbz .tbz2 .tgz .txz .tzst .xz .z .zip .zstd"
	databaseExtensions = ".db .db3 .sqlite .sqlite3"
	binaryExtensions   = ".accdb .arrow .bmp .bson .cbor .dbf .doc .docx .dta .duckdb .feather .gif .gpkg .h5 .hdf5 " +
		".jpeg .jpg .mdb .msgpack .npy .npz .numbers .ods .odt .orc .pb .pcap .pdf .pickle .pkl .png .ppt .pptx " +
		".rds .sas7bdat .sav .shp .webp .xls .xlsb .xlsm"
	// A template can write these.
	textExtensions = ".cef .edi .htm .html .ics .ini .markdown .md .properties .psv .rst .rtf .tab .tex .toml .ttl " +
		".vcf .xsl .xslt"
	// These promise no format.
	neutralExtensions = ".bak .dat .data .geojson .har .json5 .jsonld .log .new .out .part .temp .tmp .txt"
)

func isAmong(extension, extensions string) bool {
	return slices.Contains(strings.Fields(extensions), extension)
}

// extensionOf returns the last extension of a file's name that is not a compression which evmap writes.
func extensionOf(name string) string {
	name, _ = fileio.SplitCompression(name)
	return strings.ToLower(filepath.Ext(name))
}

// isArchive reports whether a name promises a compression or an archive that evmap does not write.
func isArchive(name string) bool { return isAmong(extensionOf(name), archiveExtensions+" .gz .zst") }

func isCompressed(name string) bool {
	_, compression := fileio.SplitCompression(name)
	return compression != "" || isArchive(name)
}

// checkOutputName refuses an -o whose name promises what the file would not hold.
// Where that is less than sure, it adds a warning.
func (c *conversion) checkOutputName(w *work, o *output) error {
	name := o.likeFile
	switch {
	case name == "":
		return nil
	case fileio.IsDirect(name):
		return checkDevice(name, w.program.FormatOf(o.Destination))
	case isArchive(name):
		return fmt.Errorf("%s: evmap cannot write %s; it compresses a file whose name ends in .gz or .zst",
			o.name, extensionOf(name))
	case c.namesOutputFormat() || o.ownFormat != "":
		return nil
	}
	told := formats.All().Writable().OfFile(name)
	var err error
	if told == "" {
		err = checkWritable(name, w.program.Layout().Templates != nil)
	} else {
		err = checkBinaryName(o.name, told, w.program)
	}
	if err != nil {
		return err
	}
	if doubt := doubtName(name, told, w.program); doubt != "" {
		w.warnings = append(w.warnings, doubt)
	}
	return nil
}

// checkDevice refuses a binary format for a terminal that -o names, as with /dev/stdout.
func checkDevice(name, formatName string) error {
	f, _ := formats.All().Named(formatName)
	info, err := os.Stat(name)
	if !f.Binary || err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return nil // and a named pipe is not opened, which its reader would notice
	}
	device, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer device.Close()
	if isTerminal(device) {
		return fmt.Errorf("%s is not text, so it is not written to %s, which is a terminal", f.Name, name)
	}
	return nil
}

// checkBinaryName refuses to put another format in a file whose name tells a binary one, which nothing would open.
func checkBinaryName(name, told string, program *engine.Program) error {
	f, _ := formats.All().Named(told)
	written := outputFormatOf(program)
	switch {
	case !f.Binary || written.Name == told:
		return nil
	case program.Layout().Templates != nil && written.ReadTemplate == nil:
		return fmt.Errorf("%s: the mapping's template writes %s, so the output cannot be %s", name, written.Name, told)
	}
	return fmt.Errorf("%s: the mapping writes %s; add --to %s to get what the name says", name, written.Name, told)
}

// doubtName returns a warning if a file may not get what its name says, which is the format told or an unknown one.
func doubtName(name, told string, program *engine.Program) string {
	written := program.OutputFormat()
	extension := extensionOf(name)
	isAnyText := written == formats.DefaultForTemplates().Name
	isChosen := program.Layout().Templates != nil || program.OutputOptions().Has("format")
	saysNothing := isAmong(extension, neutralExtensions) || !strings.ContainsFunc(extension, unicode.IsLetter)
	switch {
	case told == written || isAnyText || saysNothing:
		return ""
	case told != "":
		return fmt.Sprintf("%s gets %s, as the mapping says, though its name says %s", name, written, told)
	case !isChosen:
		return fmt.Sprintf("%s gets %s, since %s tells no format; --to names one", name, written, extension)
	}
	return ""
}

// checkWritable refuses a name that is known for a format which evmap does not write.
func checkWritable(name string, isTemplate bool) error {
	extension := extensionOf(name)
	isText := isAmong(extension, textExtensions)
	switch {
	case isAmong(extension, databaseExtensions):
		return fmt.Errorf("%s is the name of a database; to load a table, write -o sqlite:%[1]s -O table=NAME", name)
	case isText && isTemplate:
	case isText, isAmong(extension, binaryExtensions), formats.All().OfFile(name) != "":
		return fmt.Errorf("%s: evmap cannot write %s; it writes %s",
			name, extension, strings.Join(formats.All().Writable().Names(), ", "))
	}
	return nil
}

// namesOutputFormat reports whether the command line itself says which format to write.
func (c *conversion) namesOutputFormat() bool {
	setsFormat := func(pair string) bool { return strings.HasPrefix(pair, "format=") }
	return c.to.value != "" || slices.ContainsFunc(c.outOpts, setsFormat)
}
