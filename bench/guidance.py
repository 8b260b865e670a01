"""Groups to the first failure, for guided search beside random draws."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Iterator
from statistics import median

from bench.measure import BENCH, Options, ovid_run
from bench.table import Row

MOST_GROUPS = 200_000
SEEDS = 15


def guided(options: Options) -> Iterator[Row]:
    found: dict[str, dict[str, list[int]]] = {}
    for strategy in "guided", "random":
        for seed in range(options.seed, options.seed + SEEDS):
            command = ovid_run(BENCH / "specs/margins.mr", MOST_GROUPS, seed=seed)
            command += ["--strategy", strategy, "--shrink-time", "0"]
            output = subprocess.run(command, capture_output=True).stdout
            for relation in json.loads(output)["relations"]:
                by_strategy = found.setdefault(relation["name"], {})
                by_strategy.setdefault(strategy, []).append(relation["groups"])
    for name, by_strategy in found.items():
        for strategy, groups in by_strategy.items():
            ratio = median(by_strategy["guided"]) / median(groups) if strategy == "random" else None
            details = {"found": sum(count < MOST_GROUPS for count in groups)}
            yield Row(name, strategy, median(groups), "groups", ratio, None, details)
