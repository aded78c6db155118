"""Has pyarrow and DuckDB write files, each beside the JSON lines that it has to be read as."""
import json
import uuid
from datetime import date, datetime, time
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq


def expect(name, lines):
    with open(name + ".parquet.want", "w", encoding="utf-8") as out:
        out.writelines(line + "\n" for line in lines)


def compact(row):
    return json.dumps(row, ensure_ascii=False, separators=(",", ":"))


def typed_rows(columns):
    """Returns a row with the JSON text of each column, and a row of nulls."""
    texts = ",".join(f'"{name}":{text}' for name, (*_, text) in columns.items())
    return ["{" + texts + "}", compact(dict.fromkeys(columns))]


def arrow_types():
    at = datetime(1969, 12, 31, 23, 59, 59, 120000)
    wide = "-" + "9" * 66 + ".0123456789"
    columns = {
        "i8": (pa.int8(), -128, "-128"),
        "u32": (pa.uint32(), 2**32 - 1, "4294967295"),
        "u64": (pa.uint64(), 2**64 - 1, "18446744073709551615"),
        "f16": (pa.float16(), 1.5, "1.5"),
        "f32": (pa.float32(), 0.1, "0.1"),
        "nan": (pa.float64(), float("nan"), '"NaN"'),
        "price": (pa.decimal128(6, 2), Decimal("19.90"), "19.90"),
        "wide": (pa.decimal256(76, 10), Decimal(wide), wide),
        "day": (pa.date32(), date(1, 1, 1), '"0001-01-01"'),
        "clock": (pa.time32("ms"), time(14, 30, 0, 500000), '"14:30:00.5"'),
        "fine": (pa.time64("ns"), 1, '"00:00:00.000000001"'),
        "local": (pa.timestamp("ms"), at, '"1969-12-31T23:59:59.12Z"'),
        "instant": (pa.timestamp("ns", "Asia/Tokyo"), 1, '"1970-01-01T00:00:00.000000001Z"'),
        "id": (pa.uuid(), uuid.UUID(int=255).bytes, '"00000000-0000-0000-0000-0000000000ff"'),
        "document": (pa.json_(), '{"n": 1.50}', '{"n":1.50}'),
        "raw": (pa.binary(2), b"\x00\xff", '"AP8="'),
        "nothing": (pa.null(), None, "null"),
        "days": (pa.map_(pa.int32(), pa.list_(pa.date32())), [(7, [date(2024, 1, 31), None])], '{"7":["2024-01-31",null]}'),
    }
    table = pa.table({name: pa.array([value, None], kind) for name, (kind, value, _) in columns.items()})
    ways = {
        "types": {},
        "types-plain": {"use_dictionary": False, "store_decimal_as_integer": True},
        "types-old": {"use_deprecated_int96_timestamps": True, "use_compliant_nested_type": False},
    }
    for name, options in ways.items():
        pq.write_table(table, name + ".parquet", **options)
        expect(name, typed_rows(columns))


def duckdb_types():
    columns = {
        "span": ("interval '14 months 3 days 90 minutes'", '"P1Y2M3DT1H30M"'),
        "mood": ("'sad'::enum('sad', 'glad')", '"sad"'),
        "price": ("-0.05::decimal(4, 2)", "-0.05"),
        "huge": ("'12345678901234567890123456789012345.678'::decimal(38, 3)", "12345678901234567890123456789012345.678"),
        "stamp": ("timestamptz '2024-01-31 12:00:00.12+02'", '"2024-01-31T10:00:00.12Z"'),
        "document": ("'[1, {}]'::json", "[1,{}]"),
        "shape": ("{'a': [1, 2], 'b': 19.90}::variant", '{"a":[1,2],"b":19.90}'),
    }
    values = ", ".join(f"case when range = 0 then {sql} end as {name}" for name, (sql, _) in columns.items())
    duckdb.sql(f"copy (select {values} from range(2)) to 'duckdb-types.parquet'")
    expect("duckdb-types", typed_rows(columns))


def many_rows():
    def row(i):
        parts = [{"n": None if j == 1 else j, "tags": ["t"] * (j % 3)} for j in range(i % 4)]
        return {
            "id": i * i * 1_000_003 % 2**62 - 2**40,
            "few": i // 1000,
            "ratio": None if i % 7 == 0 else i + 0.25,
            "ok": None if i % 11 == 0 else i % 3 == 0,
            "text": None if i % 5 == 0 else f'Röd "{i}" ' * (i % 60),
            "none": "last" if i == 29_999 else None,
            "parts": None if i % 13 == 0 else parts,
        }

    rows = [row(i) for i in range(30_000)]
    lines = [compact(row) for row in rows]
    table = pa.Table.from_pylist(rows)

    def write(name, **options):
        pq.write_table(table, name + ".parquet", write_page_checksum=True, **options)
        expect(name, lines)

    for version in "1.0", "2.0":
        for codec in "none", "snappy", "gzip", "brotli", "lz4", "zstd":
            write(f"{codec}-{version}", compression=codec, data_page_version=version, row_group_size=17_000)
        for ints, texts in ("DELTA_BINARY_PACKED", "DELTA_BYTE_ARRAY"), ("BYTE_STREAM_SPLIT", "DELTA_LENGTH_BYTE_ARRAY"):
            encodings = {"id": ints, "few": ints, "ratio": "BYTE_STREAM_SPLIT", "ok": "RLE", "text": texts, "none": texts}
            write(f"{texts}-{version}", use_dictionary=False, column_encoding=encodings, data_page_version=version)
    for version in "v1", "v2":
        for codec in "snappy", "zstd", "gzip":
            name = f"duckdb-{codec}-{version}"
            duckdb.sql(f"""copy (from 'none-1.0.parquet') to '{name}.parquet' (compression {codec}, parquet_version {version})""")
            expect(name, lines)


arrow_types()
duckdb_types()
many_rows()
