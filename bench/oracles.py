"""Which planted faults the relations catch, and which the usual oracles, on two simulators."""

from __future__ import annotations

import json
import shutil
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from os import cpu_count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bench.measure import BENCH, Options, ovid_run
from bench.table import Row, Target

EXAMPLES = BENCH.parent / "examples"
# These look at one run and need no metamorphic relation, so neither side is credited with them.
LIVENESS = {"everyone_arrives", "arrives"}


class Oracle(NamedTuple):
    name: str
    spec: str
    groups: int
    options: tuple[str, ...] = ()


RELATIONS = Oracle("relations", "spec.mr", 3000)
REFERENCE = f'reference="{EXAMPLES}/elevator/dispatcher.c"'
BASELINES = {
    "elevator": Oracle("regression oracle", "regression.mr", 100, ("--pin", REFERENCE)),
    "vehicle": Oracle("threshold oracle", "thresholds.mr", 3000),
}


def verdicts(system: str, oracle: Oracle, seed: int, fault: Path | None) -> dict[str, str]:
    with TemporaryDirectory() as folder:
        shutil.copytree(
            EXAMPLES / system, folder, ignore=shutil.ignore_patterns(".ovid"), dirs_exist_ok=True
        )
        if fault:
            subprocess.run(["patch", "--quiet", "--input", fault], cwd=folder, check=True)
        command = ovid_run(Path(folder, oracle.spec), oracle.groups, seed=seed)
        command += ["--shrink-time", "1ms", *oracle.options]
        done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 1, 3):
        raise SystemExit(f"failed: {' '.join(command)}\n{done.stderr}")
    relations = json.loads(done.stdout)["relations"]
    return {each["name"]: each["verdict"] for each in relations if each["name"] not in LIVENESS}


def compare(system: str, seed: int) -> Iterator[Row]:
    faults = sorted((EXAMPLES / system / "faults").glob("*.patch"))
    sides = RELATIONS, BASELINES[system]
    with ThreadPoolExecutor(cpu_count()) as pool:
        tables = [
            list(pool.map(partial(verdicts, system, oracle, seed), [None, *faults]))
            for oracle in sides
        ]
    for oracle, (correct, *_) in zip(sides, tables):
        passed, count = list(correct.values()).count("pass"), len(correct)
        yield Row(
            f"{system}, correct", oracle.name, passed, f"of {count} pass", None, Target(count)
        )

    caught: dict[str, set[Path]] = {oracle.name: set() for oracle in sides}
    for index, fault in enumerate(faults, 1):
        for oracle, table in zip(sides, tables):
            said = list(table[index].values())
            undecided = {"inconclusive": n} if (n := said.count("inconclusive")) else {}
            unit = f"of {len(said)} fail"
            yield Row(fault.stem, oracle.name, said.count("fail"), unit, details=undecided)
            if "fail" in said:
                caught[oracle.name].add(fault)

    unit = f"of {len(faults)} caught"
    correct, *faulty = tables[0]
    for name in correct:
        yield Row(system, name, sum(each[name] == "fail" for each in faulty), unit)
    ours, theirs = caught.values()
    yield Row(system, "all relations", len(ours), unit, details={"alone": len(ours - theirs)})
    yield Row(system, sides[1].name, len(theirs), unit, details={"alone": len(theirs - ours)})


def oracles(options: Options) -> Iterator[Row]:
    for system in BASELINES:
        yield from compare(system, options.seed)
