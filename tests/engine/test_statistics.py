"""Means and distributions, on a sampler whose truth is known. bench/ measures the error rates."""

import json
import math
import shlex
import statistics
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

HEAD = f"""
subject {{
    function = "double sample(const char *family, double shift, double scale, int stream, int seed)"
    source = "{ROOT}/bench/subjects/sampler.c"
    stochastic = True
}}
input family = "normal"
input shift = uniform(0, 10)
input scale = 1.0
input stream = 0
"""
INDEPENDENT = "stream' = 1"


def relations(*bodies, head=HEAD):
    """Each body is a list of lines."""
    return head + "".join(
        f"relation r{i} {{\n" + "\n".join(b) + "\n}\n" for i, b in enumerate(bodies)
    )


def check(ovid, *lines, groups=20, status=None, options=(), **more):
    return ovid.one(relations(lines, **more), *options, groups=groups, status=status)


def verdicts(ovid, *bodies, groups=10, **more):
    found = ovid.run(relations(*bodies, **more), "--shrink-time", 0, groups=groups)
    return [each["verdict"] for each in found.values()]


def test_a_clear_effect_passes_in_few_pairs(ovid):
    found = check(ovid, "shift' = shift + 4", INDEPENDENT, "expect mean: out' > out", status=0)
    assert found["statistics"]["passed"] == found["groups"] == 20
    assert found["runs"] == 2 * found["statistics"]["pairs"] <= 20 * 2 * 7


def test_shared_seeds_show_a_tiny_effect_at_once(ovid):
    found = check(ovid, "shift' = shift + 1e-6", "expect mean: out' > out", status=0)
    assert found["runs"] == 20 * 12


def test_one_group_is_repeated_enough_to_meet_an_outcome_of_one_in_twenty(ovid):
    assert check(ovid, "expect mean: out > shift - 9", groups=1, status=0)["runs"] == 72


def test_each_operator_passes_and_fails_as_it_should(ovid):
    truths = {
        "out' > out": "pass", "out' >= out": "pass", "out' >~ out": "pass", "out' != out": "pass",
        "out' < out": "fail", "out' <= out": "fail", "out' <~ out": "fail", "out' == out": "fail",
        "out' ~= out": "fail", "out' ~= out + 1": "pass", "out' ~= out within 1.5": "pass",
        "out' ~= out within 0.5": "fail", "out' + 100 ~= out + 100 within 2%": "pass",
        "-out' - 100 ~= -out - 100 within 2%": "pass",
        "out' + 100 ~= out + 100 within 0.5%": "fail",
        "out < out' < out + 2": "pass", "out < out' < out + 0.5": "fail",
        "out' > out and out' > out + 2": "fail", "(out' > out) > 0.5": "pass",
        "[out', 1] >= [out, 1]": "pass", '{"a": out\', "b": out} >= {"b": out\', "a": out}': "fail",
    }  # fmt: skip
    bodies = [["shift' = shift + 1", INDEPENDENT, f"expect mean: {claim}"] for claim in truths]
    assert dict(zip(truths, verdicts(ovid, *bodies))) == truths


def test_equal_noisy_means_are_inconclusive_and_capped(ovid):
    found = check(ovid, INDEPENDENT, "expect mean: out' > out", groups=4, status=3)
    assert found["statistics"]["undecided"] >= 3
    assert 3 * 32768 <= found["runs"] <= 4 * 32768
    assert "could not be decided" in found["note"]


def test_a_strict_comparison_fails_when_all_pairs_tie(ovid):
    found = check(ovid, "scale' = 2", 'family = "constant"', "expect mean: out' > out", status=1)
    assert found["statistics"]["effect"]["quantity"] == "no effect"
    assert found["statistics"]["effect"]["pairs"] >= math.log(0.005) / math.log(0.95)


def test_a_subject_that_ignores_its_seed_is_pointed_out(ovid):
    found = check(ovid, 'family = "constant"', "shift' = shift + 1", "expect mean: out' > out")
    assert "`seed`" in found["note"]


def test_a_failure_is_shrunk_and_stays_significant(ovid):
    lines = (
        "let k = uniform(0, 3)",
        "shift' = shift + 1 - k",
        INDEPENDENT,
        "expect mean: out' > out",
    )
    found = check(ovid, *lines, groups=100, status=1)
    example, effect = found["counterexample"], found["statistics"]["effect"]
    assert example["runs"][0]["inputs"]["shift"] == 0
    truth = 1 - example["locals"]["k"]
    assert effect["low"] < truth < effect["high"] < 0
    assert effect["value"] == pytest.approx(
        example["comparison"]["left"] - example["comparison"]["right"]
    )
    again = ovid(*shlex.split(found["reproduce"])[1:])
    assert again.returncode == 1
    for words in "mean of out'", "left minus right is -", "90%", "1 in 20":
        assert words in again.stdout


def test_the_interval_is_that_of_the_mixture_t_test(ovid):
    ovid.write("m.py", "import random\ndef f(seed):\n    x = random.Random(seed).gauss(5, 1)\n"
               "    open('log', 'a').write(f'{x!r} ')\n    return x")  # fmt: skip
    found = ovid.one('subject { python = "m:f" }\nrelation r { expect mean: out > 0 }', groups=1)
    xs = [float(x) for x in (ovid.folder / "log").read_text().split()]
    effect = found["statistics"]["effect"]
    assert (effect["pairs"], effect["value"]) == (len(xs), pytest.approx(statistics.fmean(xs)))
    # The Bayes factor at the interval's end, by integrating the likelihood over effect and scale.
    ys = [x - effect["low"] for x in xs]

    def likelihood(size):
        scales = [math.exp(i / 50) for i in range(-60, 60)]
        return sum(
            math.exp(-sum((y / s - size) ** 2 for y in ys) / 2) / s ** len(ys) for s in scales
        )

    sizes = [i / 25 for i in range(-50, 51)]
    mixed = sum(likelihood(d) * statistics.NormalDist().pdf(d) / 25 for d in sizes)
    assert mixed / likelihood(0) == pytest.approx(10, rel=1e-3)


