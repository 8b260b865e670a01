"""libovid, through real programs that link it."""

import functools
import json
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
STEPS = """
input x = integers(0, 1000)
relation steps {
    x' = x + 1
    expect out' == out + 1
}
"""
STEPS_OF_N = re.sub(r"\bx\b", "n", STEPS)


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    @functools.cache
    def build(source, folder, *flags):
        program = tmp_path_factory.mktemp("host") / source.stem
        compiler = ["c++", "-std=c++11"] if source.suffix == ".cpp" else ["cc", "-std=c11"]
        if "__asan" in output("nm", "-D", folder / "libovid.so"):
            compiler.append("-fsanitize=address,undefined")
        subprocess.run(
            [*compiler, "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-D_GNU_SOURCE", *flags]
            + [f"-I{ROOT}/include", source, "-o", program, f"-L{folder}", f"-Wl,-rpath,{folder}"]
            + ["-lovid", "-lm", "-pthread"],
            check=True,
        )
        return program

    return build


@pytest.fixture
def host(ovid, build):
    def host(source, *args, flags=(), status=0, library=ovid.binary.parent):
        command = [build(HERE / source, library, *flags), *args]
        done = subprocess.run(
            command, cwd=ovid.folder, env=ovid.env, capture_output=True, text=True, timeout=120
        )
        assert (done.returncode, done.stderr) == (status, ""), done.stdout
        return done.stdout

    return host


@pytest.fixture
def drive(ovid, host):
    def drive(spec, callback, *args, status=0):
        printed = host("driver.c", ovid.write("spec.mr", spec).name, callback, *args, status=status)
        return printed if status else json.loads(printed)["relations"][0]

    return drive


def echoes(draw):
    return f"""
        input x = {draw}
        relation same {{
            x' = fresh(x)
            expect to_json([out, out']) == to_json([x, x'])
        }}
        """


@pytest.mark.parametrize(
    ("reader", "draw"),
    [
        ("int64", "integers()"),
        ("uint64", "integers(0, 2**63) + 2**62"),
        ("int", "integers(-2**31, 2**31 - 1)"),
        ("bool", "booleans()"),
        ("double", "one_of(floats(), inf)"),
        ("text", r'text("aé\0😀", 0, 9)'),
        ("ints", "lists(integers(-9, 9), 0, 9)"),
        ("int64s", "lists(integers(), 0, 9)"),
        ("doubles", "lists(floats(), 0, 9)"),
        ("value", '{"a": [None, booleans(), 2**63, integers()], "b": {"c": floats(), "d": "é"}}'),
    ],
)
def test_values_reach_a_callback_and_come_back(drive, reader, draw):
    found = drive(echoes(draw), reader)
    assert (found["verdict"], found["groups"]) == ("pass", 200)


@pytest.mark.parametrize(
    ("reader", "draw"),
    [
        ("int", "integers(2**31, 2**32)"),
        ("int64", "integers(1, 9) + 2**63"),
        ("uint64", "integers(-9, -1)"),
        ("ints", "[1, integers(2**31, 2**32)]"),
    ],
)
def test_a_number_that_does_not_fit_discards_the_group(drive, reader, draw):
    found = drive(echoes(draw), reader)
    assert (found["verdict"], found["groups"]) == ("inconclusive", 0)
    assert found["discarded"] > 0


@pytest.mark.parametrize("reader", ["ints", "int64s", "doubles", "value"])
def test_an_array_is_read_flat_or_as_nested_lists(drive, reader):
    wanted = "[[n, 2], [3, 4]]" if reader == "value" else "[n, 2, 3, 4]"
    spec = STEPS_OF_N.replace("out' == out + 1", f"out == {wanted} and out' != out")
    assert drive(spec + "let x = array([[n, 2], [3, 4]])", reader)["verdict"] == "pass"


def test_a_callback_reads_the_lets_of_its_own_run(drive):
    spec = STEPS_OF_N + "let x = n + 5\n"
    assert drive(spec, "int")["verdict"] == "pass"


def test_an_error_in_a_let_is_the_specs_and_not_the_callbacks(drive):
    spec = STEPS_OF_N + "let x = [1][n + 1]\n"
    found = drive(spec, "int")
    assert found["verdict"] != "pass"
    assert found["counterexample"]["location"].startswith("spec.mr:6")


