"""Sequential tests beside the usual 30 repeats a side, on the agent-based influenza model."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from os import cpu_count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from bench.measure import BENCH, Options, ovid_run
from bench.table import Row, Target

EXAMPLE = BENCH.parent / "examples/influenza"
REPEATS = 30
USUAL_GROUPS = 30
FAULT_CAMPAIGNS = 2

Edit = Callable[[Path], None]  # changes a copy of the example
Relation = dict[str, Any]


def rewrite(file: Path, pattern: str, replacement: str) -> None:
    text, count = re.subn(pattern, replacement, file.read_text())
    if not count:
        raise SystemExit(f"{EXAMPLE / file.name} no longer has `{pattern}`")
    file.write_text(text)


def reseed(folder: Path, stream: str) -> None:
    rewrite(folder / "agents.mr", r"(?s)uint64_t seed(.*)", rf"uint64_t stream\1\n{stream}\n")


def fixed_repeats(folder: Path, follow_up_from: int = REPEATS) -> None:
    """Each relation makes 30 runs a side and compares their means. Its draws stay as they were."""
    reseed(folder, f"input repeat = 0\nlet stream = seed * {2 * REPEATS} + repeat")
    rewrite(
        folder / "agents.mr",
        r"(\w+)' = (.*)",
        rf"""let changed = \2
        let before = [run(repeat = i) for i in range({REPEATS})]
        let after = [run(\1 = changed, repeat = {follow_up_from} + i) for i in range({REPEATS})]
        assume changed != \1""",
    )
    rewrite(
        folder / "agents.mr",
        r"expect mean: (\w+)' ([<>]) \1",
        r"expect mean([r.\1 for r in after]) \2 mean([r.\1 for r in before])",
    )


def unshared_seeds(folder: Path) -> None:
    """Any change of an input gives other luck, as in a model with a single random stream."""
    inputs = "contacts, transmission, incubation_time, recovery_time, death_time, death_probability"
    reseed(folder, f"let stream = seed + int(1e15 * sum([{inputs}, initial]))")


def factors_up_to_one(folder: Path) -> None:
    rewrite(folder / "disease.mr", r"(less\(\) = uniform\(.*, ).*\)", r"\g<1>0.999)")
    rewrite(folder / "disease.mr", r"(more\(\) = uniform\()[^,]*", r"\g<1>1")


def plant(fault: Path, folder: Path) -> None:
    subprocess.run(["patch", "--quiet", "--input", fault], cwd=folder, check=True)


class Method(NamedTuple):
    name: str
    edits: tuple[Edit, ...] = ()
    options: tuple[str, ...] = ()
    groups: int = 10


SEQUENTIAL = Method("Ovid")
USUAL = Method("30 repeats", (fixed_repeats,))
PAIRED = Method("30 repeats, shared seeds", (partial(fixed_repeats, follow_up_from=0),))
# Without a limit, two of its relations would take minutes.
UNSHARED = Method("Ovid, 10 s a relation", (unshared_seeds,), ("--time", "10"))


@contextmanager
def edited(edits: Sequence[Edit]) -> Iterator[Path]:
    with TemporaryDirectory() as parent:
        folder = Path(parent, EXAMPLE.name)
        shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns(".ovid"))
        for edit in edits:
            edit(folder)
        yield folder / "agents.mr"


def campaign(method: Method, edits: Sequence[Edit], seed: int) -> list[Relation]:
    with edited([*edits, *method.edits]) as spec:
        command = [
            *ovid_run(spec, method.groups, seed=seed),
            "--shrink-time",
            "1ms",
            *method.options,
        ]
        done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 1, 3):
        raise SystemExit(f"failed: {' '.join(command)}\n{done.stderr}")
    return list(json.loads(done.stdout)["relations"])


def campaigns(method: Method, edits: Sequence[Edit], seeds: Sequence[int]) -> list[list[Relation]]:
    with ThreadPoolExecutor(cpu_count()) as pool:
        return list(pool.map(partial(campaign, method, edits), seeds))


def named(verdict: str, relations: Sequence[Relation]) -> list[str]:
    return [each["name"] for each in relations if each["verdict"] == verdict]


def runs_a_group(relations: Sequence[Relation]) -> float:
    """A source run counts each time that it is used, as either method could share them."""
    runs = sum(2 * r["statistics"]["pairs"] if r["statistics"] else r["runs"] for r in relations)
    return float(runs / sum(r["groups"] for r in relations))


def other_verdicts(relations: Sequence[Relation]) -> dict[str, int]:
    return {verdict: len(named(verdict, relations)) for verdict in ("fail", "inconclusive")}


def on_correct_model(job: str, results: dict[str, list[Relation]], judged: bool) -> Iterator[Row]:
    """The first of `results` is Ovid's."""
    (who, ours), *_ = results.items()
    for name, relations in results.items():
        details, count = other_verdicts(relations), len(relations)
        if name == who:
            details["undecided groups"] = sum(each["statistics"]["undecided"] for each in ours)
        target = Target(count) if judged and name == who else None
        passed = len(named("pass", relations))
        yield Row(job, name, passed, f"of {count} pass", None, target, details)
    spent, usual = runs_a_group(ours), runs_a_group(results[USUAL.name])
    yield Row(job, who, spent, "runs a group")
    target = Target(at_most=1 / 3) if judged else None
    yield Row(job, USUAL.name, usual, "runs a group", spent / usual, target)


def on_faults(seeds: Sequence[int], correct: dict[str, list[Relation]]) -> Iterator[Row]:
    patches = sorted(EXAMPLE.glob("faults/*.patch"))
    faults = [each for each in patches if "--- equations.c" not in each.read_text()]
    caught = {SEQUENTIAL.name: 0, USUAL.name: 0}
    for fault in faults:
        for method in SEQUENTIAL, USUAL:
            results = campaigns(method, [partial(plant, fault)], seeds)
            # A relation that also fails on the correct model tells nothing of a fault.
            noisy = set(named("fail", correct[method.name]))
            count = sum(bool(set(named("fail", each)) - noisy) for each in results)
            caught[method.name] += count
            relations = sum(results, [])
            details = {**other_verdicts(relations), "runs a group": round(runs_a_group(relations))}
            yield Row(fault.stem, method.name, count, f"of {len(seeds)} caught", details=details)
    for name, count in caught.items():
        target = Target(caught[USUAL.name]) if name == SEQUENTIAL.name else None
        yield Row("all faults", name, count, f"of {len(faults) * len(seeds)} caught", None, target)


def epidemic(options: Options) -> Iterator[Row]:
    seeds = range(options.seed, options.seed + options.repeats)

    def measure(methods: Sequence[Method], *edits: Edit) -> dict[str, list[Relation]]:
        return {each.name: sum(campaigns(each, edits, seeds), []) for each in methods}

    full = measure([each._replace(groups=USUAL_GROUPS) for each in (SEQUENTIAL, USUAL)])
    yield from on_correct_model("correct, 30 groups", full, judged=True)
    correct = measure([SEQUENTIAL, USUAL, PAIRED])
    yield from on_correct_model("correct, 10 groups", correct, judged=True)
    yield from on_faults(seeds[:FAULT_CAMPAIGNS], correct)
    small = measure([SEQUENTIAL, USUAL], factors_up_to_one)
    yield from on_correct_model("factors up to 1", small, judged=False)
    unshared = {
        UNSHARED.name: campaign(UNSHARED, [], options.seed),
        USUAL.name: correct[USUAL.name],
    }
    yield from on_correct_model("unshared seeds", unshared, judged=False)
