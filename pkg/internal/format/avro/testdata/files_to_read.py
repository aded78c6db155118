"""Has fastavro write files, each beside the JSON lines that it has to be read as."""
import json
import uuid
from datetime import date, datetime, time, timezone
from decimal import Decimal

import fastavro


def write(name, schema, rows, lines, **options):
    with open(name + ".avro", "wb") as out:
        fastavro.writer(out, schema, rows, **options)
    with open(name + ".avro.want", "w", encoding="utf-8") as out:
        out.writelines(line + "\n" for line in lines)


def compact(row):
    return json.dumps(row, ensure_ascii=False, separators=(",", ":"))


def record(name, **fields):
    return {"type": "record", "name": name, "fields": [{"name": key, "type": kind} for key, kind in fields.items()]}


def logical(base, name, **more):
    return {"type": base, "logicalType": name, **more}


def types():
    at = datetime(2024, 1, 31, 10, 0, 0, 120000)
    wide = "-12345678901234567890123456.78"
    columns = {
        "f32": ("float", 0.1, "0.1"),
        "far": ("double", float("-inf"), '"-Infinity"'),
        "raw": ("bytes", b"\x00\xff", '"AP8="'),
        "price": (logical("bytes", "decimal", precision=6, scale=2), Decimal("19.90"), "19.90"),
        "wide": (logical("fixed", "decimal", size=16, precision=38, scale=2) | {"name": "w"}, Decimal(wide), wide),
        "day": (logical("int", "date"), date(1, 1, 1), '"0001-01-01"'),
        "clock": (logical("long", "time-micros"), time(14, 30, 0, 500000), '"14:30:00.5"'),
        "instant": (logical("long", "timestamp-millis"), at.replace(tzinfo=timezone.utc), '"2024-01-31T10:00:00.12Z"'),
        "local": (logical("long", "local-timestamp-micros"), at, '"2024-01-31T10:00:00.12Z"'),
        "id": (logical("string", "uuid"), uuid.UUID(int=255), '"00000000-0000-0000-0000-0000000000ff"'),
        "mood": ({"type": "enum", "name": "m", "symbols": ["sad", "glad"]}, "glad", '"glad"'),
    }
    schema = record("Types", **{name: ["null", kind] for name, (kind, _, _) in columns.items()})
    rows = [{name: value for name, (_, value, _) in columns.items()}, dict.fromkeys(columns)]
    texts = ",".join(f'"{name}":{text}' for name, (_, _, text) in columns.items())
    write("types", schema, rows, ["{" + texts + "}", compact(rows[1])])


def many_rows():
    link = record("shop.Link", n="int", next=["null", "Link"])
    schema = record("Row", id="long", any=["null", "long", "string"], chain=link, by={"type": "map", "values": "shop.Link"})
    rows = []
    for i in range(20_000):
        chain = {"n": i, "next": {"n": -i, "next": None} if i % 2 else None}
        rows.append({"id": i**4, "any": [None, i, f'Röd "{i}"' * 30][i % 3], "chain": chain, "by": dict.fromkeys("zb"[:i % 3], chain)})
    lines = [compact(row) for row in rows]
    for codec in "null", "deflate", "bzip2", "xz":
        write(codec, schema, rows, lines, codec=codec)
    write("one-block", schema, rows, lines, sync_interval=2**30)


def other_tops():
    rows = [{"a": 1}, "text", None, {"b": [2]}]
    schema = ["null", "string", record("A", a="int"), record("B", b={"type": "array", "items": "int"})]
    write("union", schema, rows, map(compact, rows))


types()
many_rows()
other_tops()
