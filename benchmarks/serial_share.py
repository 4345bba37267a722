"""The share of a conversion's CPU time that only one thread can do, from the call stacks that perf samples."""

import re
import subprocess
import tempfile
from pathlib import Path

from samples import Process, run_quietly

# Any thread may take these tasks: reading a piece or a file, and encoding or compressing pages.
SHARED_TASK = re.compile(r"slot::run|thread_team::run_next|scheduler::run_(task|lane|page)")


def serial_share(perf: str, process: Process) -> float:
    """Runs it, and returns the share of the samples in which its first thread is in no shared task. That includes the
    start and the end of the process, and any stack that perf cannot unwind."""
    process.output.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        profile = Path(folder, "perf.data")
        sampling = ["--quiet", "--freq=5000", "--call-graph=dwarf,32768", "--mmap-pages=32M"]
        run_quietly([perf, "record", *sampling, "--output", profile, "--", *process.command])
        script: list[str | Path] = [perf, "script", "--no-inline", "--fields=pid,tid,ip,sym", "--input", profile]
        stacks = subprocess.run(script, check=True, capture_output=True, text=True).stdout.strip().split("\n\n")
    on_first_thread = (stack for stack in stacks if re.match(r"\s*(\d+)/\1\s", stack))
    return sum(not SHARED_TASK.search(stack) for stack in on_first_thread) / len(stacks)
