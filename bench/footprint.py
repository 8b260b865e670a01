"""How fast Ovid starts, and how much memory it holds."""

from __future__ import annotations

import re
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from bench.measure import BENCH, BUILT, OVID, Options, check_work, median_rates, meter, ovid_run
from bench.table import Row, Target

SPEC = BENCH / "specs/sin.mr"
STARTS = 200


def start(options: Options) -> Iterator[Row]:
    def microseconds(*command: object) -> float:
        return meter(command, STARTS)[0].wall / STARTS * 1e6

    ours, empty = median_rates(
        [lambda: microseconds(OVID, "check", SPEC), lambda: microseconds(BUILT / "empty")], options
    )
    yield Row("start", "ovid check", ours, "microseconds")
    yield Row("start", "empty C program", empty, "microseconds", ours / empty, Target(at_most=5))


def resident(pid: int) -> int:
    """The peak sizes of a process and its descendants, added up, in KiB."""
    try:
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return (int(peak[1]) if peak else 0) + sum(resident(int(child)) for child in children)


def megabytes(groups: int) -> float:
    peak = 0
    with subprocess.Popen(
        ovid_run(SPEC, groups, jobs=2), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        while process.poll() is None:
            peak = max(peak, resident(process.pid))
            time.sleep(0.01)
        check_work(process.communicate()[0], groups)
    return peak * 1024 / 1e6


def memory(_: Options) -> Iterator[Row]:
    long, short = megabytes(100_000_000), megabytes(2_000_000)
    yield Row("memory", "100 million groups", long, "MB", None, Target(at_most=30))
    yield Row("memory", "2 million groups", short, "MB", long / short, Target(at_most=1.1))
