"""Times contestants in turns, so that a slow spell of the machine hits them alike."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

from bench.table import Row, Target

BENCH = Path(__file__).resolve().parent
BUILT = BENCH.parent / "build/bench"
OVID = Path(os.environ.get("OVID", BENCH.parent / "build/ovid")).resolve()


class Options(NamedTuple):
    seconds: float
    repeats: int
    seed: int


class Cost(NamedTuple):
    wall: float
    cpu: float


@dataclass
class Contestant:
    name: str
    work: Callable[[int], Cost]  # does that many groups
    target: Target | None = None


def meter(command: Sequence[object], times: int = 1) -> tuple[Cost, str]:
    """What a command that must succeed costs, and what it prints."""
    words = [str(word) for word in command]
    done = subprocess.run(
        [str(BUILT / "meter"), str(times), *words], capture_output=True, text=True
    )
    if done.returncode:
        raise SystemExit(f"failed: {' '.join(words)}\n{done.stdout}{done.stderr}")
    output, _, figures = done.stdout.rstrip().rpartition("\n")
    return Cost(*map(float, figures.split())), output


def program(*command: object, after: Sequence[object] = ()) -> Callable[[int], Cost]:
    """A program that takes the number of groups as an argument."""
    return lambda groups: meter([*command, groups, *after])[0]


def ovid_run(spec: Path, groups: int, jobs: int = 1, seed: int = 1) -> list[str]:
    options = f"--json --groups {groups} --jobs {jobs} --seed {seed}"
    return [str(OVID), "run", str(spec), *options.split()]


def check_work(output: str, groups: int) -> None:
    (relation,) = json.loads(output)["relations"]
    if relation["groups"] != groups or relation["runs"] < 2 * groups:
        raise SystemExit(f"Ovid did not make two runs for each of {groups} groups: {relation}")


def checked(command: Callable[[int], Sequence[object]]) -> Callable[[int], Cost]:
    """A command that prints Ovid's JSON, which must show all the work that was asked for."""

    def work(groups: int) -> Cost:
        cost, output = meter(command(groups))
        check_work(output, groups)
        return cost

    return work


def ovid(spec: Path, jobs: int = 1) -> Callable[[int], Cost]:
    return checked(lambda groups: ovid_run(spec, groups, jobs))


class Stopwatch:
    """Measures one contestant's rate, with the cost of starting it taken off."""

    def __init__(self, work: Callable[[int], Cost], clock: str, seconds: float) -> None:
        self.seconds_for: Callable[[int], float] = lambda groups: getattr(work(groups), clock)
        self.start: float = min(self.seconds_for(1) for _ in range(2))
        # A sample must dwarf the noise in what is taken off.
        seconds = max(seconds, 2 * self.start)
        self.groups: int = 20
        while (spent := self.seconds_for(self.groups) - self.start) < seconds / 5:
            self.groups *= 4
        self.groups = max(2, round(self.groups * seconds / spent))

    def rate(self) -> float:
        return (self.groups - 1) / (self.seconds_for(self.groups) - self.start)


def median_rates(rates: Sequence[Callable[[], float]], options: Options) -> list[float]:
    turns = [[rate() for rate in rates] for _ in range(options.repeats)]
    return [median(samples) for samples in zip(*turns)]


def race(job: str, options: Options, *contestants: Contestant, clock: str = "cpu") -> Iterator[Row]:
    """A row for each contestant, with the first one's rate over its own."""
    watches = [Stopwatch(each.work, clock, options.seconds) for each in contestants]
    rates = median_rates([watch.rate for watch in watches], options)
    unit = "groups/CPU-s" if clock == "cpu" else "groups/s"
    for each, rate in zip(contestants, rates):
        ratio = None if each is contestants[0] else rates[0] / rate
        yield Row(job, each.name, rate, unit, ratio, each.target)
