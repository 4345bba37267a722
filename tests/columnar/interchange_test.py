"""pyarrow and DuckDB read our files with the types and values of docs/reference/parquet.md, and we read theirs."""

import json
import subprocess
import sys
import unittest
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID

from columnar import BINARY, HAS_PARQUET, INTEGER, PARTS, STRING, ApiTest, lines, obj, skip

if not HAS_PARQUET:
    skip("built without Parquet")
try:
    import duckdb
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError as missing:
    skip(str(missing))

ID = "123e4567-e89b-12d3-a456-426614174000"
WIDE = 10**38 - 1

# A type; a value as it is read and printed, and as Python has it; Parquet's physical and logical types; DuckDB's.
HIVE = [
    ("boolean", True, True, "BOOLEAN", "None", "BOOLEAN"),
    ("tinyint", -128, -128, "INT32", "Int(bitWidth=8, isSigned=true)", "TINYINT"),
    ("smallint", -32768, -32768, "INT32", "Int(bitWidth=16, isSigned=true)", "SMALLINT"),
    ("int", -(2**31), -(2**31), "INT32", "None", "INTEGER"),
    ("bigint", 2**63 - 1, 2**63 - 1, "INT64", "None", "BIGINT"),
    ("float", 0.5, 0.5, "FLOAT", "None", "FLOAT"),
    ("double", 0.1, 0.1, "DOUBLE", "None", "DOUBLE"),
    ("decimal(9,2)", -1.25, Decimal("-1.25"), "FIXED_LEN_BYTE_ARRAY4", "Decimal(precision=9, scale=2)", "DECIMAL(9,2)"),
    ("decimal(18,1)", 0.5, Decimal("0.5"), "FIXED_LEN_BYTE_ARRAY8", "Decimal(precision=18, scale=1)", "DECIMAL(18,1)"),
    ("decimal(19,0)", -7, Decimal(-7), "FIXED_LEN_BYTE_ARRAY9", "Decimal(precision=19, scale=0)", "DECIMAL(19,0)"),
    ("decimal(38,0)", WIDE, Decimal(WIDE), "FIXED_LEN_BYTE_ARRAY16", "Decimal(precision=38", "DECIMAL(38,0)"),
    ("string", "é\0😀", "é\0😀", "BYTE_ARRAY", "String", "VARCHAR"),
    ("varchar(3)", "", "", "BYTE_ARRAY", "String", "VARCHAR"),
    ("char(3)", "a", "a", "BYTE_ARRAY", "String", "VARCHAR"),
    ("binary", "AP8=", b"\0\xff", "BYTE_ARRAY", "None", "BLOB"),
    ("date", "0001-01-01", date(1, 1, 1), "INT32", "Date", "DATE"),
    (
        "timestamp",
        "1969-12-31 23:59:59.999999",
        datetime(1969, 12, 31, 23, 59, 59, 999999),
        "INT64",
        "Timestamp(isAdjustedToUTC=false, timeUnit=microseconds",
        "TIMESTAMP",
    ),
]
OPENAPI = [
    ({"type": "boolean"}, False, False, "BOOLEAN", "None", "BOOLEAN"),
    ({"type": "integer", "format": "int16"}, -1, -1, "INT32", "Int(bitWidth=16, isSigned=true)", "SMALLINT"),
    ({"type": "integer", "format": "int32"}, 1, 1, "INT32", "None", "INTEGER"),
    (INTEGER, 1, 1, "INT64", "None", "BIGINT"),
    ({"type": "integer", "format": "int64"}, 2**40, 2**40, "INT64", "None", "BIGINT"),
    ({"type": "number", "format": "float"}, 1.5, 1.5, "FLOAT", "None", "FLOAT"),
    ({"type": "number"}, 0.1, 0.1, "DOUBLE", "None", "DOUBLE"),
    ({"type": "number", "format": "double"}, 0.1, 0.1, "DOUBLE", "None", "DOUBLE"),
    ({**STRING, "format": "byte", "enum": ["aGk="]}, "aGk=", "aGk=", "BYTE_ARRAY", "String", "VARCHAR"),
    ({**STRING, "format": "binary"}, "aGk=", b"hi", "BYTE_ARRAY", "None", "BLOB"),
    ({**STRING, "format": "uuid"}, ID, ID, "BYTE_ARRAY", "String", "VARCHAR"),
    ({**STRING, "format": "date"}, "9999-12-31", date(9999, 12, 31), "INT32", "Date", "DATE"),
    (
        {**STRING, "format": "date-time"},
        "2020-01-01T02:00:00.1239+02:00",
        datetime(2020, 1, 1, 0, 0, 0, 123900, timezone.utc),
        "INT64",
        "Timestamp(isAdjustedToUTC=true, timeUnit=microseconds",
        "TIMESTAMP WITH TIME ZONE",
    ),
    ({"type": "object"}, {"K": [1]}, '{"K":[1]}', "BYTE_ARRAY", "JSON", "JSON"),
]


