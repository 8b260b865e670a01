"""Verdicts, counts, reruns and limits, which are the same for every kind of subject."""

import json
import shlex
import signal

import pytest

FABS = """
subject {
    function = "double fabs(double x)"
    library = "libm.so.6"
}
input x = uniform(-1, 1)
"""


def relation(body, head=FABS):
    return f"{head}\nrelation r {{\n{body}\n}}\n"


def compiled(ovid, code, body, draw="int(uniform(0, 100000))"):
    ovid.write("f.c", "#include <stdlib.h>\n#include <unistd.h>\nint f(int n) {" + code + "}")
    head = f'subject {{\nfunction = "int f(int n)"\nsource = "f.c"\n}}\ninput n = {draw}'
    return relation(body, head)


def without_times(found):
    return {key: value for key, value in found.items() if key != "seconds"}


@pytest.mark.parametrize("fault", ["return -1", "abort()"])
def test_any_number_of_jobs_finds_the_same_failure(ovid, fault):
    body = "assume n % 3\nn' = n + 3\nexpect out' >= out"
    spec = compiled(ovid, f"if (n % 9973 == 17) {fault}; return n;", body)
    found = [ovid.one(spec, "--jobs", jobs, groups=10**6, seed=5) for jobs in (1, 2, 7)]
    assert found[0]["verdict"] == "fail"
    assert found[0]["groups"] > 100
    assert without_times(found[0]) == without_times(found[1]) == without_times(found[2])


def test_any_number_of_jobs_counts_the_same(ovid):
    spec = relation("assume x > 0\nx' = -x\nexpect out' == out")
    found = [ovid.one(spec, "--jobs", jobs, groups=30000) for jobs in (1, 5)]
    assert without_times(found[0]) == without_times(found[1])
    assert (found[0]["groups"], found[0]["runs"]) == (30000, 60000)
    assert 29000 < found[0]["discarded"] < 31000


def test_a_starved_relation_checks_the_same_groups_with_any_number_of_jobs(ovid):
    spec = relation("assume x > 0.998\nexpect out > 0")
    found = [ovid.one(spec, "--jobs", jobs, groups=30) for jobs in (1, 3)]
    assert without_times(found[0]) == without_times(found[1])
    drawn = found[0]["groups"] + found[0]["discarded"]
    # The last group drawn is the thirtieth to be kept, so none was skipped or drawn twice.
    assert ovid.one(spec, "--first", drawn - 1, groups=1)["discarded"] == 0
    kept = ovid.one(relation("expect rate 50%: x > 0.998"), "--shrink-time", 0, groups=drawn)
    assert kept["rates"][0]["held"] == 30


def test_the_printed_command_repeats_the_failure(ovid):
    spec = compiled(
        ovid,
        "return n % 1000 == 999 ? 0 : n;",
        "let k = integers(1, 5)\nn' = n + k\nexpect out' > out",
    )
    ovid.write("it's here.mr", spec)
    found = ovid.one(ovid.folder / "it's here.mr", groups=10**5)
    again = json.loads(ovid(*shlex.split(found["reproduce"])[1:], "--json").stdout)["relations"][0]
    assert again["groups"] == 1
    assert again["counterexample"]["runs"] == found["counterexample"]["runs"]


def test_a_failure_that_needs_earlier_runs_is_unstable(ovid):
    spec = compiled(ovid, "static int calls; return ++calls > 500 ? -1 : n;", "expect out == n")
    found = ovid.one(spec, "--jobs", 1, groups=1000, status=1)
    assert found["counterexample"]["stable"] is False
    assert found["counterexample"]["shrink_attempts"] == 0
    again = ovid(*shlex.split(found["reproduce"])[1:])
    assert again.returncode == 1
    assert "unstable" in again.stdout


def test_outputs_that_vary_are_named(ovid):
    found = ovid.one(compiled(ovid, "return getpid();", "expect out == n", "integers(-9, 0)"))
    assert found["counterexample"]["outputs_vary"]


