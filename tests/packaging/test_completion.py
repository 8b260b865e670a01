"""Completion, in the real shells. Bash and zsh get a Tab typed at them on a terminal."""

import os
import pty
import re
import select
import subprocess

import pytest

pytestmark = pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])

# Each shell with its set-up, and the keys that put all completions on the line.
INTERACTIVE = {
    "bash": (["bash", "--norc"], "source {}/ovid.bash", "\033*"),
    "zsh": (
        ["zsh", "-f"],
        "fpath=({} $fpath); autoload compinit; compinit -uD; bindkey -e;"
        "zle -C all complete-word _generic; bindkey '^T' all;"
        "zstyle ':completion:all:*' completer _all_matches _complete;"
        "zstyle ':completion:all:*' insert true",
        "\024",
    ),
}


def type_at(ovid, command, keys, env):
    ours, theirs = pty.openpty()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(["setsid", "-c", *command], cwd=ovid.folder, env=env, **streams) as shell:
        os.write(ours, f"{keys}\nexit\n".encode())
        for _ in range(3000):
            if shell.poll() is not None:
                break
            if select.select([ours], [], [], 0.02)[0]:
                os.read(ours, 65536)
        shell.kill()
    os.close(ours)
    os.close(theirs)


@pytest.fixture
def complete(ovid, shell):
    folder = ovid.root / "packaging/completion"
    env = {**ovid.env, "PATH": f"{ovid.binary.parent}:{os.environ['PATH']}", "TERM": "xterm"}
    env["HOME"] = str(ovid.folder / ".home")

    def complete(line):
        if shell == "fish":
            script = "source $argv[1]; complete -C $argv[2]"
            command = ["fish", "--no-config", "-c", script, folder / "ovid.fish", line]
            offers = subprocess.check_output(command, cwd=ovid.folder, env=env, text=True)
            return {offer.split("\t")[0].rstrip("/") for offer in offers.splitlines()}
        command, setup, keys = INTERACTIVE[shell]
        # Ctrl-A, so that the completed line is printed and not run.
        keys = f"{setup.format(folder)}\n{line}{keys}\001printf '%s\\n' >.offers "
        type_at(ovid, command, keys, env)
        words = (ovid.folder / ".offers").read_text().splitlines()
        return {word.rstrip("=/") for word in words[line.count(" ") :]}

    return complete


def test_commands_and_their_options_are_those_of_the_help(ovid, complete):
    commands = re.findall(r"(?m)^  (\w+)", ovid("--help").stdout)
    assert "run" in commands and complete("ovid ") == set(commands)
    for command in commands:
        options = re.findall(r"(?m)^  (--\S+)", ovid(command, "--help").stdout)
        assert complete(f"ovid {command} --") == set(options)


def test_specs_relations_and_files(ovid, complete):
    ovid.write("a.mr", "relation first {\n}\n# relation no\nrelation second{\n}\n")
    ovid.write("b c.mr", "")
    ovid.write("notes.txt", "")
    ovid.write("sub/d.mr", "")
    assert complete("ovid run --json ") == {"a.mr", "b c.mr", "sub"}
    assert complete("ovid run a.mr --only ") == {"first", "second"}
    assert complete("ovid run a.mr --junit n") == {"notes.txt"}
    assert complete("ovid run --groups ") == set()
