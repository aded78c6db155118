"""Has other programs read what evmap has written. Run as: readers.py FUNCTION FILE..."""
import datetime
import json
import sys
from decimal import Decimal

import duckdb
import fastavro
import pyarrow
import pyarrow.compute
import pyarrow.parquet


def load_json(text):
    return json.loads(text, parse_float=Decimal)


def same(got, want):
    """Compare by value. A field that is absent is null, and a value without a type of its own is JSON text."""
    if isinstance(got, str) and not (isinstance(want, str) and got == want):
        return load_json(got) == want
    if isinstance(want, dict):
        got = dict(got)  # pyarrow gives a map as pairs
        return all(same(got.get(key), want.get(key)) for key in got.keys() | want.keys())
    if isinstance(want, list):
        return len(got) == len(want) and all(map(same, got, want))
    if isinstance(got, float):
        return Decimal(repr(got)) == want
    return got == want and isinstance(got, bool) == isinstance(want, bool)


def readings(file):
    if file.endswith(".avro"):
        with open(file, "rb") as stream:
            yield "fastavro", list(fastavro.reader(stream))
        return
    yield "pyarrow", pyarrow.parquet.read_table(file, page_checksum_verification=True).to_pylist()
    result = duckdb.read_parquet(file)
    yield "DuckDB", [dict(zip(result.columns, row)) for row in result.fetchall()]


def holds_events(file, events_file):
    with open(events_file, encoding="utf-8") as lines:
        events = [load_json(line) for line in lines]
    for reader, rows in readings(file):
        for got, want in zip(rows, events, strict=True):
            assert same(got, want), (reader, got, want)


def has_right_statistics(file):
    parquet = pyarrow.parquet.ParquetFile(file)
    assert parquet.num_row_groups > 1
    for number in range(parquet.num_row_groups):
        group, table = parquet.metadata.row_group(number), parquet.read_row_group(number)
        for chunk in map(group.column, range(group.num_columns)):
            if chunk.path_in_schema not in table.column_names:
                continue
            values, told = table[chunk.path_in_schema], chunk.statistics
            bounds = pyarrow.compute.min_max(values).as_py()
            assert (told.min, told.max, told.null_count) == (bounds["min"], bounds["max"], values.null_count), chunk
            if chunk.path_in_schema in ("id", "site"):
                assert chunk.has_dictionary_page == (chunk.path_in_schema == "site"), chunk
    for condition in "id = 7", "site = ''", "wide < 0", "ratio = 0", "price < -9.5", "note >= 'é'":
        count = f"select count(*) filter ({condition}) from '{file}'"
        skipping = f"select count(*) from '{file}' where {condition}"
        assert duckdb.sql(skipping).fetchall() == duckdb.sql(count).fetchall() != [(0,)], condition


MOMENT = datetime.datetime(1969, 12, 31, 23, 59, 59, 120001, datetime.UTC)
TYPED_COLUMNS = {
    "small": (pyarrow.int32(), -(2**31)),
    "large": (pyarrow.int64(), 2**63 - 1),
    "single": (pyarrow.float32(), 0.5),
    "double": (pyarrow.float64(), float("-inf")),
    "cents": (pyarrow.decimal128(5, 2), Decimal("-19.90")),
    "money": (pyarrow.decimal128(18, 4), Decimal("1.0000")),
    "wide": (pyarrow.decimal128(30, 10), Decimal("-12345678901234567890.1234567891")),
    "wider": (pyarrow.decimal256(60, 1), Decimal("9" * 59 + ".5")),
    "day": (pyarrow.date32(), datetime.date(1, 1, 1)),
    "clock": (pyarrow.time64("us"), MOMENT.time()),
    "moment": (pyarrow.timestamp("us", "UTC"), MOMENT),
    "local": (pyarrow.timestamp("us"), MOMENT.replace(tzinfo=None)),
    "days": (pyarrow.list_(pyarrow.date32()), [MOMENT.date(), None]),
    "inner": (pyarrow.struct({"at": pyarrow.timestamp("us", "UTC"), "f": pyarrow.float32()}), {"at": MOMENT, "f": 1.5}),
    "absent": (pyarrow.list_(pyarrow.struct({"cents": pyarrow.decimal128(5, 2)})), []),
    "counts": (pyarrow.map_(pyarrow.string(), pyarrow.int32()), {"a": 1}),
    "raw": (pyarrow.binary(), b"\x00\xff"),
    "raws": (pyarrow.list_(pyarrow.binary()), [b"", None]),
    "text": (pyarrow.string(), "2024-01-31"),
}


def typed_table():
    return pyarrow.table({name: pyarrow.array([v, None], kind) for name, (kind, v) in TYPED_COLUMNS.items()})


def write_typed(file):
    pyarrow.parquet.write_table(typed_table(), file)


def holds_typed(file):
    if file.endswith(".avro"):
        got, want = next(readings(file))[1], typed_table().to_pylist(maps_as_pydicts="strict")
    else:
        got, want = pyarrow.parquet.read_table(file), typed_table()
    assert got == want, (got, want)


globals()[sys.argv[1]](*sys.argv[2:])
