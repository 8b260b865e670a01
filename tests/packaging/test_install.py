"""Ovid as its users get it: each way ends in a prefix, far from any checkout."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
RELATION = """
input x = integers(0, 1000)
relation steps {
    x' = x + 1
    expect out' == out + 1
}
"""


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def check_prefix(ovid, prefix):
    ovid.binary = prefix / "bin/ovid"
    ovid.env["PATH"] = "/usr/bin:/bin"
    assert ovid("init").returncode == 0
    assert ovid("run", "ovid.mr", "--groups", 20).returncode == 0
    ovid.write("f.c", "int f(int x) { return x > 50 ? 50 : x; }")
    ovid.write("f.py", "def f(x): return min(x, 50)")
    for subject in ['python = "f:f"', 'function = "int f(int x)"\nsource = "f.c"']:
        found = ovid.one(f"subject {{\n{subject}\n}}{RELATION}", status=1)
        assert found["counterexample"]["runs"][0]["inputs"] == {"x": 50}

    examples = prefix / "share/doc/ovid/examples"
    assert ovid("run", examples / "sine/spec.mr", "--groups", 100).returncode == 0
    (described,) = prefix.glob("lib*/**/pkgconfig")
    env = {
        **os.environ,
        "PKG_CONFIG_PATH": str(described),
        "LD_LIBRARY_PATH": str(described.parent),
    }
    flags = call("pkg-config", "--cflags", "--libs", "ovid", env=env).split()
    call("cc", examples / "library/test_median.c", *flags, "-o", ovid.folder / "median")
    assert call(ovid.folder / "median", env=env).endswith("ok relations\n")

    for path in [
        "man/man1/ovid.1.gz",
        "bash-completion/completions/ovid",
        "zsh/vendor-completions/_ovid",
        "fish/vendor_completions.d/ovid.fish",
        "vim/vimfiles/syntax/ovid.vim",
        "ovid/vscode/package.json",
        "doc/ovid/copyright",
        "doc/ovid/notices/libffi",
        "doc/ovid/notices/libjson-c",
        "doc/ovid/notices/libpcre2",
        "doc/ovid/notices/libstb",
    ]:
        assert (prefix / "share" / path).stat().st_size


def test_from_the_debian_package(ovid):
    call("cpack", "-B", ovid.folder / "made", cwd=ROOT / "build")
    (package,) = ovid.folder.glob("made/*.deb")
    needed, advised = (call("dpkg-deb", "-f", package, name) for name in ("Depends", "Recommends"))
    assert "libcsv3" in needed and "libunistring2" in needed
    for optional in ["libcurl4", "gcc", "python3"]:
        assert optional in advised and not re.search(rf"\b{optional}", needed)
    call("dpkg-deb", "-x", package, ovid.folder / "root")
    check_prefix(ovid, ovid.folder / "root/usr")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
def test_from_a_git_url_with_two_setups_at_once(ovid):
    clone = ovid.folder / "a clone"
    call("git", "clone", "--depth", "1", ROOT.as_uri(), clone)
    setups = [subprocess.Popen([clone / "scripts/setup"], cwd="/") for _ in range(2)]
    assert [setup.wait() for setup in setups] == [0, 0]
    call("cmake", "--install", clone / "build", "--prefix", ovid.folder / "prefix")
    shutil.rmtree(clone)
    check_prefix(ovid, ovid.folder / "prefix")


def test_the_program_loads_few_libraries_and_copies_no_variable_of_theirs():
    listing = call("readelf", "--dynamic", "--relocs", ROOT / "build/ovid")
    loaded = set(re.findall(r"NEEDED.*\[lib(\w+)", listing))
    assert loaded == {"c", "m", "csv", "unistring"}
    assert "_COPY" not in listing


def test_the_manual_page_has_all_of_the_help_and_a_spec_that_passes(ovid):
    command = ["groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=200n", ROOT / "build/ovid.1"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    page = " ".join(done.stdout.replace("\u2019", "'").replace("\u2018", "`").split())
    commands = re.findall(r"(?m)^  (\w+)", ovid("--help").stdout)
    assert "run" in commands
    for name in commands:
        assert " ".join(ovid(name, "--help").stdout.split()[1:]) in page
    spec = re.search(r"(?s)subject \{.*\}", done.stdout)[0]
    assert ovid.one(spec)["verdict"] == "pass"


def test_the_editor_extension_has_the_programs_version(ovid):
    version = ovid("--version").stdout.split()[1]
    assert f'"version": "{version}"' in (ROOT / "packaging/vscode/package.json").read_text()
