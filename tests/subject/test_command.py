"""A subject that is one process for each run."""

import json
import os

import pytest

X = "input x = integers(0, 99)"


def spec(*keys, inputs=X, expect="int(out) == x"):
    return "\n".join(["subject {", *keys, "}", inputs, f"relation r {{\nexpect {expect}\n}}\n"])


def shell(script):
    """The script gets `x` as $1."""
    return f'command = ["sh", "-c", {json.dumps(script)}, "sh", x]'


def passes(ovid, text, groups=10):
    found = ovid.one(text, groups=groups)
    assert found["verdict"] == "pass", found


@pytest.fixture
def temporary(ovid):
    ovid.env["TMPDIR"] = str(ovid.folder / "tmp")
    os.mkdir(ovid.env["TMPDIR"])
    return ovid.env["TMPDIR"]


def test_arguments_reach_the_program_untouched(ovid):
    inputs = r"""input s = text("a *$;'`\"\\\né", 0, 9)"""
    text = spec(
        'command = ["printf", "%s|%s|%s", s, 7, 0.5]', inputs=inputs, expect='out == s + "|7|0.5"'
    )
    passes(ovid, text, 40)


def test_large_input_and_output_together_do_not_deadlock(ovid):
    keys = [shell("tee /dev/stderr"), 'stdin = "é\\0\\n" * 2000000', "output = [stdout, stderr]"]
    passes(ovid, spec(*keys, expect='out[0] == out[1] == "é\\0\\n" * 2000000'), 1)


def test_the_program_need_not_read_its_input(ovid):
    passes(ovid, spec(shell("echo $1"), 'stdin = "a" * 1000000'))


def test_without_stdin_the_program_reads_nothing(ovid):
    passes(ovid, spec('command = ["cat"]', expect='out == ""'))


def test_bytes_survive_stdin_and_files(ovid):
    (ovid.folder / "data").write_bytes(bytes(range(256)))
    keys = ['stdin = read_bytes("data")', 'files = {"copy": read_bytes("data")}']
    command = 'command = ["sh", "-c", "cmp data && cmp data $0", f"{scratch}/copy"]'
    passes(ovid, spec(command, *keys, expect='out == ""'), 1)


def test_each_run_has_a_clean_scratch_folder_that_is_then_removed(ovid, temporary):
    keep = ovid.write("keep/file", "")
    script = f"mkdir d && cat in/x >>sum && ln -s {keep.parent} d/link && chmod 0 d"
    keys = ['files = {"in/x": str(x)}', "cwd = scratch", 'output = read(f"{scratch}/sum")']
    passes(ovid, spec(shell(script), *keys), 30)
    assert os.listdir(temporary) == []
    assert keep.exists()


@pytest.mark.parametrize("ending", ["exit 1", "kill -SEGV $$", "sleep 9"])
def test_scratch_is_removed_after_a_failure(ovid, temporary, ending):
    text = spec(shell(f"touch made; {ending}"), "cwd = scratch", "timeout = 0.2")
    ovid.one(text, "--shrink-time", 0, status=1)
    assert os.listdir(temporary) == []


@pytest.mark.parametrize("name", ["../../out", "a/../../../out", "..", "{folder}/out", ""])
def test_a_file_cannot_lie_outside_scratch(ovid, temporary, name):
    files = f'files = {{"{name.format(folder=temporary)}": "text"}}'
    done = ovid("run", ovid.write("spec.mr", spec(shell("echo $1"), files)))
    assert done.returncode == 2
    assert "`files` takes names inside the run's folder" in done.stdout + done.stderr
    assert os.listdir(temporary) == []


def test_env_lies_over_ovids_own(ovid):
    ovid.env.update(KEPT="kept", CHANGED="old", DROPPED="there")
    keys = [shell("echo $KEPT $CHANGED ${DROPPED-gone}"), 'env = {"CHANGED": x, "DROPPED": None}']
    passes(ovid, spec(*keys, expect='out == f"kept {x} gone\\n"'))


@pytest.mark.parametrize(("keys", "folder"), [([], "project"), (['cwd = "work"'], "project/work")])
def test_paths_start_from_the_specs_folder(ovid, keys, folder):
    ovid.write("project/where", "#!/bin/sh\npwd -P\n")
    ovid.write("project/work/file", "")
    expect = f'out.strip() == "{ovid.folder.resolve() / folder}"'
    passes(ovid, ovid.write("project/spec.mr", spec('command = ["./where"]', *keys, expect=expect)))


