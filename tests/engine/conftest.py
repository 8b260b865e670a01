import pytest


@pytest.fixture
def shrunk_case(ovid):
    """The first failure of a spec, shrunk in a run of that group alone, which surveys no others."""

    def shrink(spec, *args, seed=1, seconds=100):
        first = ovid.one(spec, "--jobs", 1, "--shrink-time", 0, *args, groups=10**6, seed=seed)
        options = "--jobs", 1, "--shrink-time", seconds, "--first", first["counterexample"]["group"]
        return ovid.one(spec, *options, *args, groups=1, seed=seed, status=1)["counterexample"]

    return shrink
