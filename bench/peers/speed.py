"""The speed jobs in Hypothesis: JOB GROUPS."""

import ctypes
import math
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from bench.measure import BUILT
from bench.subjects import functions

INTS = st.integers(-1000, 1000)
EVEN_LENGTHS = st.one_of([st.lists(INTS, min_size=n, max_size=n) for n in range(51)])
OWN_LENGTHS = st.lists(INTS, max_size=50)
LIBRARY = ctypes.CDLL(str(BUILT / "libsubject.so"))

Job = tuple[Any, Callable[[Any], bool]]


def by_qsort(xs: list[int]) -> list[int]:
    array = (ctypes.c_int * len(xs))(*xs)
    LIBRARY.sort_ints(array, ctypes.c_size_t(len(xs)))
    return array[:]


def by_command(xs: list[int]) -> bytes:
    lines = "".join(f"{x}\n" for x in xs).encode()
    return subprocess.check_output(["/usr/bin/sort", "-n"], input=lines)


def mirror(sine: Callable[[float], float]) -> Job:
    return st.floats(-1000, 1000), lambda x: abs(sine(math.pi - x) - sine(x)) <= 1e-12


def shuffle(lists: Any, sort: Callable[[list[int]], object]) -> Job:
    pairs = lists.flatmap(lambda xs: st.tuples(st.just(xs), st.permutations(xs)))
    return pairs, lambda pair: sort(pair[0]) == sort(pair[1])


JOBS = {
    "sin": mirror(math.sin),
    "qsort": shuffle(EVEN_LENGTHS, by_qsort),
    "sort": shuffle(EVEN_LENGTHS, by_command),
    "python-scalar": mirror(functions.sine),
    "python-list": shuffle(EVEN_LENGTHS, functions.sort),
    "python-short-list": shuffle(OWN_LENGTHS, functions.sort),
}


def main() -> None:
    (strategy, holds), groups = JOBS[sys.argv[1]], int(sys.argv[2])
    checked = 0

    @seed(1)
    @settings(
        max_examples=groups,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def test(drawn: Any) -> None:
        nonlocal checked
        checked += 1
        assert holds(drawn)

    test()  # type: ignore[call-arg, unused-ignore]
    assert checked == groups


main()
