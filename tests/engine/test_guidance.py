"""Failing regions, tightest tolerances, strategies, and shared source runs."""

import json
import shlex
from math import log2
from statistics import NormalDist, correlation

import pytest


def spec(ovid, code, body, inputs="input a = uniform(0, 1)\ninput b = uniform(1, 100)"):
    ovid.write("f.c", f"#include <math.h>\ndouble f(double a, double b) {{ return {code}; }}")
    subject = 'subject {\nfunction = "double f(double a, double b)"\nsource = "f.c"\n}'
    return f"{subject}\n{inputs}\nrelation r {{\n{body}\n}}"


@pytest.mark.parametrize(
    ("code", "sets", "condition"),
    [
        ("a > 0.2", "", "a > 0.2"),
        ("a > 0.7", "a' = a + uniform(0, 0.5)", "a' > 0.7"),
        ("a > 0.5 && b < 30", "", "b < 30 and a > 0.5"),
        ("b > 40 && b < 50", "", "b < 50 and b > 40"),
        ("b / a < 50", "", "b / a < 50"),
        ("b < 10 || b > 70", "", "b < 10 or b > 70"),
    ],
)
def test_the_failing_region_is_named_and_can_be_assumed_away(ovid, code, sets, condition):
    side = "out'" if sets else "out"
    text = spec(ovid, code, f"{sets}\n#\nexpect {side} == 0")
    region = ovid.one(text, status=1)["region"]
    assert sorted(region["condition"].replace("=", "").split(" and ")) == sorted(
        condition.split(" and ")
    )
    assert f"assume {region['assume']}" in ovid("run", "spec.mr", "--seed", 1).stdout
    ovid.one(text.replace("#", f"assume {region['assume']}"), groups=5000, seed=2, status=0)


def test_a_region_may_be_one_of_locals_lengths_or_fields(ovid):
    inputs = 'input xs = lists(1, 0, 30)\ninput cfg = {"rate": uniform(0, 1)}\n'
    inputs += "let a = len(xs)\nlet b = cfg.rate"
    text = spec(ovid, "a >= 10 && b > 0.5", "let k = booleans()\nexpect not (out and k)", inputs)
    parts = ovid.one(text)["region"]["condition"].split(" and ")
    assert sorted(parts) == ["cfg.rate > 0.5", "k", "len(xs) >= 10"]


def test_failures_that_lie_everywhere_get_no_region(ovid):
    text = spec(ovid, "fmod(a * 1e6 + b * 1e5, 1) < 0.1", "expect out == 0")
    assert [ovid.one(text, seed=seed)["region"] for seed in range(5)] == [None] * 5


def test_the_tightest_tolerance_passes_and_a_tighter_one_fails(ovid):
    text = spec(ovid, "b + a * a", "a' = -a / 2\nexpect [out'] ~= [out] within TOLERANCE")
    (tightest,) = ovid.one(text.replace("TOLERANCE", "1, 1 ulp"), status=0)["tightest"]
    assert 0.7 < tightest["absolute"] < 0.75
    assert "would pass within 0.7" in ovid("run", "spec.mr", "--groups", 200, "--seed", 1).stdout
    for key, unit in ("absolute", ""), ("percent", "%"), ("ulp", " ulp"):
        ovid.one(text.replace("TOLERANCE", f"{tightest[key] * 1.000001}{unit}"), status=0)
        ovid.one(text.replace("TOLERANCE", f"{tightest[key] * 0.999999}{unit}"), status=1)


def test_a_failure_says_what_tolerance_it_needs(ovid):
    (tightest,) = ovid.one(spec(ovid, "b + a", "expect out ~= b"), status=1)["tightest"]
    assert 0.99 < tightest["absolute"] <= 1
    text = spec(ovid, "a > 0.9 ? NAN : b + a", "expect out ~= b")
    assert ovid.one(text)["tightest"][0]["absolute"] is None


