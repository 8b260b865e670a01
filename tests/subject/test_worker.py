import textwrap

import pytest

LOOP = """
import json, os, sys, time
def say(text):
    print(text, flush=FLUSH)
FLUSH = True
{before}
for line in sys.stdin:
    question = json.loads(line)
    n = out = question["inputs"]["n"]
{each}
    say(json.dumps(dict(out=out)))
"""


def prepare(ovid, each="", before="", draw="int(uniform(0, 1000))", body=None, keys=""):
    ovid.write("w.py", LOOP.format(before=before, each=textwrap.indent(each, "    ")))
    body = body or "n' = n + 1\nexpect out' == out + 1"
    return f"""
        subject {{
            worker = ["python3", "w.py"]
            {keys}
        }}
        input n = {draw}
        relation r {{
            {body}
        }}"""


def test_answers_meet_their_questions_with_many_in_flight(ovid):
    relation = ovid.one(prepare(ovid), groups=20000, status=0)
    assert (relation["groups"], relation["runs"]) == (20000, 40000)


def test_values_and_the_seed_survive_the_trip(ovid):
    draw = """choice([2**63 - 1, -2**63, 0xFFFFFFFFFFFFFFFF, 2**53 + 1,
                 inf, -inf, nan, -0.0, 1.0, 5e-324,
                      None, "é\\n\\x00\\"😀", {"a": [[], {}]}])"""
    body = "expect str(out) == str([n, seed])"
    ovid.one(prepare(ovid, 'out = [n, question["seed"]]', draw=draw, body=body), status=0)


def test_large_questions_and_answers_do_not_deadlock(ovid):
    spec = prepare(ovid, draw='"x" * integers(200000, 300000)', body="expect out == n")
    ovid.one(spec, groups=60, status=0)


@pytest.mark.parametrize(
    ("action", "reason", "words"),
    [
        ('sys.exit("no more")', "crash", "no more"),
        ("os.abort()", "crash", "SIGABRT"),
        ("os.close(1); time.sleep(99)", "crash", "before it answered"),
        ("time.sleep(99)", "timeout", "within 1 s"),
        ('say(\'{"error": "bad luck"}\'); continue', "error", "bad luck"),
        ("out = 2**64", "error", "64 bits"),
    ],
)
def test_trouble_is_blamed_on_its_run(ovid, action, reason, words):
    spec = prepare(ovid, f"if n == 777:\n    {action}", keys="timeout = 1")
    example = ovid.one(spec, "--shrink-time", 0, groups=20000, status=1)["counterexample"]
    (failed,) = (run["inputs"]["n"] for run in example["runs"] if run["state"] == "failed")
    assert (example["reason"], failed, example["stable"]) == (reason, 777, True)
    assert words in example["message"]


def test_a_worker_that_saves_up_answers_is_still_blamed_rightly(ovid):
    before = textwrap.dedent("""
        FLUSH = False
        def lines(rest=b""):
            while chunk := os.read(0, 1 << 16):
                *whole, rest = (rest + chunk).split(b"\\n")
                yield from whole
                sys.stdout.flush()
        sys.stdin = lines()
    """)
    spec = prepare(ovid, "if n == 777: os._exit(1)", before)
    example = ovid.one(spec, "--shrink-time", 0, groups=20000)["counterexample"]
    assert 777 in [run["inputs"]["n"] for run in example["runs"] if run["state"] == "failed"]
    assert example["stable"]


def test_it_is_restarted_for_shrinking_and_for_the_next_relation(ovid):
    spec = prepare(ovid, "if n >= 600: os._exit(1)", draw="integers(0, 1000)")
    relations = ovid.run(spec + "\nrelation low {\n n = n % 100\n expect out == n\n}")
    assert relations["r"]["counterexample"]["runs"][0]["inputs"]["n"] in (599, 600)
    assert relations["low"]["verdict"] == "pass"


@pytest.mark.parametrize(
    ("before", "each", "words"),
    [
        ('say("Loading the model")', "", "Loading the model"),
        ("", 'if n > 900: say("debug: big")', "debug: big"),
        ("", "say('{\"result\": 1}'); continue", 'no "out"'),
        ("", "say(json.dumps(dict(out=out)))", "more answers"),
        ("", "if n > 990: say('{\"out\": 0}')", "more answers"),
        ('sys.exit("no licence")', "", "no licence"),
        ("FLUSH = False", "", "flush"),
    ],
)
def test_a_worker_that_breaks_the_protocol_gets_an_error_and_no_verdict(ovid, before, each, words):
    ovid.env.pop("PYTHONUNBUFFERED", None)
    said = ovid.error(prepare(ovid, each, before, keys="timeout = 2"), "run", "--groups", 2000)
    assert words in said
    assert "spec.mr:2:" in said


def test_blank_lines_crlf_and_a_flood_on_stderr_do_no_harm(ovid):
    each = 'sys.stderr.write("x" * 100000); say(f\'\\n{{"out": {n}}}\\r\'); continue'
    ovid.one(prepare(ovid, each), status=0)


def test_a_slow_start_is_not_a_timeout(ovid):
    ovid.one(prepare(ovid, before="time.sleep(2)", keys="timeout = 1"), status=0)


def test_waiting_in_line_is_not_a_timeout(ovid):
    each = "seen += 1\ntime.sleep(0.1 * (seen > 370))"
    spec = prepare(ovid, each, "seen = 0", body="expect out == n", keys="timeout = 1")
    ovid.one(spec, "--jobs", 1, groups=400, status=0)


def test_it_gets_its_environment_and_folder(ovid):
    ovid.write("data/file", "content")
    spec = prepare(
        ovid,
        'out = [os.environ["MODE"], open("file").read()]',
        body='expect out == ["a b", "content"]',
        keys='env = {"MODE": "a b"}\ncwd = "data"',
    )
    ovid.one(spec.replace('"w.py"', '"../w.py"'), status=0)
