import json
import os
import subprocess
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("OVID", ROOT / "build/ovid")).resolve()
SANITIZER_STATUS = 99


class Ovid:
    """The real binary, in a folder of its own."""

    binary = BINARY
    root = ROOT

    def __init__(self, folder):
        self.folder = folder
        self.env = {
            **os.environ,
            "ASAN_OPTIONS": f"exitcode={SANITIZER_STATUS}",
            "UBSAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:print_stacktrace=1",
            "PYTHONDONTWRITEBYTECODE": "1",
        }

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        if path.read_text().startswith("#!"):
            path.chmod(0o755)
        return path

    def start(self, *args, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [self.binary, *map(str, args)]
        return subprocess.Popen(command, cwd=self.folder, env=self.env, **{**pipes, **options})

    def __call__(self, *args, timeout=120):
        command = [self.binary, *map(str, args)]
        done = subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, text=True, timeout=timeout
        )
        assert done.returncode in (0, 1, 2, 3), done.stderr
        return done

    def run(self, spec, *args, groups=200, seed=1, status=None):
        """The relations of `run --json` by name. `spec` is a Path, or the text of one."""
        path = spec if isinstance(spec, Path) else self.write("spec.mr", spec).name
        done = self("run", path, "--json", "--groups", groups, "--seed", seed, *args)
        document = json.loads(done.stdout)
        assert "relations" in document, done.stderr
        assert status in (None, done.returncode), done.stderr
        return {relation["name"]: relation for relation in document["relations"]}

    def one(self, spec, *args, **options):
        (relation,) = self.run(spec, *args, **options).values()
        return relation

    def error(self, spec, command="check", *args):
        """What Ovid says of a spec that it must refuse."""
        done = self(command, self.write("spec.mr", spec).name, *args)
        assert done.returncode == 2, done.stdout + done.stderr
        return done.stderr


@pytest.fixture
def ovid(tmp_path):
    return Ovid(tmp_path)