def test_any_number_of_jobs_gives_the_same_verdict_and_counterexample(ovid):
    lines = "shift' = shift + (1 if shift < 9.5 else -1)", INDEPENDENT, "expect mean: out' > out"
    found = [check(ovid, *lines, groups=300, options=["--jobs", jobs]) for jobs in (1, 6)]
    for each in found:
        del each["seconds"]
    assert found[0] == found[1]
    assert found[0]["verdict"] == "fail"
    assert found[0]["groups"] > 1


@pytest.mark.parametrize("family", ["normal", "poisson", "exponential"])
def test_a_wider_distribution_is_caught_and_an_equal_one_passes(ovid, family):
    common = f'family = "{family}"', INDEPENDENT
    same = "expect distribution: out' ~= out"
    bodies = [*common, same], [*common, "scale' = sqrt(1.4)", same]
    assert verdicts(ovid, *bodies, groups=8) == ["pass", "fail"]


def test_ints_near_1e16_lose_nothing(ovid):
    head = HEAD.replace("double sample", "int64_t huge_sample").replace("double shift, ", "")
    common = 'family = "poisson"', INDEPENDENT
    same = "expect distribution: out' ~= out"
    bodies = (
        [*common, same],
        [*common, "scale' = sqrt(1.4)", same],
        [*common, "expect mean: out' + 1 ~= out"],
    )
    assert verdicts(ovid, *bodies, head=head, groups=4) == ["pass", "fail", "fail"]


@pytest.mark.parametrize("family", ["laplace", "uniform", "exponential", "student5"])
def test_another_shape_is_caught_under_equal_mean_and_variance(ovid, family):
    found = check(ovid, f"family' = \"{family}\"", INDEPENDENT, "expect distribution: out' ~= out",
                  groups=5, options=["--shrink-time", 0], status=1)  # fmt: skip
    assert found["statistics"]["effect"]["quantity"] == "share difference"


def test_skewed_differences_raise_no_false_alarm(ovid):
    claims = [f'family = "{name}"' for name in ("lognormal", "rare20", "exponential")]
    bodies = [[family, "expect mean: out >= shift - 0.15"] for family in claims]
    assert verdicts(ovid, *bodies, groups=140) == ["pass"] * 3


def test_a_rare_large_loss_is_not_passed(ovid):
    assert verdicts(ovid, ['family = "rare20"', "expect mean: out < shift - 0.15"]) == ["fail"]


def test_sometimes_mean_needs_one_witness(ovid):
    claim = "expect sometimes mean: out' > out"
    some = ["shift' = shift + (1 if shift > 8 else -1)", INDEPENDENT, claim]
    never = ["shift' = shift - 1", INDEPENDENT, claim]
    tied = ['family = "constant"', INDEPENDENT, claim]
    assert verdicts(ovid, some, never, tied, groups=30) == ["pass", "fail", "fail"]
    assert verdicts(ovid, [INDEPENDENT, claim], groups=3) == ["inconclusive"]


def test_a_suspicion_that_there_is_no_time_to_confirm_is_inconclusive(ovid):
    ovid.write("m.py", "import time\ndef f(x):\n    time.sleep(0.02)\n    return -x")
    spec = 'subject { python = "m:f" }\ninput x = uniform(0, 1)\n'
    spec += "relation r {\nx' = x + 1\nexpect mean: out' > out\n}"
    found = ovid.one(spec, "--time", 1.5, "--jobs", 1, status=3)
    assert found["statistics"]["suspected"] == 1
    assert "could not be confirmed" in found["note"]


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ("mean: (nan if out > shift + 2 else out) > shift", "error"),
        ('mean: "a" > out', "error"),
        ("out < shift + 2.5\nexpect mean: out > shift", "violation"),
    ],
)
def test_a_repeat_that_fails_by_itself_fails_the_relation(ovid, claim, reason):
    found = check(ovid, f"expect {claim}", groups=1, status=1)
    assert (found["counterexample"]["reason"], found["counterexample"]["stable"]) == (reason, True)
    assert ovid(*shlex.split(found["reproduce"])[1:]).returncode == 1


def test_lists_that_change_their_length_are_an_error(ovid):
    lines = ["let n = 1 + (out > shift)", "expect mean: [out] * n > [0] * n"]
    assert "size" in ovid.error(relations(lines), "run")


def test_a_subject_that_varies_undeclared_is_named_as_the_cause(ovid):
    plain = "shift' = shift + 1", INDEPENDENT, "expect out' > out"
    undeclared = HEAD.replace("stochastic = True", "")
    assert "not declared stochastic" in check(ovid, *plain, head=undeclared)["note"]
    assert "expect mean" in check(ovid, *plain)["note"]
    ovid.write("m.py", "import random\ndef f(x): return x + random.gauss(0, 1)")
    spec = "subject { python = \"m:f\" }\ninput x = 0\nrelation r {\nx' = 1\nexpect out' > out\n}"
    assert "not declared stochastic" in ovid.one(spec)["note"]


def test_the_budget_of_false_alarms_sets_the_evidence_needed(ovid):
    def pairs(*options):
        lines = "shift' = shift - 1", "expect mean: out' > out"
        done = ovid("run", ovid.write("spec.mr", relations(lines)), "--json", *options)
        return json.loads(done.stdout)["relations"][0]["runs"] / 2

    assert pairs("--false-alarms", "1e-9") > math.log(1e-9) / math.log(0.95) > pairs()
