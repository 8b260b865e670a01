"""A change to an example must not leave its faults behind."""

import subprocess
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
FAULTS = [
    (name, patch.stem)
    for name in ("elevator", "vehicle")
    for patch in sorted(EXAMPLES.glob(f"{name}/faults/*.patch"))
]


@pytest.mark.parametrize(("name", "fault"), FAULTS)
def test_a_fault_applies_and_compiles(example, plant, name, fault):
    sources = plant(example(name), fault).glob("*.c")
    subprocess.run(["cc", "-std=c11", "-Werror", "-fsyntax-only", *sources], check=True)
