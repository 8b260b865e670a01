from decimal import Decimal
from math import comb

import pytest

SUBJECT = """
subject {
    function = "double fabs(double x)"
    library = "libm.so.6"
}
input x = uniform(0, 1)
"""


def spec(truth, wanted):
    return SUBJECT + f"relation r {{\n expect rate {wanted}%: out < {truth}\n}}\n"


def tail(first, last, trials, share):
    """The exact chance of `first` to `last` hits."""
    share = Decimal(share)
    return float(
        sum(
            comb(trials, k) * share**k * (1 - share) ** (trials - k) for k in range(first, last + 1)
        )
    )


@pytest.mark.parametrize(("truth", "groups"), [(0.5, 10), (0.9, 77), (0.03, 400), (0.99, 2000)])
def test_the_bounds_leave_exactly_their_risk_in_the_binomial_tail(ovid, truth, groups):
    (rate,) = ovid.one(spec(truth, 50), groups=groups)["rates"]
    held = rate["held"]
    assert 0 < held < groups
    assert tail(held, groups, groups, rate["low"]) == pytest.approx(0.05, rel=1e-8)
    assert tail(0, held, groups, rate["high"]) == pytest.approx(0.01, rel=1e-8)


def test_the_bounds_of_a_million_groups_are_the_normal_ones(ovid):
    (rate,) = ovid.one(spec(0.5, 40), groups=10**6)["rates"]
    share = rate["held"] / 10**6
    assert (share - rate["low"]) / 0.0005 == pytest.approx(1.6449, abs=0.002)
    assert (rate["high"] - share) / 0.0005 == pytest.approx(2.3263, abs=0.002)


def test_a_clean_record_passes_only_once_it_is_long_enough(ovid):
    # 0.95 ** 58 > 0.05 > 0.95 ** 59
    short = ovid.one(spec(2, 95), groups=58, status=3)
    assert short["verdict"] == "inconclusive"
    assert "--groups 60 settles it" in short["note"]
    assert ovid.one(spec(2, 95), groups=59, status=0)["verdict"] == "pass"


def test_a_failed_rate_shows_a_group_that_missed_and_repeats_whole(ovid):
    relation = ovid.one(spec(0.8, 95), groups=500, status=1)
    assert relation["groups"] == 500
    assert relation["counterexample"]["runs"][0]["out"] >= 0.8
    assert relation["reproduce"].endswith("--seed 1 --groups 500")
    text = ovid("run", "spec.mr", "--seed", 1, "--groups", 500).stdout
    assert f"held in {relation['rates'][0]['held']} of 500" in text
    assert "95% is wanted" in text


def test_all_rates_of_a_spec_share_one_false_alarm_budget(ovid):
    line = "expect rate 50%: out < 0.5\n"
    text = SUBJECT + f"relation a {{\n{line * 3}}}\nrelation b {{\n{line}}}\n"
    (rate,) = ovid.one(text, "--only", "b", groups=100)["rates"]
    assert tail(0, rate["held"], 100, rate["high"]) == pytest.approx(0.01 / 4, rel=1e-8)


def test_a_share_just_at_the_rate_seldom_gets_a_verdict(ovid):
    text = "".join(
        f"relation r{i} {{\n x = uniform(0, 1)\n expect rate 90%: out < 0.9\n}}\n"
        for i in range(200)
    )
    verdicts = [each["verdict"] for each in ovid.run(SUBJECT + text, groups=300).values()]
    assert "fail" not in verdicts
    assert verdicts.count("pass") <= 18


def test_nan_is_a_miss_and_a_crash_is_a_failure(ovid):
    nan = ovid.one(SUBJECT + "relation r {\n expect rate 50%: not out > nan\n}", status=1)
    assert nan["rates"][0]["held"] == 0
    ovid.write("f.c", "int f(int n) { if (n == 7) __builtin_trap(); return 0; }")
    crash = ovid.one("""
        subject {
            function = "int f(int n)"
            source = "f.c"
        }
        input n = integers(0, 20)
        relation r {
            expect rate 10%: out == 0
        }""")
    assert crash["counterexample"]["reason"] == "crash"