def test_a_failure_shows_both_sides_and_their_gap(ovid):
    spec = compiled(
        ovid, "return n > 10 ? 2 * n : n;", "n' = n + 1\nexpect out' == out + 1 and out == n"
    )
    example = ovid.one(spec)["counterexample"]
    assert [run["inputs"]["n"] for run in example["runs"]] == [10, 11]
    sides = example["comparison"]
    assert (sides["left"], sides["right"], sides["gap"]) == (22, 11, 11)
    text = ovid("run", "spec.mr", "--seed", 1)
    for part in "n: 10 -> 11", "out' = 22", "out + 1 = 11", "apart by   11":
        assert part in text.stdout
    assert "found a failure" in text.stderr


def test_the_worst_gap_is_shown_beside_the_shrunk_one(ovid):
    spec = compiled(ovid, "return n > 10 ? 2 * n : n;", "expect out == n")
    example = ovid.one(spec)["counterexample"]
    assert example["comparison"]["gap"] == 11
    assert example["worst"]["comparison"]["gap"] == example["worst"]["runs"][0]["inputs"]["n"] > 9e4
    assert "worst seen" in ovid("run", "spec.mr").stdout


def test_a_nan_is_explained(ovid):
    example = ovid.one(relation("x = nan\nexpect out <~ out"))["counterexample"]
    assert "NaN satisfies no comparison" in example["hint"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("assume x > 2\nexpect out > 0", "`assume` at spec.mr:8"),
        ("x' = x\nexpect out' >= out", "equalled the source"),
        ("x' = -x", "expects nothing"),
    ],
)
def test_what_was_not_checked_does_not_pass(ovid, body, words):
    found = ovid.one(relation(body), status=3)
    assert found["verdict"] == "inconclusive"
    assert words in found["note"]


def test_a_spec_without_relations_does_not_pass(ovid):
    assert ovid.run(FABS, status=3) == {}


def test_a_relation_that_discards_most_groups_says_so(ovid):
    found = ovid.one(relation("assume x > 0.9\nexpect out > 0"), status=0)
    assert found["groups"] == 200
    assert "discarded" in found["note"]


def test_sometimes_needs_one_witness(ovid):
    ovid.one(relation("expect sometimes: out > 0.95"), status=0)
    found = ovid.one(relation("expect sometimes: out > 1"), status=1)
    assert found["counterexample"] is None


def test_a_failure_outranks_an_inconclusive_relation(ovid):
    ovid.run(relation("expect out < 0") + "relation s {\nassume False\nexpect out > 0\n}", status=1)


def test_an_error_in_the_spec_is_not_the_subjects_failure(ovid):
    found = ovid.one(relation("x' = [1][3 * int(x > 0)]\nexpect out' >= 0"), status=2)
    assert found["verdict"] == "inconclusive"
    assert found["counterexample"]["location"].startswith("spec.mr:8:")


def test_pins_fix_an_input_or_a_local(ovid):
    spec = relation("let k = uniform(2, 3)\nx' = x * k\nexpect out' > out")
    ovid.one(spec, status=0)
    assert ovid.one(spec, "--pin", "k=0.5", status=1)["counterexample"]["locals"]["k"] < 1
    assert "did you mean" in ovid.error(spec.replace("k", "factor"), "run", "--pin", "factr=1")


def test_time_limits_a_relation(ovid):
    done = ovid("run", ovid.write("spec.mr", relation("expect out >= 0")), "--time", "50ms")
    assert done.returncode == 0


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_reports_what_is_known_and_passes_nothing_unfinished(ovid, how):
    rest = "relation endless {\nexpect out >= 0\n}\nrelation never {\nexpect out >= 0\n}"
    ovid.write("spec.mr", relation("expect out < 0.5") + rest)
    process = ovid.start(
        "run", "spec.mr", "--json", "--time", "1h", "--junit", "j.xml", "--jobs", 1
    )
    for line in process.stderr:
        if line.startswith("endless: "):
            break
    process.send_signal(how)
    document = json.loads(process.communicate(timeout=30)[0])
    assert (process.returncode, document["interrupted"]) == (1, True)
    found = document["relations"]
    assert [each["verdict"] for each in found] == ["fail", "inconclusive", "inconclusive"]
    assert found[1]["groups"] > 0 == found[2]["groups"]
    assert (ovid.folder / "j.xml").exists()
