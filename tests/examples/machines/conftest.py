import ctypes
import subprocess

import pytest


@pytest.fixture
def plant():
    """Applies one of a copied example's faults."""

    def apply(folder, fault):
        patch = ["patch", "--quiet", "--fuzz=0", "--input", f"faults/{fault}.patch"]
        subprocess.run(patch, cwd=folder, check=True)
        return folder

    return apply


@pytest.fixture(scope="session")
def built_examples():
    return {}


@pytest.fixture
def sanitized(built_examples, ovid, capfd):
    """An example's C files as a library. Undefined behaviour in it fails the test."""

    def load(name):
        if name not in built_examples:
            sources = (ovid.root / "examples" / name).glob("*.c")
            flags = "-std=c11 -Wall -Wextra -Werror -shared -fPIC -fsanitize=undefined".split()
            library = ovid.folder / f"{name}.so"
            subprocess.run(["cc", *flags, *sources, "-lm", "-o", library], check=True)
            built_examples[name] = ctypes.CDLL(library)
        return built_examples[name]

    yield load
    assert "runtime error" not in capfd.readouterr().err
