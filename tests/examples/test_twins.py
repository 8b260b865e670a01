"""Each example passes, and its faulty twin is caught for the reason that its comment gives."""

import datetime
import math

import pytest

GROUPS = {
    "sine": 20_000,
    "sum": 5_000,
    "shortest-path": 5_000,
    "substring": 5_000,
    "sort-unique": 40,
    "two-implementations": 100,
}
SEEDS = [1, 2, 3]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", GROUPS)
def test_an_example_passes(ovid, example, name, seed):
    relations = ovid.run(example(name) / "spec.mr", groups=GROUPS[name], seed=seed, status=0)
    for relation in relations.values():
        assert relation["groups"] == GROUPS[name] > relation["discarded"]


@pytest.fixture(params=SEEDS)
def caught(ovid, example, request):
    """The shrunk runs with which a relation catches an example's faulty twin."""

    def runs(name, relation):
        spec = example(name) / "faulty.mr"
        options = {"groups": 20_000, "seed": request.param, "status": 1}
        counterexample = ovid.one(spec, "--only", relation, **options)["counterexample"]
        assert counterexample["reason"] == "violation"
        return counterexample["runs"]

    return runs


@pytest.mark.parametrize(("relation", "count"), [("period", 2), ("mirror", 2), ("addition", 5)])
def test_the_faulty_sine_is_wrong_below_minus_pi(caught, relation, count):
    runs = caught("sine", relation)
    worst = max(runs, key=lambda run: abs(run["out"] - math.sin(run["inputs"]["x"])))
    assert len(runs) == count
    assert math.fmod(worst["inputs"]["x"], math.tau) < -math.pi


@pytest.mark.parametrize("relation", ["order_does_not_matter", "parts_add_up"])
def test_the_faulty_sum_needs_five_terms(caught, relation):
    assert len(caught("sum", relation)[0]["inputs"]["xs"]) == 5


def distance(inputs):
    """Bellman and Ford's answer."""
    best = [0 if town == inputs["start"] else math.inf for town in range(inputs["towns"])]
    for a, b, length in inputs["map"] * inputs["towns"]:
        best[a], best[b] = min(best[a], best[b] + length), min(best[b], best[a] + length)
    return best[inputs["goal"]]


@pytest.mark.parametrize("relation", ["symmetry", "split_at_a_town_on_the_path"])
def test_the_faulty_route_finder_goes_a_longer_way(caught, relation):
    runs = caught("shortest-path", relation)
    assert any(run["out"]["result"] > distance(run["inputs"]) for run in runs)
    assert len(runs[0]["inputs"]["map"]) <= 5


@pytest.mark.parametrize("relation", ["order_does_not_matter", "a_repeat_changes_nothing"])
def test_the_faulty_sort_keeps_a_repeat(caught, relation):
    assert [0, 0, 1] in [run["out"] for run in caught("sort-unique", relation)]


@pytest.mark.parametrize(
    "relation", ["mirrored_text_matches_alike", "the_end_of_a_needle_is_found_too"]
)
def test_the_faulty_search_misses_a_needle(caught, relation):
    runs = caught("substring", relation)
    assert any(
        run["inputs"]["needle"] in run["inputs"]["haystack"] and run["out"] != expected(run)
        for run in runs
    )
    assert len(runs[0]["inputs"]["haystack"]) <= 8


def expected(run):
    haystack = run["inputs"]["haystack"]
    return haystack[haystack.index(run["inputs"]["needle"]) :]


def test_the_faulty_calendar_takes_2100_for_a_leap_year(caught):
    reference, faulty = caught("two-implementations", "same_weekday")
    date = datetime.date(*(faulty["inputs"][part] for part in ("year", "month", "day")))
    assert date.year in (2100, 2101)
    assert reference["out"] == date.isoweekday() != faulty["out"]
