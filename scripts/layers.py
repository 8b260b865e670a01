"""Fails if a folder of src/ includes from a row below its own, or in a cycle."""

import graphlib
import re
import sys
from pathlib import Path

ROWS = [
    "base",
    "value stats",
    "lang",
    "cfront",
    "subject",
    "result",
    "engine",
    "campaign",
    "report",
    "api cli",
]
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders.split()}
# Reports know what was found, never how.
ONLY = {"report": {"base", "value", "result"}}


def problems(root: Path) -> list[str]:
    found = []
    uses: dict[str, set[str]] = {}
    for path in sorted(root.rglob("*.[ch]")):
        folder = path.relative_to(root).parts[0]
        if folder not in ROW_OF:
            found.append(f"{path}: `{folder}` is in no row")
            continue
        for used in set(re.findall(r'^#include "(\w+)/', path.read_text(), re.M)) - {folder}:
            uses.setdefault(folder, set()).add(used)
            if ROW_OF.get(used, len(ROWS)) > ROW_OF[folder] or used not in ONLY.get(folder, ROW_OF):
                found.append(f"{path}: `{folder}` may not include from `{used}`")
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as cycle:
        found.append(f"folders include each other: {' -> '.join(cycle.args[1])}")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1] if sys.argv[1:] else "src"))) or None)