@pytest.mark.parametrize(
    ("way", "reason", "words"),
    [
        ("crash", "crash", r"SIGSEGV(.|\n)*last seen at 50"),
        ("exit", "crash", "exited with status 0"),
        ("hang", "timeout", "did not return within 0.2 s"),
        ("children", "error", "left child processes"),
        ("fail", "error", "50 is too much"),
        ("null", "error", "returned NULL"),
        ("hole", "error", "part 0 of the callback's output is NULL"),
        ("huge", "error", "the limit is"),
    ],
)
def test_a_callback_that_goes_wrong_fails_its_group(drive, way, reason, words):
    slow = way in ("hang", "children")
    spec = STEPS.replace("0, 1000", "48, 49" if slow else "0, 1000")
    found = drive(spec + "subject { timeout = 0.2 }" * (way == "hang"), f"!{way}")
    example = found["counterexample"]
    assert (found["verdict"], example["reason"]) == ("fail", reason)
    assert example["runs"][0]["inputs"] == {"x": 49}
    assert re.search(words, example["message"])


@pytest.mark.parametrize(
    ("spec", "callback", "words"),
    [
        (echoes("floats()"), "int", "reads `x` as an int, but finds a float"),
        (echoes("integers()"), "text", "reads `x` as text, but finds an int"),
        (echoes('[floats(), "a"]'), "doubles", "reads `x` as numbers, but finds text"),
        (echoes("integers()"), "ints", "reads `x` as a list"),
        (re.sub(r"\bx\b", "xs", STEPS), "int", "`x`, which is no input"),
        (STEPS_OF_N + "let x = out", "int", "needs the run's output"),
        (STEPS + 'subject { command = ["true"] }', "int", "has no key `command`"),
        (STEPS, "none", "has no subject"),
        (STEPS, "!setup-false", "set-up callback returned false"),
        (STEPS, "!setup-crash", "SIGABRT"),
    ],
)
def test_a_mistake_in_the_test_is_an_error_and_no_verdict(drive, spec, callback, words):
    assert words in drive(spec, callback, status=2)


def test_too_many_jobs_are_refused(drive):
    assert "at most 256 jobs" in drive(STEPS, "int", "257", status=2)


@pytest.mark.parametrize(
    "subject",
    ['function = "whole f(whole x)"\nsource = "f.c"', 'python = "f:f"'],
    ids=["function", "python"],
)
def test_the_library_finds_what_the_command_does(ovid, drive, subject):
    ovid.write("f.c", "typedef int whole; whole f(whole x) { return x > 50 ? 50 : x; }")
    ovid.write("f.py", "def f(x): return min(x, 50)")
    spec = f"subject {{\n{subject}\n}}{STEPS}"
    expected = ovid.one(spec)
    assert expected["counterexample"]["runs"][0]["inputs"] == {"x": 50}
    for jobs in "13":
        found = drive(spec, "none", jobs)
        assert found["groups"] == expected["groups"]
        assert found["counterexample"]["runs"] == expected["counterexample"]["runs"]


def test_settings_errors_and_reports(ovid, host):
    assert host("walk.c") == ovid("--version").stdout


def test_the_host_keeps_its_own_state(ovid, host):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", ovid.folder / "de"], check=True)
    ovid.env.update(LOCPATH=str(ovid.folder), LC_ALL="de")
    # glibc never frees its copy of LOCPATH.
    ovid.env["ASAN_OPTIONS"] += ":detect_leaks=0"
    assert host("manners.c") == "in stdout's buffer\n"
    assert (ovid.folder / "here").read_text() == "in a file's buffer\n"
    assert (ovid.folder / "log").read_text() == "exit handler\n"


def test_threads_of_a_cpp_host_run_tests_at_once(ovid, host):
    # Without ASan, whose allocator is not safe across a fork in a threaded program.
    assert host("threads.cpp", library=ROOT / "build") == ""
    assert not (ovid.folder / "caught").exists()


def test_the_example_passes_and_its_faulty_twin_is_caught(host):
    example = ROOT / "examples/library/test_median.c"
    assert host(example) == "ok known answers\nok relations\n"
    printed = host(example, flags=("-DFAULTY",), status=1)
    assert re.search(r"FAIL +negating_negates", printed)
    assert printed.endswith("ok known answers\nnot ok relations\n")


def test_the_program_in_the_manual_passes(ovid, host):
    page = (ROOT / "docs/c-library.md").read_text()
    source = ovid.write("cube.c", re.search(r"(?s)```c file=cube.c\n(.*?)```", page)[1])
    assert "1 passed, 0 failed" in host(source)
    named = set(re.findall(r"\bovid_\w+", page))
    assert named <= set(re.findall(r"\w+", (ROOT / "include/ovid.h").read_text()))
