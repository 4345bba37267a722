"""Measurements: taking them of whole processes, checking that they agree, and printing them."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO


@dataclass(frozen=True)
class Sample:
    """One round of one contender. Round 0 warms up, and its time does not count."""

    task: str
    input: str
    contender: str
    round: int
    seconds: float
    size: int
    checksum: str
    peak_bytes: int | None = None
    allocations: float | None = None  # For each record.
    records: int | None = None


@dataclass(frozen=True)
class Process:
    """A contender that is a whole process. `read_back` gives a checksum of the values in its `output`."""

    name: str
    command: Sequence[str | Path]
    output: Path
    read_back: Callable[[Path], str]
    times_itself: bool = False  # It prints the seconds of its work, which leave out an interpreter's start.


def checksum(rows: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for row in rows:
        digest.update(repr(row).encode())
    return digest.hexdigest()[:16]


def peer(program: str, task: str) -> str | None:
    found = shutil.which(program)
    if not found:
        print(f"Left out: {task}, which needs {program} on PATH", file=sys.stderr)
    return found


def run_quietly(command: Sequence[str | Path], stdin: IO[bytes] | None = None) -> None:
    subprocess.run(command, check=True, stdin=stdin or subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def peak_of(command: Sequence[str | Path], stdin: IO[bytes] | None = None) -> int:
    """Runs it under GNU time: a child of this script would start with the script's own peak."""
    with tempfile.NamedTemporaryFile("r") as kibibytes:
        run_quietly(["time", "--format=%M", f"--output={kibibytes.name}", *command], stdin)
        return int(kibibytes.read()) * 1024


def seconds_of(process: Process) -> float:
    # Replacing a file is other work: rowlens then waits for the disk, so that a crash cannot lose both versions.
    process.output.unlink(missing_ok=True)
    if process.times_itself:
        return float(subprocess.run(process.command, check=True, stdout=subprocess.PIPE).stdout)
    start = time.perf_counter()
    run_quietly(process.command)
    return time.perf_counter() - start


def time_processes(task: str, source: Path, processes: Sequence[Process], rounds: int) -> Iterator[Sample]:
    """Runs them in turn, by the wall clock. Round 0 takes their peak memory, and reads back what they write."""
    size = source.stat().st_size
    for process in processes:
        peak = peak_of(process.command)
        yield Sample(task, source.name, process.name, 0, 0, size, process.read_back(process.output), peak)
    for number in range(1, rounds + 1):
        for process in processes:
            yield Sample(task, source.name, process.name, number, seconds_of(process), size, "")


def best_rounds(samples: Sequence[Sample]) -> list[Sample]:
    """Of each contender in one heat, the fastest first."""
    best: dict[str, Sample] = {}
    for sample in sorted(samples, key=lambda sample: sample.seconds):
        if sample.round > 0:
            best.setdefault(sample.contender, sample)
    return list(best.values())


def report(samples: Sequence[Sample]) -> bool:
    """Prints each contender's best round on one task and input; or, if their checksums differ, those. True if not."""
    print(f"\n{samples[0].task}, {samples[0].input}")
    for number in sorted({sample.round for sample in samples}):
        checksums = {sample.contender: sample.checksum for sample in samples if sample.round == number}
        if len(set(checksums.values())) > 1:
            print("  the checksums DIFFER:", *(f"    {name}: {value}" for name, value in checksums.items()), sep="\n")
            return False

    best = best_rounds(samples)
    peers = [one for one in best if not one.contender.startswith("rowlens")]
    rows = [["", "MB/s", "peak MB", "allocs/record", *(f"x {peer.contender}" for peer in peers)]]
    for one in best:
        peaks = [other.peak_bytes for other in samples if other.contender == one.contender and other.peak_bytes]
        peak = f"{max(peaks) / 1e6:.2f}" if peaks else "-"
        allocations = "-" if one.allocations is None else f"{one.allocations:.3g}"
        ratios = (f"{peer.seconds / one.seconds:.2f}" for peer in peers)
        rows.append([one.contender, f"{one.size / one.seconds / 1e6:.1f}", peak, allocations, *ratios])
    name_width = max(18, *(len(row[0]) for row in rows))
    for name, *cells in rows:
        widths = (max(len(heading), 6) + 3 for heading in rows[0][1:])
        print(f"  {name:<{name_width}}" + "".join(map(str.rjust, cells, widths)))
    print(f"  checksum {samples[0].checksum}", flush=True)
    return True
