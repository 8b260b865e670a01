"""What each statement does to the runs of a group."""

import json

import pytest

# out is |x| * 2**i.
LDEXP = """
subject {
    function = "double ldexp(double size, int i)"
    library = "libm.so.6"
}
input x = floats(-100, 100)
input i = integers(0, 5)
let size = abs(x)
"""
ECHO = """
subject {
    command = ["cat"]
    stdin = to_json(cfg)
    output = parse_json(stdout)
}
"""


def relation(*lines, head=LDEXP):
    return head + "relation r {\n" + "\n".join(lines) + "\n}\n"


@pytest.mark.parametrize(
    ("lines", "runs"),
    [
        (
            [
                "x' = 2 * x + 1000",
                "expect i' == i and seed' == seed and size' == x' and out' > out",
            ],
            2,
        ),
        (["i = 3", "x' = size + 1", "expect i == i' == 3 and out == 8 * size and out' > out"], 2),
        (["x = 7.0", "i' = 9", "expect size == size' == 7 and out' == 3584"], 1),
        (["x' = 7.0", "x = 9.0", "i = 0", "expect out' == 7 and out == 9"], 2),
        (["x' = out + 1", "i' = 0", "expect out' == out + 1"], 2),
        (["let k = floats(1, 2)", "expect k == k and out >= 0"], 1),
        (
            ["let a, [b, _] = [1, [2, 3]]", "let twice(v) = v * b", "expect twice(out) >= a * out"],
            1,
        ),
        (["let r = run(i = i + 1)", "expect r.out == 2 * out and r.x == x and r.size == size"], 2),
        (["let r = run(x = -3.0)", "expect r.size == 3 and r.i == i and r.seed == seed"], 0),
        (["expect run().out == out"], 2),
        (["let rs = [run(i = k) for k in range(4)]", "expect rs[3].out == 8 * rs[0].out"], 4),
        (["i' = 9", "expect run().i == i and out' >= 0"], 1),
        (["i' = fresh(i)", "expect i' != i and 0 <= i' <= 5 and out' >= 0"], 1),
        (["expect 0 <= seed < 2**31 and out >= 0"], 1),
        (["expect cpu_time >= 0 and wall_time >= 0 and peak_memory >= 0"], 2),
    ],
)
def test_a_relation_that_holds_makes_just_the_runs_it_reads(ovid, lines, runs):
    found = ovid.one(relation(*lines), groups=50)
    assert (found["verdict"], found["groups"], found["runs"]) == ("pass", 50, 50 * runs)


def test_a_part_of_an_input_can_be_set(ovid):
    head = ECHO + 'input cfg = {"disease": {"beta": 1, "n": 2}, "calls": [{"t": 0}, {"t": 1}]}\n'
    lines = ["cfg'.disease.beta = 5", "cfg'.calls[-1].t = cfg.calls[1].t + 8", "expect out' == out"]
    runs = ovid.one(relation(*lines, head=head), groups=1)["counterexample"]["runs"]
    assert [run["out"] for run in runs] == [
        {"disease": {"beta": 1, "n": 2}, "calls": [{"t": 0}, {"t": 1}]},
        {"disease": {"beta": 5, "n": 2}, "calls": [{"t": 0}, {"t": 9}]},
    ]


def test_an_optional_input_is_none_until_it_is_set(ovid):
    head = ECHO + "optional input cfg = integers(3, 4)\n"
    spec = relation("cfg' = fresh(cfg)", "expect out is None and out' in [3, 4]", head=head)
    assert ovid.one(spec, groups=5)["verdict"] == "pass"


def test_a_bare_input_needs_a_value(ovid):
    spec = relation("expect out == 4", head=ECHO + "input cfg\n")
    assert "nothing says how to draw `cfg`" in ovid.error(spec, "run")
    assert ovid.one(spec, "--pin", "cfg=4", groups=1)["verdict"] == "pass"


def test_inputs_are_never_recomputed_and_check_says_so(ovid):
    head = LDEXP + "input double = 2 * i\n"
    spec = relation("i' = i + 1", "expect double' == double and out' >= out", head=head)
    assert ovid.one(spec)["verdict"] == "pass"
    done = ovid("check", "spec.mr")
    assert done.returncode == 0
    assert "spec.mr:8:7: warning: `double` is computed from `i`" in done.stderr


def test_an_input_that_the_relation_replaces_is_not_stale(ovid):
    lines = ["x = 1.0", "i' = i + 1", "expect out' >= out"]
    spec = relation(*lines, head=LDEXP.replace("input x = floats(-100, 100)", "") + "input x = i\n")
    assert ovid("check", ovid.write("spec.mr", spec)).stderr == ""


@pytest.mark.parametrize(
    ("lines", "warning"),
    [
        (["let y = out"], "expects nothing"),
        (["expect x < 1000"], "never runs the subject"),
        (["x' = -x", "expect out == out"], "never reads its output"),
    ],
)
def test_check_warns_of_a_relation_that_tests_nothing(ovid, lines, warning):
    done = ovid("check", ovid.write("spec.mr", relation(*lines)), "--json")
    assert warning in "".join(json.loads(done.stdout)["warnings"])


