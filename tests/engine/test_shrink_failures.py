"""Shrinking with real subjects: crashes, hangs, several bugs at once, and little time."""

import pytest

LIST = """
input xs = lists(integers(0, 1000), 0, 30)
let n = len(xs)
relation r {
    xs' = reversed(xs)
    expect out' == out
}
"""


def c_subject(ovid, body, keys=""):
    ovid.write(
        "f.c",
        "#include <stdlib.h>\n#include <unistd.h>\n"
        f"int f(const int *xs, int n) {{\n{body}\nreturn 0;\n}}\n",
    )
    return f'subject {{\n function = "int f(const int *xs, int n)"\n source = "f.c"\n{keys}\n}}\n'


def python_subject(ovid, body):
    ovid.write("f.py", f"import time\ndef f(xs):\n    {body}\n")
    return 'subject {\n python = "f:f"\n}\n'


def shrunk(ovid, spec, *args, **options):
    found = ovid.one(spec, "--jobs", 1, *args, status=1, **options)["counterexample"]
    return found["runs"][0]["inputs"]["xs"], found


@pytest.mark.parametrize(
    "action, reason",
    [("*(volatile int *)0 = 1", "crash"), ("exit(3)", "crash"), ("pause()", "timeout")],
)
def test_a_crash_or_a_hang_shrinks(ovid, action, reason):
    body = f"for (int i = 0; i < n; i++) if (xs[i] > 6) {action};"
    xs, found = shrunk(ovid, c_subject(ovid, body, "timeout = 0.3") + LIST)
    assert (xs, found["reason"]) == ([7], reason)


def test_an_exception_shrinks(ovid):
    xs, found = shrunk(ovid, python_subject(ovid, "assert sum(xs) < 700") + LIST)
    assert xs == [700] and "AssertionError" in found["message"]


def test_a_status_of_a_command_shrinks(ovid):
    subject = 'subject {\n command = ["awk", "$1 > 400 { exit 1 }"]\n stdin = lines(xs)\n}\n'
    assert shrunk(ovid, subject + LIST)[0] == [401]


# Long enough to meet the first of two bugs, with the second in wait for any shorter list.
START = ("--shrink-pins", "--pin", "xs=[31, 4, 15, 92, 65, 35]")


@pytest.mark.parametrize(
    "first, second, reason, said",
    [
        ("return xs[0]", "abort()", "violation", ""),
        ("return xs[0]", "pause()", "violation", ""),
        ("abort()", "return xs[0]", "crash", "SIGABRT"),
        ("abort()", "*(volatile int *)0 = 1", "crash", "SIGABRT"),
        ("exit(3)", "exit(4)", "crash", "3"),
    ],
)
def test_a_shrink_keeps_to_the_failure_that_was_found(ovid, first, second, reason, said):
    body = f"if (n > 3) {first};\nif (n > 0) {second};"
    xs, found = shrunk(ovid, c_subject(ovid, body, "timeout = 0.3") + LIST, *START)
    assert (len(xs), found["reason"]) == (4, reason)
    assert sum(xs) <= 1 and said in (found["message"] or "")


def test_a_shrink_keeps_to_the_exception_that_was_found(ovid):
    subject = python_subject(ovid, "return {}[xs[0]] if len(xs) > 3 else xs[3]")
    xs, found = shrunk(ovid, subject + LIST, *START)
    assert xs == [0, 0, 0, 0] and "KeyError" in found["message"]


def test_a_shrink_keeps_to_the_expect_that_failed(ovid):
    relation = "input xs\nlet n = len(xs)\nrelation r {\n expect out < 4\n expect out == 0\n}\n"
    xs, found = shrunk(ovid, c_subject(ovid, "return n;") + relation, *START)
    assert xs == [0, 0, 0, 0] and "out < 4" in found["code"]


def test_draws_that_depend_on_an_output_shrink(ovid):
    spec = """
input xs = lists(integers(0, 1000), 1, 30)
relation r {
    let pick = choice(out)
    let added = lists(integers(0, pick), len(out), len(out))
    expect max(added) < 300
}
"""
    xs, found = shrunk(ovid, python_subject(ovid, "return sorted(set(xs))") + spec)
    assert (xs, found["locals"]) == ([300], {"pick": 300, "added": [300]})


def test_the_best_case_so_far_is_shown_when_time_runs_out(ovid):
    subject = python_subject(ovid, "time.sleep(0.05); return sum(xs) > 10**15")
    spec = "input xs = lists(integers(0, 10**18), 30, 60)\nrelation r {\n expect not out\n}\n"
    xs, found = shrunk(ovid, subject + spec, "--shrink-time", 0.4)
    assert found["shrink_cut_short"] and found["shrink_attempts"] <= 0.4 / 0.05 + 1
    assert sum(xs) > 10**15


def test_no_time_means_no_attempt(ovid):
    subject = python_subject(ovid, "return xs[0]")
    xs, found = shrunk(ovid, subject + LIST, *START, "--shrink-time", 0)
    assert (xs, found["shrink_attempts"]) == ([31, 4, 15, 92, 65, 35], 0)


@pytest.mark.parametrize("seed", range(4))
def test_draws_may_change_shape_from_one_attempt_to_the_next(ovid, seed):
    spec = """
subject {
    function = "int rand(void)"
    library = "libc.so.6"
}
input x = integers(0, 1000)
relation r {
    let junk = lists(one_of(floats(), shuffle(range(out % 7)), integers()), out % 5, out % 5)
    let more = [lists(integers(0, 9), 1, 4) if (out >> i) % 2 else floats() for i in range(out % 6)]
    expect x < 100
}
"""
    found = ovid.one(spec, "--jobs", 1, "--shrink-time", 5, seed=seed)["counterexample"]
    assert found["runs"][0]["inputs"]["x"] >= 100 and found["shrink_attempts"] > 0
