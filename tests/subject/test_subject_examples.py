import shutil
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("spec", "status"),
    [
        ("python/spec.mr", 0),
        ("python/faulty.mr", 1),
        ("workers/node.mr", 0),
        ("workers/faulty.mr", 1),
    ],
)
def test_an_example_passes_and_its_twin_is_caught(ovid, spec, status):
    for relation in ovid.run(ovid.root / "examples" / spec, groups=2000, status=status).values():
        assert not relation["counterexample"] or relation["counterexample"]["reason"] == "violation"


def test_the_fortran_worker_passes(ovid):
    shutil.copytree(ovid.root / "examples/workers", ovid.folder, dirs_exist_ok=True)
    subprocess.run(
        ["gfortran", "-O2", "distance.f90", "-o", "distance"], cwd=ovid.folder, check=True
    )
    ovid.run(ovid.folder / "fortran.mr", groups=2000, status=0)


@pytest.mark.parametrize(("options", "status"), [([], 0), (["--faulty"], 1)])
def test_the_service_passes_and_its_twin_is_caught(ovid, options, status):
    folder = ovid.root / "examples/service"
    command = [sys.executable, folder / "server.py", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = server.stdout.readline().split()[-1]
            ovid.run(folder / "spec.mr", "--pin", f"port={port}", "--shrink-time", 0, status=status)
        finally:
            server.kill()
