import json

import pytest


@pytest.fixture
def started(ovid):
    assert ovid("init").returncode == 0
    return ovid


def test_the_starter_spec_is_sound_and_passes(started):
    assert "2 relations" in started("check", "ovid.mr").stdout
    assert len(started.run(started.folder / "ovid.mr", groups=20, status=0)) == 2


def test_init_overwrites_nothing(ovid):
    ovid.write("ovid.mr", "mine")
    assert ovid("init").returncode == 2
    assert (ovid.folder / "ovid.mr").read_text() == "mine"


def test_sample_shows_the_groups_that_run_would_check_without_running_them(ovid):
    spec = """
        subject { command = ["touch", f"ran{n}"] }
        input n = integers(0, 1000000)
        relation r {
            n' = n + 1
            expect out' == out
        }"""
    ovid.write("spec.mr", spec)
    shown = json.loads(ovid("sample", "spec.mr", "--json", "--seed", 1, "--groups", 4).stdout)
    assert ovid("check", "spec.mr").returncode == 0
    assert not list(ovid.folder.glob("ran*"))
    ovid.one(spec, groups=4)
    groups = shown["relations"][0]["groups"]
    drawn = {f"ran{run['inputs']['n']}" for group in groups for run in group["runs"]}
    assert drawn == {path.name for path in ovid.folder.glob("ran*")}


@pytest.mark.parametrize("command", ["run", "check", "sample", "init"])
def test_every_command_takes_the_common_options(started, command):
    assert command in started("--help").stdout
    assert "--seed" in started(command, "--help").stdout
    operand = "new.mr" if command == "init" else "ovid.mr"
    extra = ["--groups", 2] if command == "run" else []
    done = started(command, operand, "--json", "--seed", 3, "--jobs", 2, *extra)
    assert done.returncode == 0
    assert isinstance(json.loads(done.stdout), dict)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "Usage"),
        ("rnu ovid.mr", "did you mean `run`"),
        ("ovid.mr", "ovid run ovid.mr"),
        ("run", "needs a spec"),
        ("run missing.mr", "missing.mr"),
        ("run .", "directory"),
        ("run ovid.mr other.mr", "one file"),
        ("run ovid.mr --gruops 5", "--groups"),
        ("run ovid.mr --groups", "needs a value"),
        ("run ovid.mr --groups 0", "from 1"),
        ("run ovid.mr --jobs many", "`many`"),
        ("run ovid.mr --time soon", "`soon`"),
        ("run ovid.mr --strategy best", "latin or guided"),
        ("run ovid.mr --false-alarms 5", "at most 20%"),
        ("run ovid.mr --only order_does_not_mater", "order_does_not_matter"),
    ],
)
def test_bad_usage_is_explained(started, arguments, words):
    done = started(*arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_an_error_is_a_json_document_too(ovid):
    ovid.write("spec.mr", "input x = integrs(0, 5)")
    for arguments in ["spec.mr", "--json"], ["--bad", "spec.mr", "--json"]:
        assert json.loads(ovid("run", *arguments).stdout)["error"]["message"]
    error = json.loads(ovid("check", "spec.mr", "--json").stdout)["error"]
    assert (error["file"], error["line"], error["column"]) == ("spec.mr", 1, 11)