def nested(value, as_map=dict):
    """Rows with `value` alone and in each container, then with NULL in its place, then empty, then NULL."""
    return [
        *({"v": each, "l": [each, value], "m": as_map([("k", each)]), "s": {"f": each}} for each in (value, None)),
        {"v": value, "l": [], "m": as_map([]), "s": {"f": value}},
        dict.fromkeys("vlms"),
    ]


def python_rows(table):
    table.validate(full=True)
    return table.to_pylist()


class Interchange(ApiTest):
    def setUp(self):
        super().setUp()
        self.file = str(self.folder / "ours.parquet")
        self.duck = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
        self.addCleanup(self.duck.close)
        self.duck.execute("SET arrow_lossless_conversion = true")

    def write(self, read, rows, *flags):
        self.call(*read, "-o", self.file, *flags, stdin=lines(rows))
        return pq.ParquetFile(self.file)

    def check_type(self, read, given, held, physical, logical, sql):
        file = self.write(read, nested(given))
        for column in (file.schema.column(at) for at in (0, 1, 3, 4)):
            self.assertEqual(column.physical_type + str(column.length or ""), physical)
            self.assertTrue(str(column.logical_type).startswith(logical), column.logical_type)
        table = file.read()
        self.assertEqual(python_rows(table), nested(held, list))
        stream = pa.ipc.open_stream(self.call(*read, "--to", "arrow", stdin=lines(nested(given))).stdout)
        self.assertEqual(python_rows(stream.read_all()), nested(UUID(ID) if held == ID else held, list))

        theirs = self.duck.read_parquet(self.file)
        self.assertEqual(list(map(str, theirs.types)), [sql, f"{sql}[]", f"MAP(VARCHAR, {sql})", f"STRUCT(f {sql})"])
        if sql.endswith("ZONE"):  # As Python values, these would need pytz.
            self.assertEqual(python_rows(theirs.to_arrow_table()), nested(held, list))
        else:
            self.assertEqual([dict(zip("vlms", row, strict=True)) for row in theirs.fetchall()], nested(held))

        theirs.write_parquet(str(self.folder / "duckdb.parquet"))
        pq.write_table(table, self.folder / "pyarrow.parquet")
        printed = self.call(*read, stdin=lines(nested(given))).stdout
        for name in ("ours", "duckdb", "pyarrow"):
            self.assertEqual(self.call("read", f"{name}.parquet").stdout, printed, name)

    def test_each_hive_type(self):
        for name, *expected in HIVE:
            with self.subTest(name):
                columns = f"V {name}, l array<{name}>, m map<string,{name}>, s struct<F:{name}>"
                self.check_type(["read", "--schema", columns], *expected)

    def test_each_openapi_type(self):
        for schema, *expected in OPENAPI:
            with self.subTest(schema):
                each = {**schema, "nullable": True}
                row = obj(v=each, l={"items": each}, m={"additionalProperties": each}, s=obj(f=each))
                self.check_type([*self.api(row), "--use-required"], *expected)

    def message(self, file):
        """The file's schema on one line, without its scalars' logical types."""
        text = str(file.schema).split("\n", 1)[1].replace(" field_id=-1", "").replace(" (String)", "")
        return " ".join(text.split())

    def test_the_message_of_an_openapi_schema(self):
        inner = {**obj(a=INTEGER), "additionalProperties": {"items": STRING}, "nullable": True}
        read = self.api({**obj(Id=INTEGER, o=inner, u={"oneOf": [INTEGER, STRING]}), "title": "Order"})
        file = self.write([*read, "--parquet-json"], [{"Id": 1, "u": "x"}, {"Id": 2, "o": {"a": 3, "z": [""]}, "u": 4}])
        self.assertEqual(
            self.message(file),
            "required group Order { required int32 Id; optional group o { required int32 a; "
            "required group additionalProperties (Map) { repeated group key_value { required binary key; "
            "required group value (List) { repeated group list { required binary element; } } } } } "
            "required group u { optional int32 member0; optional binary member1; } }",
        )
        self.assertEqual(file.metadata.metadata, {b"rowlens.schema": b'{"version":1,"unions":[["u"]]}'})
        self.assertEqual(
            self.duck.read_parquet(self.file).fetchall(),
            [
                (1, None, {"member0": None, "member1": "x"}),
                (2, {"a": 3, "additionalProperties": {"z": [""]}}, {"member0": 4, "member1": None}),
            ],
        )
        file = self.write(self.api(obj(a=INTEGER)), [{"a": "x"}], "--on-error", "null")
        self.assertEqual(self.message(file), "required group ParquetSchema { optional int64 a; }")

    def test_the_message_of_a_table_with_no_rows(self):
        ddl = "CREATE TABLE db.Sales (M map<int,uniontype<int>>) PARTITIONED BY (day string)"
        file = self.write(["read", "--ddl", self.save("t.sql", ddl)], [])
        self.assertEqual(
            self.message(file),
            "required group sales { optional group m (Map) { repeated group key_value { required int32 key; "
            "optional group value { optional int32 member0; } } } optional binary day; }",
        )
        self.assertEqual(self.duck.read_parquet(self.file).fetchall(), [])
        self.assertEqual(self.rows("read", self.file), [])

    def test_writer_options(self):
        read = ["read", "--schema", "s string, t timestamp"]
        rows = [{"s": f"{n:0100}" if n else None, "t": n} for n in range(5000)]

        def chunk(*flags):
            file = self.write(read, rows, *flags)
            self.assertEqual(file.read()["s"].to_pylist(), [row["s"] for row in rows])
            return file.metadata.row_group(0).column(0)

        default = chunk()
        self.assertEqual((default.compression, default.has_dictionary_page), ("SNAPPY", True))
        statistics = default.statistics
        self.assertEqual((statistics.null_count, statistics.min, statistics.max), (1, rows[1]["s"], rows[-1]["s"]))
        for codec, name in [("none", "UNCOMPRESSED"), ("gzip", "GZIP"), ("zstd", "ZSTD")]:
            self.assertEqual(chunk("--compression", codec).compression, name)
            self.assertEqual(len(self.rows("read", self.file)), len(rows))
        plain = chunk("--no-dictionary")
        self.assertEqual(set(plain.encodings), {"PLAIN", "RLE"})
        small_pages = chunk("--no-dictionary", "--page-size", "1K")
        self.assertGreater(small_pages.total_uncompressed_size, plain.total_uncompressed_size)
        self.assertAlmostEqual(chunk("--row-group-size", "100K").total_uncompressed_size, 100_000, delta=15_000)
        for unit, ours in [("ms", "millis"), ("ns", "nanos")]:
            self.assertEqual(self.write(read, rows, "--timestamp-unit", ours).read()["t"].type, pa.timestamp(unit))

    def test_flat_rows_with_no_schema_are_typed_as_sql(self):
        rows = [{"i": 1, "o": {"big": 2**70, "x": 0.5}, "mixed": 1}, {"i": 2**40, "o": {"x": 2**53 + 1}, "mixed": "a"}]
        self.assertEqual(self.call("flatten", "-o", self.file, stdin=lines(rows)).stderr, "")
        found = pq.read_schema(self.file)
        self.assertEqual(found.types[:2] + found.types[3:], [pa.int64(), pa.decimal128(38, 0), pa.string()])
        self.assertEqual([field.nullable for field in found], [False, True, False, False])
        self.assertEqual(
            self.duck.read_parquet(self.file).fetchall(), [(1, 2**70, 0.5, "1"), (2**40, None, 2**53 + 1, "a")]
        )

    def test_types_that_only_others_write(self):
        long = "longer than twelve bytes"
        columns = [
            (pa.uint8(), 255, 255),
            (pa.uint16(), 65535, 65535),
            (pa.uint32(), 2**32 - 1, 2**32 - 1),
            (pa.uint64(), 2**64 - 1, 2**64 - 1),
            (pa.float16(), -1.5, -1.5),
            (pa.float64(), float("nan"), "NaN"),
            (pa.null(), None, None),
            (pa.large_string(), long, long),
            (pa.string_view(), long, long),
            (pa.binary_view(), b"hi", "aGk="),
            (pa.binary(2), b"hi", "aGk="),
            (pa.dictionary(pa.int8(), pa.string()), "a", "a"),
            (pa.decimal32(5, 1), Decimal("-1.5"), -1.5),
            (pa.decimal256(20, 1), Decimal("-1.5"), -1.5),
            (pa.date64(), date(1960, 1, 2), "1960-01-02"),
            (pa.time32("ms"), time(1, 2, 3, 400000), "01:02:03.4"),
            (pa.time64("us"), time(0, 0, 0, 1), "00:00:00.000001"),
            (pa.duration("s"), timedelta(seconds=90), 90),
            (pa.timestamp("ns", "Asia/Tokyo"), -1, "1969-12-31 23:59:59.999999999"),
            (pa.large_list(pa.list_(pa.int8(), 2)), [[1, 2], [3, None]], [[1, 2], [3, None]]),
            (pa.list_view(pa.large_list_view(pa.int8())), [[1, 2], [], None, [3]], [[1, 2], [], None, [3]]),
            (pa.map_(pa.date32(), pa.bool_()), [(0, True)], {"1970-01-01": True}),
            (pa.struct({"member0": pa.int8()}), {"member0": 1}, {"member0": 1}),
        ]
        table = pa.table({str(kind): pa.array([None, value], kind) for kind, value, _ in columns})
        expected = [dict.fromkeys(table.column_names), {str(kind): printed for kind, _, printed in columns}]
        for options in [
            {},
            {"store_schema": False, "data_page_version": "2.0", "compression": "lz4", "row_group_size": 1},
        ]:
            pq.write_table(table, self.file, **options)
            self.assertEqual(self.rows("read", self.file), expected)

    def test_an_instant_stays_one_when_it_is_stored_again(self):
        kinds = [pa.timestamp("ms", "Asia/Tokyo"), pa.timestamp("us", "UTC"), pa.timestamp("us")]
        pq.write_table(pa.table({str(kind): pa.array([1], kind) for kind in kinds}), self.file)
        self.call("read", self.file, "-o", "again.parquet")
        self.assertEqual(pq.read_schema(self.folder / "again.parquet").types, [pa.timestamp("ms", "UTC"), *kinds[1:]])
        self.assertEqual(self.rows("read", "again.parquet"), self.rows("read", self.file))

    def test_the_message_has_the_title_of_a_schema_in_another_file(self):
        self.save("pet.json", json.dumps({**obj(id=INTEGER), "title": "Pet"}))
        self.assertIn(" Pet {", str(self.write(self.api({"$ref": "pet.json"}), []).schema))

    def test_int96_keeps_nanoseconds_or_far_years(self):
        def stored(**columns):
            pq.write_table(pa.table(columns), self.file, use_deprecated_int96_timestamps=True)
            return ["read", self.file]

        fine, far = pa.array([1], pa.timestamp("ns")), pa.array([datetime(9999, 12, 31)], pa.timestamp("us"))
        self.assertEqual(self.rows(*stored(t=fine)), [{"t": "1970-01-01 00:00:00.000000001"}])
        self.assertEqual(self.rows(*stored(t=far)), [{"t": "9999-12-31 00:00:00"}])
        self.assert_refused(stored(a=fine, b=far), 1, "INT96")

    def test_sparks_legacy_calendar(self):
        def read(days, note, **options):
            noon = [day * 86_400_000_000 + 43_200_000_000 for day in days]
            columns = {"d": pa.array(days, pa.date32()), "t": pa.array(noon, pa.timestamp("us", "UTC"))}
            table = pa.table({"n": [[None]] * len(days), **columns})
            with pq.ParquetWriter(self.file, table.schema, store_schema=False, **options) as file:
                file.add_key_value_metadata({f"org.apache.spark.{key}": value for key, value in note.items()})
                file.write_table(table)
            return [(row["d"], row["t"]) for row in self.rows("read", self.file)]

        # Days since 1970, and their names in the Julian calendar. The Gregorian one has no 1000-02-29.
        days = {-719164: "0001-01-01", -354222: "1000-02-28", -354221: "1000-03-01", -354220: "1000-03-01"}
        days |= {-141428: "1582-10-04", -141427: "1582-10-15", 0: "1970-01-01"}
        rebased = [(name, f"{name} 12:00:00") for name in days.values()]
        for note in ({"version": "2.4.8"}, {"version": "3.5.1", "legacyDateTime": "", "timeZone": "UTC"}):
            self.assertEqual(read(list(days), note), rebased)
        for note in ({}, {"version": "3.0.0"}, {"version": "10.0.0"}):
            self.assertEqual(read([-141428], note), [("1582-10-14", "1582-10-14 12:00:00")])
        for note in ({"version": "3.0.1"}, {"version": "4.0.0", "legacyINT96": ""}):
            found = read([-141428], note, use_deprecated_int96_timestamps=True)
            self.assertEqual(found, [("1582-10-14", "1582-10-04 12:00:00")])
        if "time-zones" in PARTS:  # 04:00 in Los Angeles, whose local mean time was 7:52:58 behind UTC.
            note = {"version": "3.5.1", "legacyDateTime": "", "timeZone": "America/Los_Angeles"}
            self.assertEqual(read([-354220], note), [("1000-03-01", "1000-03-01 11:52:58")])

    def test_the_json_text_null_is_flattened_to_null_in_every_row(self):
        pq.write_table(pa.table({"j": pa.array(["null"] * 20, pa.json_())}), self.file)
        self.call("flatten", str(self.file), "-o", "flat.parquet")
        self.assertEqual(pq.read_table(self.folder / "flat.parquet")["j"].to_pylist(), [None] * 20)

    def test_json_text_of_others_is_checked_and_put_on_one_line(self):
        def stored(*texts):
            pq.write_table(pa.table({"j": pa.array(texts, pa.json_())}), self.file)
            return ["read", self.file]

        printed = self.call(*stored('{ "a" :\n[1.50, " b "] }', "null", " 1")).stdout
        self.assertEqual(printed, b'{"j":{"a":[1.50," b "]}}\n{"j":null}\n{"j":1}\n')
        for text in ("", "{", "word", '1,"w":2', 'null,"w":2', '1,"v":2', '1}\n{"v":2', "[01]"):
            self.assert_refused(stored(text), 1, "marked as JSON")

    def test_a_column_of_nulls_takes_the_type_of_another_file(self):
        pq.write_table(pa.table({"v": [None], "n": [1]}), self.folder / "a.parquet")
        pq.write_table(pa.table({"v": [[1]]}), self.folder / "b.parquet")
        self.assertEqual(self.rows("read", "a.parquet", "b.parquet"), [{"v": None, "n": 1}, {"v": [1], "n": None}])

    def test_a_long_value_that_a_dictionary_repeats_takes_little_memory(self):
        long = "x" * 300_000
        pq.write_table(
            pa.table({"s": pa.DictionaryArray.from_arrays([0] * 5000, [long])}), self.file, store_schema=False
        )
        # A child's peak counts that of the process which started it, so a small one stands between.
        measure = (
            "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True); "
            "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
        )
        call = [sys.executable, "-c", measure, BINARY, "read", "--limit", "1", self.file]
        row, peak_kib = subprocess.run(call, capture_output=True, check=True).stdout.splitlines()
        self.assertEqual(json.loads(row), {"s": long})
        self.assertLess(int(peak_kib), 600_000)

    def test_what_cannot_be_read_is_named(self):
        self.duck.sql("SELECT INTERVAL 1 DAY AS wait").write_parquet(self.file)
        self.assert_refused(["read", self.file], 1, "ours.parquet", "wait", "INTERVAL")
        self.duck.sql("SELECT 1::VARIANT AS anything").write_parquet(self.file)
        self.assert_refused(["read", self.file], 1, "ours.parquet", "anything", "VARIANT")
        for column, word in [
            (pa.array([1], pa.decimal256(60, 0)), "decimal(60,0)"),
            (pa.array([[([1], 1)]], pa.map_(pa.list_(pa.int8()), pa.int8())), "key"),
            (pa.array([b"\xff"]).view(pa.string()), "UTF-8"),
            (pa.array([{"a\0b": 1}]), "U+0000"),
            (pa.array([-1], pa.int32()).view(pa.time32("ms")), "within a day"),
            (pa.array([86_400_001], pa.int32()).view(pa.time32("ms")), "within a day"),
        ]:
            pq.write_table(pa.table({"odd": column}), self.file)
            self.assert_refused(["read", self.file], 1, "ours.parquet", "odd", word)
        pq.write_table(pa.table([[1], [2]], ["a", "a"]), self.file)
        self.assert_refused(["read", self.file], 1, "its columns: the name `a` is declared twice")

    def test_metadata_that_another_tool_has_kept(self):
        def stored(note):
            table = pa.table({"u": [{"other": 1}], "w": [{"member0": 1}]})
            pq.write_table(table.replace_schema_metadata({"rowlens.schema": json.dumps(note)}), self.file)
            return ["read", self.file]

        note = {"version": 1, "unions": [["u"], ["w"], ["gone"]], "later": True}
        self.assertEqual(self.rows(*stored(note)), [{"u": {"other": 1}, "w": {"0": 1}}])
        self.assert_refused(stored({"version": 2}), 1, "later rowlens")


if __name__ == "__main__":
    unittest.main()
