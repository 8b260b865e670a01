"""How often statistical verdicts are wrong, on a sampler whose truth is known."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.measure import BUILT, Options, ovid_run
from bench.table import Row, Target

FAMILIES = ["normal", "exponential", "lognormal", "student3", "poisson", "rare20", "constant"]
BEYOND_THE_ASSUMPTION = ["rare200", "rare2000"]
PLAIN = "double sample(const char *family, double shift, double scale, int stream, int seed)"
HUGE = "int64_t huge_sample(const char *family, double scale, int stream, int seed)"
SAME = "stream' = 1\nexpect distribution: out' ~= out"
OUTCOMES = {0: "pass", 1: "fail", 3: "inconclusive"}


def campaigns(
    family: str, bodies: list[str], groups: int, seeds: range, function: str = PLAIN
) -> Counter[str]:
    text = (
        f'subject {{\nfunction = "{function}"\nlibrary = "{BUILT}/libsampler.so"\n'
        f'stochastic = True\n}}\ninput family = "{family}"\ninput shift = uniform(0, 10)\n'
        "input scale = 1.0\ninput stream = 0\n"
    ) + "".join(f"relation r{i} {{\n{body}\n}}\n" for i, body in enumerate(bodies))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        spec = Path(folder, "spec.mr")
        spec.write_text(text)

        def outcome(seed: int) -> str:
            command = [*ovid_run(spec, groups, seed=seed), "--shrink-time", "0"]
            return OUTCOMES[subprocess.run(command, capture_output=True).returncode]

        return Counter(pool.map(outcome, seeds))


def row(job: str, who: str, counts: Counter[str], outcome: str, target: Target | None) -> Row:
    share = 100 * counts[outcome] / sum(counts.values())
    return Row(job, who, share, f"% {outcome}", None, target, dict(sorted(counts.items())))


def alarms(options: Options) -> Iterator[Row]:
    seeds = range(options.seed, options.seed + 1000)
    # True with no room at all, and with the sampler's whole skew in the differences.
    borderline = ["expect mean: out >= shift", "expect mean: out <= shift", SAME]
    for family in FAMILIES + BEYOND_THE_ASSUMPTION:
        target = Target(at_most=1) if family in FAMILIES else None
        yield row("false alarms", family, campaigns(family, borderline, 3, seeds), "fail", target)
    many = campaigns("lognormal", ["expect mean: out > shift - 0.3"], 420, seeds)
    yield row("false alarms", "lognormal, 420 groups", many, "fail", Target(at_most=1))


def misses(options: Options) -> Iterator[Row]:
    seeds = range(options.seed, options.seed + 100)
    for family in FAMILIES[:-1] + BEYOND_THE_ASSUMPTION:
        # In standard deviations: beyond the assumption, so little that the rare outcome decides.
        by = 0.2 if family in FAMILIES else 0.02
        claims = [
            f"out > shift + {by}",
            f"out < shift - {by}",
            f"out ~= shift - {2 * by} within {by}",
        ]
        for groups in 1, 20:
            counts = [campaigns(family, [f"expect mean: {c}"], groups, seeds) for c in claims]
            worst = max(counts, key=lambda each: each["pass"])
            target = Target(at_most=5) if family in FAMILIES else None
            yield row("false passes", f"{family}, --groups {groups}", worst, "pass", target)


def spread(options: Options) -> Iterator[Row]:
    seeds = range(options.seed, options.seed + 100)
    for function, suffix in (PLAIN, ""), (HUGE, " near 1e16"):
        for family in "normal", "poisson", "exponential":
            for job, body, outcome in (
                ("equal variance", SAME, "pass"),
                ("variance x 1.4", f"scale' = sqrt(1.4)\n{SAME}", "fail"),
            ):
                counts = campaigns(family, [body], 10, seeds, function)
                yield row(job, family + suffix, counts, outcome, Target(at_least=95))
