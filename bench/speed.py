"""How many groups Ovid checks, for each kind of subject that runs on this machine."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from bench.measure import BENCH, BUILT, Contestant, Cost, Options, checked, ovid, program, race
from bench.table import Row, Target


def ours(spec: str) -> Contestant:
    return Contestant("Ovid", ovid(BENCH / f"specs/{spec}.mr"))


def hypothesis(job: str, target: Target | None = None, name: str = "Hypothesis") -> Contestant:
    return Contestant(name, program(sys.executable, "-m", "bench.peers.speed", job), target)


def peers(job: str) -> list[Contestant]:
    return [Contestant("RapidCheck", program(BUILT / "rapidcheck", job)), hypothesis(job)]


def bare(name: str, *arguments: object, target: Target | None = None) -> Contestant:
    return Contestant("bare C loop", program(BUILT / name, *arguments), target)


def pipe(longest: int, target: Target | None = None) -> Contestant:
    worker = ["python3", BENCH / "subjects/worker.py", "sort" if longest else "sine"]
    return Contestant("bare batched pipe", program(BUILT / "pipe", longest, after=worker), target)


def sin(options: Options) -> Iterator[Row]:
    yield from race("sin", options, ours("sin"), bare("sin", target=Target(1 / 6)), *peers("sin"))


def qsort(options: Options) -> Iterator[Row]:
    loop = bare("qsort", 50, target=Target(0.6))
    yield from race("qsort", options, ours("qsort"), loop, *peers("qsort"))


def sort(options: Options) -> Iterator[Row]:
    loop = bare("sort", 50, target=Target(0.9))
    yield from race("sort -n", options, ours("sort"), loop, *peers("sort"))


def python(options: Options) -> Iterator[Row]:
    scalar = hypothesis("python-scalar", Target(20))
    yield from race("python, scalar", options, ours("python_scalar"), scalar, pipe(0))
    even = hypothesis("python-list", Target(20))
    short = hypothesis("python-short-list", Target(20), "Hypothesis, shorter lists")
    yield from race("python, list", options, ours("python_list"), even, short, pipe(50))


def worker(options: Options) -> Iterator[Row]:
    yield from race("worker, scalar", options, ours("worker_scalar"), pipe(0, Target(0.7)))
    yield from race("worker, list", options, ours("worker_list"), pipe(50, Target(0.7)))


def library(options: Options) -> Iterator[Row]:
    def against_function(job: str, spec: str) -> Iterator[Row]:
        callback = checked(lambda groups: [BUILT / "library", job, BENCH / "specs" / spec, groups])
        function = Contestant("Ovid, function", ours(job).work, Target(1))
        return race(f"library, {job}", options, Contestant("Ovid, callback", callback), function)

    yield from against_function("sin", "mirror.mr")
    yield from against_function("qsort", "list.mr")


def large(options: Options) -> Iterator[Row]:
    yield from race("qsort of 5,000", options, ours("qsort_large"), bare("qsort", 5000))
    yield from race("sort -n of 5,000", options, ours("sort_large"), bare("sort", 5000))
    function, served = ours("python_large"), ours("worker_large")
    yield from race("python, 5,000", options, function, pipe(5000))
    yield from race("worker, 5,000", options, served, pipe(5000))


def twice_at_once(work: Callable[[int], Cost]) -> Callable[[int], Cost]:
    def halves(groups: int) -> Cost:
        with ThreadPoolExecutor(2) as pool:
            return max(pool.map(work, [groups // 2, groups - groups // 2]))

    return halves


def jobs(options: Options) -> Iterator[Row]:
    for name in "sin", "qsort", "sort":
        spec = BENCH / f"specs/{name}.mr"
        two = Contestant("Ovid, two jobs", ovid(spec, jobs=2))
        one = Contestant("Ovid, one job", ovid(spec), Target(1.8))
        yield from race(f"jobs, {name}", options, two, one, clock="wall")
    # Two hardware threads of one core give less than 2, whatever runs on them.
    loop = bare("qsort", 50)
    both = Contestant("two bare C loops", twice_at_once(loop.work))
    yield from race("jobs, the machine", options, both, loop, clock="wall")