def test_lets_are_lazy_and_in_any_order(ovid):
    head = LDEXP + "let a = b + 1\nlet b = out\nlet broken = [][i]\n"
    assert ovid.one(relation("expect a == out + 1", head=head))["verdict"] == "pass"


def test_a_range_binds_the_source_and_assume_binds_every_run(ovid):
    lines = ["i' = i + 3", "expect i' <= 5 and out' >= 0"]
    assert ovid.one(relation(*lines))["verdict"] == "fail"
    bound = LDEXP + "assume i <= 5\n"
    for kept in [lines, ["expect run(i = i + 3).out >= 0 and i <= 2"]]:
        found = ovid.one(relation(*kept, head=bound))
        assert (found["verdict"], found["groups"]) == ("pass", 200)
        assert 100 < found["discarded"] < 400


def test_assume_in_a_relation_discards(ovid):
    found = ovid.one(relation("assume out > 50", "expect out > 50"))
    assert found["verdict"] == "pass" and found["discarded"] > 20


@pytest.mark.parametrize(
    "lines",
    [
        ["assume x > 100", "expect out >= 0"],
        ["x' = x", "expect out' == out"],
        ["x' = x", "expect out' > out"],
        ["x' = x", "expect not out' == out"],
        ["i' = (i + 2) * 2**63", "expect out' >= 0"],
        ["let k = (i + 2) * 2**63", "i' = k", "expect out' >= 0"],
        ["i' = i + 2**31", "expect out' >= 0"],
        ["expect run(i = (i + 2) * 2**63).out >= 0"],
    ],
)
def test_a_relation_whose_groups_are_all_discarded_is_inconclusive(ovid, lines):
    found = ovid.one(relation(*lines), groups=5, status=3)
    assert (found["verdict"], found["groups"]) == ("inconclusive", 0)


def test_an_unchanged_follow_up_can_break_a_non_strict_comparison(ovid):
    found = ovid.one(relation("x = 0.0", "x' = -x", "expect out' + 1 == -(out + 1)"))
    assert found["verdict"] == "fail"


@pytest.mark.parametrize(
    ("condition", "verdict"),
    [
        ("out > 3000", "pass"),
        ("out > 3200", "fail"),
        ("out * nan != 1", "fail"),
        ("not out * nan < 1", "fail"),
        ("[out * nan] != [1]", "fail"),
        ("out not in [nan]", "fail"),
    ],
)
def test_sometimes_needs_one_group_with_no_nan(ovid, condition, verdict):
    found = ovid.one(relation(f"expect sometimes: {condition}"), groups=2000)
    assert (found["verdict"], found["counterexample"]) == (verdict, None)


def test_an_evaluation_error_shows_its_place_and_the_inputs(ovid):
    done = ovid("run", ovid.write("spec.mr", relation("expect out >= 0", "expect 1 // i < 2")))
    assert done.returncode == 1
    assert "spec.mr:10:8: error: an int is divided by zero" in done.stdout
    assert "i = 0" in done.stdout


def test_names_shadow_built_ins_but_calls_still_find_them(lang):
    prelude = 'input tau = 3\ninput gamma = 4\nlet text = "t"\nlet len(v) = 99'
    assert lang.value('[tau, gamma(gamma), text + text("a", 2, 2), len([])]', prelude) == [
        *(3, 6.0, "taa", 99)
    ]


def test_arguments_are_evaluated_once_and_may_be_named(lang):
    prelude = "let pair(v) = [v, v]\nlet less(a, b) = a - b"
    assert all(a == b for a, b in lang.draws("pair(uniform(0, 1))", 20, prelude))
    assert lang.value("less(b=1, a=5)", prelude) == 4


def test_lines_go_on_inside_brackets_and_comments_end_them(lang):
    expression = '[1,  # one\n {"#": (2 +\n 3)},\n """a\nb""", f"{"q" + f"{1}"}",\n]'
    assert lang.value(expression) == [1, {"#": 5}, "a\nb", "q1"]


def test_paths_are_relative_to_the_file_that_holds_them(ovid, lang):
    ovid.write("a/one.mr", 'include "b/two.mr"\ninclude "../a/b/two.mr"\nlet one = two + "!"')
    ovid.write("a/b/two.mr", 'let two = read("data.txt")\nlet files = glob("*.txt")')
    ovid.write("a/b/data.txt", "hello")
    assert lang.value("[one, read(files[0])]", 'include "a/one.mr"') == ["hello!", "hello"]


def test_a_spec_saved_on_windows_reads_the_same(ovid):
    path = ovid.folder / "spec.mr"
    path.write_bytes(b"\xef\xbb\xbf" + relation("expect out >= 0").replace("\n", "\r\n").encode())
    assert ovid.one(path)["verdict"] == "pass"


def test_a_secret_is_never_shown(ovid):
    ovid.env["TOKEN"] = "hunter2"
    head = 'subject { command = ["echo", secret("TOKEN")] }\n'
    done = ovid("run", ovid.write("spec.mr", relation('expect out == ""', head=head)))
    assert done.returncode == 1
    assert "<secret>" in done.stdout and "hunter2" not in done.stdout + done.stderr
