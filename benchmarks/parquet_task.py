"""JSON lines, plain and gzipped, to a Snappy Parquet file, beside DuckDB, ClickHouse, pyarrow and Polars; and XML."""

import gzip
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from flat_task import CORES, DUCKDB_EVENTS, TABLE, sql_text
from inputs import Inputs
from samples import Process, Sample, peer, run_quietly, time_processes
from serial_share import serial_share

PEERS = Path(__file__).parent / "parquet_peers.py"
DUCKDB = "COPY (SELECT * FROM " + DUCKDB_EVENTS + ") TO {target} (FORMAT parquet, COMPRESSION snappy);"
ENGINES = ("rowlens", "DuckDB", "ClickHouse")


@dataclass(frozen=True)
class Converters:
    """The commands that convert `events`. Each writes NAME.parquet in `folder`."""

    rowlens: Path
    duckdb: str
    folder: Path

    @property
    def script(self) -> list[str | Path]:
        """The Python peers are in the environment that DuckDB is in."""
        return [Path(self.duckdb).parent / "python3", "-B", PEERS]

    def output(self, name: str) -> Path:
        return self.folder / f"{name}.parquet"

    def checksum(self, output: Path) -> str:
        command = [*self.script, "checksum", output]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()

    def process(self, name: str, source: Path, threads: int, table: Path = TABLE) -> Process:
        target = self.output(name)
        files = source / "*.gz" if source.is_dir() else source
        if name == "rowlens":
            call: list[str | Path] = [self.rowlens, "read", "--ddl", table, source, "-o", target]
            return Process(name, [*call, f"--threads={threads}"], target, self.checksum)
        if name == "DuckDB":
            query = f"SET threads = {threads}; " + DUCKDB.format(source=sql_text(files), target=sql_text(target))
            return Process(name, [self.duckdb, "-no-init", "-c", query], target, self.checksum)
        return Process(
            name, [*self.script, name, files, target, str(threads)], target, self.checksum, times_itself=True
        )

    def print_sizes(self, title: str, names: Sequence[str]) -> None:
        sizes = {name: self.output(name).stat().st_size for name in names}
        shown = (f"{name} {size:,} ({size / sizes['pyarrow']:.3f})" for name, size in sizes.items())
        print(f"\n{title}, bytes written (x pyarrow):", ", ".join(shown), file=sys.stderr)

    def print_serial_share(self, source: Path, rounds: int) -> None:
        if perf := peer("perf", "the serial share"):
            process = self.process("rowlens", source, CORES)
            share = statistics.median(serial_share(perf, process) for _ in range(rounds))
            print(f"\nparquet, {source.stem}, CPU time that only one thread can do: {share:.1%}", file=sys.stderr)


def gzipped(source: Path, count: int) -> Path:
    """A folder beside `source` with its lines in `count` gzip files."""
    folder = source.with_name(f"{source.stem}-in-{count}")
    if not folder.exists():
        lines = source.read_bytes().splitlines(keepends=True)
        (partial_folder := folder.with_suffix(".partial")).mkdir(exist_ok=True)
        for number in range(count):
            share = lines[len(lines) * number // count : len(lines) * (number + 1) // count]
            (partial_folder / f"{number:03}.jsonl.gz").write_bytes(gzip.compress(b"".join(share), compresslevel=6))
        partial_folder.replace(folder)
    return folder


def measure(rowlens: Path, inputs: Inputs, rounds: int) -> Iterator[Sample]:
    events, bank = inputs.get("events.jsonl"), inputs.get("bank.xml")
    assert events and bank, "they are generated"
    if not (duckdb := peer("duckdb", "parquet")):
        return
    with tempfile.TemporaryDirectory() as folder:
        converters = Converters(rowlens, duckdb, Path(folder))
        everyone = (*ENGINES, "pyarrow", "Polars")
        for task, threads in (("parquet", 1), ("parquet on all cores", CORES)):
            yield from time_processes(
                task, events, [converters.process(name, events, threads) for name in everyone], rounds
            )
        converters.print_sizes("parquet, events", everyone)
        converters.print_serial_share(events, rounds)

        for task, count in (("parquet from one gzip file", 1), ("parquet from 200 gzip files", 200)):
            processes = [converters.process(name, gzipped(events, count), CORES) for name in ENGINES]
            yield from time_processes(task, events, processes, rounds)

        from_xml = converters.process("rowlens", bank, CORES, TABLE.with_name("bank.sql"))
        yield from time_processes("parquet on all cores", bank, [from_xml], rounds)
        run_quietly([*converters.script, "rewrite", converters.output("rowlens"), converters.output("pyarrow"), "1"])
        converters.print_sizes("parquet, bank", ["rowlens", "pyarrow"])
