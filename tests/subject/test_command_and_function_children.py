"""No process that a subject starts outlives Ovid."""

import os
import signal
import time
from pathlib import Path

import pytest

# Leaves a grandchild in a session of its own that ignores all it can, and notes every process.
SOURCE = r"""
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void note(void)
{
    FILE *file = fopen("pids", "a");
    fprintf(file, "%d\n", getpid());
    fclose(file);
}

int f(int x)
{
    int ready[2];
    char byte;

    if (x == 0)
        return 0;
    note();
    pipe(ready);
    if (fork() == 0) {
        setsid();
        for (int number = 1; number < 32; number++)
            signal(number, SIG_IGN);
        if (fork() != 0)
            _exit(0);
        note();
        closefrom(0);
        sleep(100);
        _exit(0);
    }
    close(ready[1]);
    read(ready[0], &byte, 1);
    close(ready[0]);
    return x == 2 ? sleep(100) : 0;
}

int main(int count, char **words) { return f(atoi(words[1])); }
"""


@pytest.fixture(params=["function", "command"])
def write(request, ovid):
    ovid.write("f.c", SOURCE)
    ovid.env["TMPDIR"] = str(ovid.write("tmp/mine", "").parent)
    keys = 'function = "int f(int x)"\nsource = "f.c"'
    if request.param == "command":
        assert os.spawnlp(os.P_WAIT, "cc", "cc", ovid.folder / "f.c", "-o", ovid.folder / "f") == 0
        keys = 'command = ["./f", x, scratch]'

    def write(draw, more=""):
        text = (
            f"subject {{\n{keys}\n{more}\n}}\ninput x = {draw}\nrelation r {{ expect out == out }}"
        )
        return ovid.write("spec.mr", text)

    return write


def noted(ovid):
    path = ovid.folder / "pids"
    return path.read_text().split() if path.exists() else []


def leftovers(ovid):
    """Processes that still run, and temporary files."""
    running = []
    for pid in noted(ovid):
        try:
            if Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z":
                running.append(pid)
        except OSError:
            continue
    return running + [name for name in os.listdir(ovid.env["TMPDIR"]) if name != "mine"]


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_leaving_a_child_fails_that_group(ovid, write):
    example = ovid.one(write("integers(0, 1)"), groups=20, status=1)["counterexample"]
    assert example["runs"][0]["inputs"] == {"x": 1}
    assert "left child processes running" in example["message"]
    assert noted(ovid)
    assert leftovers(ovid) == []


def test_a_timeout_ends_every_process(ovid, write):
    assert ovid.one(write("2", "timeout = 0.3"))["counterexample"]["reason"] == "timeout"
    assert noted(ovid)
    assert leftovers(ovid) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_ending_ovid_ends_every_process(ovid, write, number):
    process = ovid.start("run", write("2"), "--jobs", 2, start_new_session=True)
    wait_for(lambda: len(noted(ovid)) == 4)
    os.killpg(process.pid, number)
    process.communicate(timeout=30)
    if number == signal.SIGKILL:
        wait_for(lambda: not leftovers(ovid))
    assert process.returncode != 0
    assert leftovers(ovid) == []