def test_accepted_statuses_reach_the_output(ovid):
    keys = [
        shell("echo no >&2; exit $1"),
        "accept_status = range(100)",
        "output = [status, stderr]",
    ]
    passes(ovid, spec(*keys, expect='out == [x, "no\\n"]'))


@pytest.mark.parametrize(
    ("deed", "key", "reason", "words"),
    [
        ("echo why >&2; exit 4", "", "error", "exited with status 4\nstderr:\nwhy"),
        ("echo $1; exit 0", "accept_status = [1]", "error", "exited with status 0"),
        ("kill -SEGV $$", "accept_status = range(256)", "crash", "SIGSEGV"),
        ("kill -TERM 0", "", "crash", "SIGTERM"),
        ("sleep 9", "timeout = 0.3", "timeout", "did not end within 0.3 s"),
        ("exec >&- 2>&-; sleep 9", "timeout = 0.3", "timeout", "did not end"),
        ("kill -STOP $$", "timeout = 0.3", "timeout", "did not end"),
        ("yes", "max_output = 1e6", "error", "more than 1000000 bytes"),
        ("yes >&2", "max_output = 1e6", "error", "more than 1000000 bytes"),
        ("echo many; exit", "output = int(stdout)", "error", "many"),
    ],
)
def test_a_bad_run_fails_the_group_and_is_shrunk(ovid, deed, key, reason, words):
    status = 1 if key == "accept_status = [1]" else 0
    script = f"if [ $1 -ge 50 ]; then {deed}; fi; echo $1; exit {status}"
    example = ovid.one(spec(shell(script), key), status=1)["counterexample"]
    assert (example["reason"], example["runs"][0]["inputs"]) == (reason, {"x": 50})
    assert words in example["message"]


def test_an_endless_flood_meets_the_default_limit(ovid):
    found = ovid.one(spec('command = ["yes"]', inputs="input x = 0"), "--shrink-time", 0, status=1)
    assert "wrote more than" in found["counterexample"]["message"]


def test_output_that_is_not_utf8_leaves_the_json_whole(ovid):
    found = ovid.one(spec(shell(r"printf '\377\0\342'"), expect='out == ""'), status=1)
    assert found["counterexample"]["reason"] == "violation"


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (['command = ["absent-program", x]'], "it is not on the PATH"),
        (['command = ["./absent"]'], "No such file"),
        (['command = [f"./absent{x}"]'], "No such file"),
        (['command = ["./plain"]'], "chmod +x"),
        (['command = ["./bare"]'], "#!/bin/sh"),
        (['command = ["./lost"]'], "#!/bin/sh"),
        (['command = ["bare"]'], 'write "./bare"'),
        (['command = ["/"]'], "Is a directory"),
        (['command = "sort -n"'], "no shell splits it"),
        (["command = []"], "a program and its arguments"),
        (['command = ["true"]', 'cwd = "absent"'], "cannot work in"),
        (['command = ["true"]', "timeout = 0"], "seconds above 0"),
        (['command = ["true"]', 'stdn = ""'], "stdin"),
    ],
)
def test_a_program_that_cannot_run_is_an_error(ovid, keys, words):
    ovid.write("plain", "")
    ovid.write("bare", "echo 1\n").chmod(0o755)
    ovid.write("lost", "#!/absent/interpreter\n")
    assert words in ovid.error(spec(*keys), "run")


def test_measures_tell_a_heavy_run_from_a_light_one(ovid):
    found = ovid.one(
        """
        subject { command = words }
        input words = ["true"]
        relation r {
            let asleep = run(words = ["sleep", "0.1"])
            let busy = run(words = ["dd", "if=/dev/zero", "of=/dev/null", "bs=100M", "count=1"])
            expect asleep.wall_time >= 0.1 > 2 * asleep.cpu_time
            expect busy.cpu_time > cpu_time > 0
            expect busy.peak_memory > 100e6 > 2 * peak_memory
        }
        """,
        groups=1,
    )
    assert found["verdict"] == "pass", found


@pytest.mark.parametrize(
    "command",
    [shell("echo $KEY"), shell("echo $KEY >&2; exit 1"), 'command = [secret("TOKEN")]'],
)
def test_a_secret_never_shows(ovid, command):
    ovid.env["TOKEN"] = "hunter2"
    path = ovid.write(
        "spec.mr", spec(command, 'env = {"KEY": secret("TOKEN")}', expect='out == ""')
    )
    for options in (["--junit", "junit.xml"], ["--json"]):
        done = ovid("run", path, *options)
        assert "<secret>" in done.stdout + done.stderr
        assert "hunter2" not in done.stdout + done.stderr
    assert not [p for p in ovid.folder.rglob("*") if p.is_file() and b"hunter2" in p.read_bytes()]
