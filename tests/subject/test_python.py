import os
import textwrap

import pytest

DEBIAN_PYTHON = 'interpreter = "/usr/bin/python3"'


def spec(inputs="input n = integers(0, 1000)", body="n' = n + 1\nexpect out' > out", keys=""):
    return f'subject {{\npython = "model:f"\n{keys}\n}}\n{inputs}\nrelation r {{\n{body}\n}}\n'


def run(ovid, code, *args, status=None, groups=200, **parts):
    ovid.write("model.py", textwrap.dedent(code))
    return ovid.one(spec(**parts), *args, status=status, groups=groups)


def failed_input(relation):
    (failed,) = (r for r in relation["counterexample"]["runs"] if r["state"] == "failed")
    return failed["inputs"]["n"]


def test_a_fault_is_found_and_shrunk(ovid):
    assert run(ovid, "def f(n): return n", status=0, groups=5000)["runs"] == 10000
    example = run(ovid, "def f(n): return min(n, 500)", status=1)["counterexample"]
    assert [each["inputs"] for each in example["runs"]] == [{"n": 500}, {"n": 501}]


def test_values_survive_the_trip(ovid):
    values = """[2**63 - 1, -2**63, 0xFFFFFFFFFFFFFFFF, 2**31, -2**31,
                 inf, -inf, -0.0, 5e-324, None, True,
                 "é\\n\\x00😀", {1: [], "a": {}}, [[1.5], "x"]]"""
    body = "expect out[0] == v and str(out[0]) == str(v) and isnan(out[1])"
    inputs = f"input v = choice({values})\ninput w = nan"
    run(ovid, "def f(v, w): return v, w", inputs=inputs, body=body, status=0)


def test_parameters_bind_by_name_to_inputs_lets_and_the_seed(ovid):
    run(
        ovid,
        "def f(double, /, seed, other=3, *, n, unset=7): return [n, double, seed, other, unset]",
        inputs="input n = integers(0, 9)\nlet double = 2 * n\noptional input unset = 1",
        body="expect out == [n, 2 * n, seed, 3, 7] and run(unset = 1).out[4] == 1",
        status=0,
    )


def test_a_function_that_changes_its_argument_changes_no_input(ovid):
    run(
        ovid,
        "def f(xs):\n    xs.append(1)\n    return len(xs)",
        inputs="input xs = lists(integers(0, 9), 0, 5)",
        body="expect out == len(xs) + 1 and run().out == out",
        status=0,
    )


def test_numpy_values_and_records_convert(ovid):
    code = """
        import collections, dataclasses, numpy as np
        Pair = collections.namedtuple("Pair", "a b")
        @dataclasses.dataclass
        class Box:
            flag: object
        def f(n):
            return {np.int64(1): np.arange(4).reshape(2, 2) * n, "p": Pair(np.float32(0.5), {2, 1}),
                    "box": Box(np.bool_(True))}
    """
    body = """expect out == {1: [[0, n], [2 * n, 3 * n]], "p": {"a": 0.5, "b": [1, 2]},
                             "box": {"flag": True}}"""
    run(ovid, code, body=body, keys=DEBIAN_PYTHON, status=0)


def test_prints_and_reads_do_no_harm(ovid):
    code = """
        import os, sys
        print("loading")
        def f(n):
            print("x" * 10000)
            os.write(1, b"raw")
            assert sys.stdin.read() == ""
            return n
    """
    run(ovid, code, status=0)


def test_an_exception_shows_its_traceback(ovid):
    code = """
        def helper(n):
            return 1 // (n < 300)
        def f(n):
            return n * helper(n)
    """
    relation = run(ovid, code, status=1)
    example = relation["counterexample"]
    assert (example["reason"], failed_input(relation)) == ("error", 300)
    for part in "ZeroDivisionError", 'model.py", line 2, in helper', "return 1 // (n < 300)":
        assert part in example["message"]
    assert "<string>" not in example["message"]


@pytest.mark.parametrize(
    ("action", "reason", "words"),
    [
        ("os._exit(3)", "crash", "status 3"),
        ("sys.exit(0)", "crash", "exit(0)"),
        ("ctypes.string_at(0)", "crash", "model.py"),
        ("time.sleep(99)", "timeout", "within"),
        ("return 2**64", "error", "64 bits"),
        ("return object()", "error", "`object`"),
    ],
)
def test_trouble_is_blamed_on_its_run_among_many_in_flight(ovid, action, reason, words):
    code = (
        f"import ctypes, os, sys, time\ndef f(n):\n    if n == 777:\n        {action}\n    return n"
    )
    inputs = "input n = int(uniform(0, 1000))"
    relation = run(
        ovid, code, "--shrink-time", 0, inputs=inputs, keys="timeout = 1", groups=20000, status=1
    )
    example = relation["counterexample"]
    assert (example["reason"], failed_input(relation), example["stable"]) == (reason, 777, True)
    assert words in example["message"]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("def g(n): pass", "`model` has no `f`"),
        ("def f(n, rate): pass", "gives the parameter `rate`"),
        ("def f(): return 1", "`n`"),
        ("import nothing_of_the_kind", "ModuleNotFoundError"),
        ("def f(n) pass", "SyntaxError"),
        ("raise SystemExit(0)", "exit"),
    ],
)
def test_a_model_that_cannot_be_called_is_an_error(ovid, code, words):
    ovid.write("model.py", code)
    for command in "check", "run":
        said = ovid.error(spec(), command)
        assert said.startswith("spec.mr:")
        assert words in said


def test_a_missing_interpreter_or_module_is_named(ovid):
    assert "no module `model`" in ovid.error(spec(), "run")
    assert "`python9`" in ovid.error(spec(keys='interpreter = "python9"'), "run")


def test_an_input_can_choose_the_function(ovid):
    ovid.write("pkg/two.py", "def a(n): return n\ndef b(n): return min(n, 900)")
    text = spec(
        inputs='input n = integers(0, 1000)\ninput which = "a"',
        body="which' = \"b\"\nexpect out' == out",
    ).replace('"model:f"', 'f"pkg.two:{which}"')
    assert ovid.one(text)["counterexample"]["runs"][0]["inputs"]["n"] == 901


def test_the_model_is_found_beside_the_spec_and_leaves_no_files(ovid):
    ovid.write("deep/inspect.py", "def f(n): return n")
    del ovid.env["PYTHONDONTWRITEBYTECODE"]
    ovid.one(ovid.write("deep/spec.mr", spec().replace("model", "inspect")), status=0)
    assert not (ovid.folder / "deep/__pycache__").exists()


def test_measures_are_those_of_one_call(ovid):
    code = """
        import time
        def f(n):
            block = b"x" * (n << 20)
            time.sleep(n / 1000)
            return len(block)
    """
    body = (
        "n' = 100\nexpect wall_time' >= 0.1 and peak_memory' > peak_memory + 50e6 and cpu_time >= 0"
    )
    run(ovid, code, inputs="input n = 0", body=body, groups=3, status=0)


def test_no_process_outlives_the_campaign(ovid):
    code = """
        import os, subprocess
        child = subprocess.Popen(["sleep", "99"], start_new_session=True)
        open("pids", "a").write(f"{os.getpid()} {child.pid} ")
        def f(n): return n
    """
    run(ovid, code, status=0)
    for pid in (ovid.folder / "pids").read_text().split():
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)
