"""Ovid and Hypothesis on the public shrinking challenges."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import mean
from typing import Any

from bench.measure import BENCH, Options, ovid_run
from bench.peers import challenges
from bench.table import Row, Target

SEEDS = 20
GROUPS = 2000
SMALLEST = json.loads((BENCH / "shrinking/smallest.json").read_text())


def by_ovid(name: str, seed: int, groups: int) -> tuple[Any, int] | None:
    command = ovid_run(BENCH / f"shrinking/{name}.mr", groups, seed=seed)
    (relation,) = json.loads(subprocess.run(command, capture_output=True).stdout)["relations"]
    found = relation["counterexample"]
    return found and (list(found["runs"][0]["inputs"].values()), found["shrink_attempts"])


def is_smallest(name: str, inputs: Any) -> bool:
    inputs = json.loads(json.dumps(inputs))
    if name == "bound5":  # which of the five lists hold the two numbers does not matter
        inputs = [sorted(inputs[0], key=lambda xs: [abs(x) for x in xs])]
    return inputs in SMALLEST[name]


def shrinking(options: Options) -> Iterator[Row]:
    seeds = range(options.seed, options.seed + SEEDS)
    with ProcessPoolExecutor() as pool:
        for name in SMALLEST:
            for who, shrink in ("Ovid", by_ovid), ("Hypothesis", challenges.shrink):
                found = [x for x in pool.map(partial(shrink, name, groups=GROUPS), seeds) if x]
                details = {"found": len(found)}
                if found:
                    details["mean attempts"] = round(mean(attempts for _, attempts in found))
                minimal = sum(is_smallest(name, inputs) for inputs, _ in found)
                target = Target(at_least=SEEDS - 1) if who == "Ovid" else None
                yield Row(name, who, minimal, f"of {SEEDS} minimal", None, target, details)
