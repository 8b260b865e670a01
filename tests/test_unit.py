"""Runs each suite of the C tests, which are built beside the binary."""

import re
import subprocess
from pathlib import Path

import pytest

CASES = [
    f"{suite}/{name}"
    for path in sorted(Path(__file__).parent.rglob("*_test.c"))
    for suite, name in re.findall(r"^Test\((\w+), (\w+)", path.read_text(), re.M)
]


@pytest.mark.parametrize("case", CASES)
def test_in_c(ovid, case):
    unit = ovid.binary.with_name("unit")
    if not unit.exists():
        pytest.skip("built without -DOVID_TESTS=ON")
    # Criterion overlooks a leak unless it aborts.
    env = {**ovid.env, "ASAN_OPTIONS": "abort_on_error=1"}
    done = subprocess.run([unit, "--filter", case], env=env, capture_output=True, text=True)
    assert done.returncode == 0 and "Passing: 1 " in done.stderr, done.stderr