def test_no_tolerance_is_claimed_for_a_comparison_that_need_not_hold(ovid):
    assert ovid.one(spec(ovid, "a", "expect out ~= 0 or a > 0 within 0.5"))["tightest"] == []


def test_guided_search_finds_a_violation_that_chance_misses(ovid):
    text = spec(ovid, "hypot(a - 0.3137, b / 100 - 0.7219)", "expect out > 1e-5")
    ovid.one(text, groups=100000, status=0)
    found = [ovid.one(text, "--strategy", "guided", "--jobs", j, groups=3000) for j in (1, 4)]
    assert found[0]["verdict"] == "fail"
    assert found[0]["groups"] == found[1]["groups"]
    assert found[0]["counterexample"] == found[1]["counterexample"]
    assert ovid(*shlex.split(found[0]["reproduce"])[1:]).returncode == 1


def test_guided_search_keeps_to_the_ranges_with_many_runs_in_flight(ovid):
    ovid.write(
        "m.py",
        "def f(xs):\n    assert len(xs) <= 12 and set(xs) <= set(range(10))\n    return sum(xs)",
    )
    text = 'subject { python = "m:f" }\ninput xs = lists(int(uniform(0, 9.9)), 0, 12)\n'
    text += "relation r {\nxs' = shuffle(xs + [])\nexpect out' == out\nexpect out < LIMIT\n}"
    assert (
        ovid.one(text.replace("LIMIT", "109"), "--strategy", "guided", groups=3000, status=0)[
            "groups"
        ]
        == 3000
    )
    text = text.replace("xs' = shuffle(xs + [])\nexpect out' == out\n", "")
    found = ovid.one(text.replace("LIMIT", "104"), "--strategy", "guided", groups=5000, status=1)
    assert found["counterexample"]["reason"] == "violation"


def test_guided_search_does_not_bias_a_rate(ovid):
    text = spec(ovid, "a", "expect rate 50%: out > 0.3\nexpect out >= 0")
    assert ovid.one(text, "--strategy", "guided")["rates"] == ovid.one(text)["rates"]


def test_a_latin_hypercube_puts_one_source_in_each_stratum_of_each_input(ovid):
    ovid.write(
        "spec.mr",
        """
        input xs = lists(integers(0, 9), 0, 5)
        input a = floats(0, 50)
        input n = integers(0, 49)
        input c = log_uniform(1, 2**50)
        input p = {"x": uniform(0, 50), "z": normal(0, 1), "k": choice(range(50))}
    """,
    )
    done = ovid("sample", "spec.mr", "--json", "--strategy", "latin", "--groups", 50)
    rows = [
        group["runs"][0]["inputs"] for group in json.loads(done.stdout)["relations"][0]["groups"]
    ]
    columns = [
        [int(f(row)) for row in rows]
        for f in (
            lambda r: r["a"],
            lambda r: r["n"],
            lambda r: log2(r["c"]),
            lambda r: r["p"]["x"],
            lambda r: 50 * NormalDist().cdf(r["p"]["z"]),
            lambda r: r["p"]["k"],
        )
    ]
    assert all(sorted(column) == list(range(50)) for column in columns)
    assert all(abs(correlation(columns[0], other)) < 0.7 for other in columns[1:])


def test_relations_share_the_source_runs_of_a_costly_subject(ovid):
    ovid.write(
        "m.py",
        "import time\ndef f(x):\n open('log', 'a').write('.')\n time.sleep(0.03)\n return x",
    )
    text = 'subject { python = "m:f" }\ninput x = uniform(0, 1)\n'
    text += "relation a {\nx' = x + 1\nexpect out' > out\n}\n"
    text += "relation b {\nx' = x - 1\nexpect out' < out\n}\n"
    text += "relation c {\nx = x / 2\nexpect out == x\n}\n"
    text += "relation d {\nexpect run().out == out == x\n}"
    runs = [each["runs"] for each in ovid.run(text, groups=6, status=0).values()]
    assert runs == [12, 6, 6, 6]
    assert len((ovid.folder / "log").read_text()) == sum(runs)
