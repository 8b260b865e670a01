"""The public shrinking challenges, as bench/shrinking has them."""

import json
from pathlib import Path
from statistics import mean

import pytest

CHALLENGES = Path(__file__).resolve().parents[2] / "bench/shrinking"
SMALLEST = json.loads((CHALLENGES / "smallest.json").read_text())
MOST_ATTEMPTS = {"bound5": 300, "large_union_list": 130, "calculator": 100}


@pytest.mark.parametrize("name", SMALLEST)
def test_a_challenge_ends_at_its_smallest_case(shrunk_case, name):
    found = [shrunk_case(CHALLENGES / f"{name}.mr", seed=seed) for seed in range(8)]
    for each in found:
        assert list(each["runs"][0]["inputs"].values()) in SMALLEST[name]
    assert mean(each["shrink_attempts"] for each in found) <= MOST_ATTEMPTS.get(name, 60)
