"""Functions that misbehave fail their group, and harm nothing else."""

import json
import subprocess

import pytest

HEADERS = "fcntl fenv locale pthread signal stdio stdlib string time unistd".split()


def write(ovid, body, *keys, relations="relation r { expect out == x }"):
    """`body` runs at the start of a function that returns its argument."""
    includes = "".join(f"#include <{name}.h>\n" for name in HEADERS)
    ovid.write("f.c", f"{includes}int f(int x) {{\n{body}\nreturn x; }}\n")
    lines = ["subject {", 'function = "int f(int x)"', 'source = "f.c"', *keys, "}"]
    return ovid.write("spec.mr", "\n".join([*lines, "input x = integers(0, 99)", relations]))


AND_A_SOUND_ONE = """
relation r { expect out == x }
relation sound {
    x = x % 50
    expect out == x
}
"""


@pytest.mark.parametrize(
    ("deed", "reason", "words"),
    [
        ("*(volatile int *)0 = 1;", "crash", "SIGSEGV"),
        ('printf("last words"); abort();', "crash", "last words"),
        ("exit(0);", "crash", "exited with status 0"),
        ("_exit(3);", "crash", "exited with status 3"),
        ("kill(0, SIGTERM);", "crash", "SIGTERM"),
        ("volatile int a[999]; a[0] = f(x); x = a[0];", "crash", "SIGSEGV"),
        ("closefrom(0);", "crash", "closed descriptor"),
        ("for (;;) pause();", "timeout", "did not return within 0.3 s"),
        ("raise(SIGSTOP);", "timeout", "did not return"),
        ('for (;;) puts("flood");', "timeout", "flood"),
    ],
)
def test_fails_the_group_and_is_shrunk(ovid, deed, reason, words):
    timeout = ["timeout = 0.3"] if reason == "timeout" else []
    spec = write(ovid, f"if (x >= 50) {{ {deed} }}", *timeout, relations=AND_A_SOUND_ONE)
    found = ovid.run(spec, status=1)
    example = found["r"]["counterexample"]
    assert (example["reason"], example["runs"][0]["inputs"]) == (reason, {"x": 50})
    assert words in example["message"]
    assert len(example["message"]) < 2000
    assert found["sound"]["verdict"] == "pass"


@pytest.mark.parametrize(
    "deed",
    [
        r'printf("{\"noise\n"); fprintf(stderr, "noise\n"); write(1, "noise", 5);',
        'for (int fd = 3; fd < 20; fd++) write(fd, "noise", 5);',
        "if (getchar() != EOF) abort();",
        "close(0); close(1); close(2);",
        'chdir("/");',
        "if (x == 7) fork();",
        'if (x == 7) system("true");',
        "signal(SIGCHLD, SIG_IGN);",
    ],
)
def test_does_no_harm(ovid, deed):
    ovid.write("data", "7")
    relations = """
        relation r { expect out == x and read("dat" + "a"[:1 + x]) == "7" }
        relation wrong { expect out < 50 }
    """
    process = ovid.start(
        "run",
        write(ovid, deed, relations=relations),
        "--json",
        "--groups=200",
        stdin=subprocess.PIPE,
    )
    out, err = process.communicate("typed at Ovid")
    sound, wrong = json.loads(out)["relations"]
    assert sound["verdict"] == "pass"
    assert wrong["counterexample"]["reason"] == "violation"
    assert wrong["counterexample"]["runs"][0]["out"] == 50
    assert "noise" not in out + err


def test_the_function_keeps_its_rounding_mode_to_itself(ovid):
    body = """
        static int calls;
        if (calls++ && fegetround() != FE_UPWARD) abort();
        fesetround(FE_UPWARD);
    """
    spec = write(ovid, body, relations="relation r { expect out + 1 + 1e-30 == x + 1 }")
    assert ovid.one(spec)["verdict"] == "pass"


def test_fast_math_in_one_implementation_leaves_the_other_and_the_spec_alone(ovid):
    ovid.write("f.c", "double f(double x) { return x * x; }\n")
    found = ovid.one("""
        subject {
            function = "double f(double x)"
            source = "f.c"
            setup = "__builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040)" if fast else ""
        }
        input fast = booleans()
        input x = floats(1e-160, 1e-155)
        relation r { expect out == (0 if fast else x * x) and x * x > 0 }
    """)
    assert found["verdict"] == "pass"


@pytest.mark.parametrize("in_setup", [False, True])
def test_the_function_keeps_its_locale_to_itself(ovid, in_setup):
    numbers = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n'
    definition = ovid.write("comma.txt", numbers)
    subprocess.run(
        ["localedef", "-c", "-i", definition, ovid.folder / "comma"], capture_output=True
    )
    ovid.env["LOCPATH"] = str(ovid.folder)
    change = 'setlocale(LC_NUMERIC, "comma");'
    body = f"{'' if in_setup else change} if (*localeconv()->decimal_point != ',') abort();"
    keys = [f"setup = {json.dumps(change)}"] if in_setup else []
    relation = 'relation r { expect f"{out:.1f}" == f"{x}.0" and float(f"{out}.5") == x + 0.5 }'
    assert ovid.one(write(ovid, body, *keys, relations=relation))["verdict"] == "pass"


def test_a_forked_child_that_exits_still_flushes_its_streams(ovid):
    body = """
        int ends[2];
        char byte = -1;
        pipe(ends);
        if (!fork()) { fputc(x, fdopen(ends[1], "w")); exit(0); }
        close(ends[1]);
        read(ends[0], &byte, 1);
        close(ends[0]);
        x = byte;
    """
    assert ovid.one(write(ovid, body), groups=5)["verdict"] == "pass"


def test_setup_may_keep_a_helper_process(ovid):
    assert ovid.one(write(ovid, "", 'setup = "if (!fork()) for (;;) pause()"'))["verdict"] == "pass"


def test_a_failure_that_needs_earlier_calls_is_reported_as_unstable(ovid):
    spec = write(ovid, "static int calls; if (++calls == 20) return -1;")
    assert ovid.one(spec, "--jobs", 1, status=1)["counterexample"]["stable"] is False


def test_measures_tell_a_heavy_call_from_a_light_one(ovid):
    body = """
        if (x == 1) for (clock_t end = clock() + CLOCKS_PER_SEC / 50; clock() < end;);
        if (x == 2) usleep(50000);
        if (x == 3) { char *p = malloc(40 << 20); explicit_bzero(p, 40 << 20); free(p); }
    """
    relation = """
        relation r {
            x = 0
            expect run(x = 1).cpu_time >= 0.019 > cpu_time
            expect run(x = 2).wall_time >= 0.05 > run(x = 2).cpu_time
            expect run(x = 3).peak_memory > peak_memory + 30e6
        }
    """
    assert ovid.one(write(ovid, body, relations=relation), groups=1)["verdict"] == "pass"


def test_what_a_function_prints_or_returns_shows_no_secret(ovid):
    ovid.env["TOKEN"] = "hunter2"
    body = 'puts(getenv("TOKEN")); abort();'
    done = ovid("run", write(ovid, body, """setup = f"/* {secret("TOKEN")} */\""""))
    assert "<secret>" in done.stdout
    assert "hunter2" not in done.stdout + done.stderr
