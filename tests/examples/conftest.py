import shutil

import pytest


@pytest.fixture
def example(ovid):
    """Copies an example's folder, so that a test leaves nothing in the checkout."""

    def copy(name):
        source = ovid.root / "examples" / name
        return shutil.copytree(source, ovid.folder / name, ignore=shutil.ignore_patterns(".ovid"))

    return copy
