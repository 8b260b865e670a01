"""Measures Ovid beside bare loops and other tools. Exits with 1 if a target is missed."""

import argparse
import json
import os
import sys
from pathlib import Path

from bench import (
    epidemic,
    footprint,
    guidance,
    images,
    oracles,
    service,
    shrinkers,
    speed,
    verdicts,
)
from bench.measure import BUILT, Options
from bench.table import HEADING

PARTS = {
    part.__name__: part
    for part in (
        speed.sin,
        speed.qsort,
        speed.sort,
        speed.jobs,
        footprint.start,
        footprint.memory,
        speed.python,
        speed.worker,
        service.url,
        speed.library,
        speed.large,
        images.images,
        shrinkers.shrinking,
        oracles.oracles,
        epidemic.epidemic,
        guidance.guided,
        verdicts.spread,
        verdicts.misses,
        verdicts.alarms,
    )
}


def main() -> int:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS) + " (all)")
    parser.add_argument("--seconds", type=float, default=0.5, help="of each sample (0.5)")
    parser.add_argument("--repeats", type=int, default=5, help="samples of each contestant (5)")
    parser.add_argument("--seed", type=int, default=1, help="the first for shrinking (1)")
    parser.add_argument("--json", action="store_true", help="print JSON; the table goes to stderr")
    args = parser.parse_args()
    for name in set(args.parts) - set(PARTS):
        parser.error(f"there is no part `{name}`; there are {', '.join(PARTS)}")
    if args.seconds <= 0 or args.repeats < 1:
        parser.error("--seconds and --repeats must be above 0")

    # One interpreter and one collation for everyone.
    os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    os.environ["LC_ALL"] = "C"
    table, rows = sys.stderr if args.json else sys.stdout, []
    print(HEADING, file=table)
    for name in args.parts or PARTS:
        for row in PARTS[name](Options(args.seconds, args.repeats, args.seed)):
            print(row, file=table, flush=True)
            rows.append(row)
        print(file=table)
    verdicts = [row.met for row in rows if row.target]
    print(f"{verdicts.count(True)} of {len(verdicts)} targets met", file=table)
    document = json.dumps({"rows": [row.document() for row in rows]}, indent=2)
    (BUILT / "results.json").write_text(document + "\n")
    if args.json:
        print(document)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
