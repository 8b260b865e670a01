import json
import os
import pty
from xml.etree import ElementTree

import pytest

ECHO = r"""
subject {
    command = ["cat"]
    stdin = words
}
input words = "<b>&\"]]>\x00\x1b[31m\u202e"
relation good {
    expect out == words
}
relation bad {
    expect out == "" and 1 < 2
}
relation unsure {
    assume False
    expect out == words
}
"""


def test_junit_is_well_formed_whatever_the_subject_says(ovid):
    ovid.run(ECHO, "--junit", "reports/junit.xml", groups=3, status=1)
    (suite,) = ElementTree.parse(ovid.folder / "reports/junit.xml").getroot()
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == list("3101")
    cases = {case.get("name"): case for case in suite.iter("testcase")}
    assert [[part.tag for part in case] for case in cases.values()] == [
        [],
        ["failure"],
        ["skipped"],
    ]
    assert cases["bad"][0].get("message") == 'expect out == "" and 1 < 2'
    assert "<b>&" in cases["bad"][0].text


def test_junit_never_overwrites_a_spec_and_is_tried_before_the_campaign(ovid):
    assert "overwrite" in ovid.error(ECHO, "run", "--junit", "spec.mr")
    assert "cannot write" in ovid.error(ECHO, "run", "--junit", "spec.mr/junit.xml")
    assert "relation good" in (ovid.folder / "spec.mr").read_text()


def test_a_subject_cannot_steer_the_terminal(ovid):
    spec = ECHO.replace('["cat"]', '["sh", "-c", "cat >&2; exit 1"]')
    for text in ECHO, spec:
        done = ovid("run", ovid.write("spec.mr", text), "--groups", 3)
        assert done.returncode == 1
        assert not set("\x00\x1b\u202e") & set(done.stdout + done.stderr)


def test_json_is_strict(ovid):
    spec = ECHO.split("relation")[0] + "input x = [nan, inf, -inf]\nrelation r { expect out == x }"
    done = ovid("run", ovid.write("spec.mr", spec), "--json")
    document = json.loads(done.stdout, parse_constant=lambda name: 1 / 0)
    (source,) = document["relations"][0]["counterexample"]["runs"]
    assert source["inputs"]["x"] == ["NaN", "Infinity", "-Infinity"]


def test_a_terminal_gets_a_bar_and_colour_and_a_pipe_gets_neither(ovid):
    arguments = "run", ovid.write("spec.mr", ECHO), "--only", "good", "--time", 0.6
    ours, theirs = pty.openpty()
    ovid.env.update(TERM="xterm", NO_COLOR="")
    process = ovid.start(*arguments, stdout=theirs, stderr=theirs)
    os.close(theirs)
    shown = b""
    while b"passed" not in shown:
        shown += os.read(ours, 4096)
    process.wait()
    os.close(ours)
    assert b"good: [#" in shown
    assert b"\r\x1b[K\x1b[32mpass" in shown
    piped = ovid(*arguments)
    assert "\x1b" not in piped.stdout + piped.stderr


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("xs + [9]", "xs: added [9] at 4"),
        ("xs[:1] + xs[3:]", "xs: removed [2, 3] at 1"),
        ("reversed(xs)", "xs: reversed"),
        ("[1, 2, 7, 4]", "xs[2]: 3 -> 7"),
        ("[5]", "xs: [1, 2, 3, 4] -> [5]"),
    ],
)
def test_a_change_of_a_list_is_told_briefly(ovid, change, words):
    spec = ECHO.split("input")[0] + "input xs = [1, 2, 3, 4]\nlet words = str(xs)\n"
    spec += f"relation r {{\nxs' = {change}\nexpect out' == out\n}}"
    assert words in ovid("run", ovid.write("spec.mr", spec), "--groups", 1).stdout
