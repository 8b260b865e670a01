"""What the optimised library's symbol table shows of its promises."""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "build/libovid.so"


def symbols(*command):
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return [line.split() for line in listing.splitlines() if line]


def writable(library):
    """Variables, less those of the C runtime's own start-up code."""
    return {
        words[-1]
        for words in symbols("objdump", "-t", library)
        if {".data", ".bss", ".tdata", ".tbss"} & set(words[:-1])
    } - {"completed.0", "__dso_handle", "__TMC_END__"}


def test_it_exports_what_the_header_declares_and_nothing_else():
    declared = set(re.findall(r"\b(ovid_\w+)\(", (ROOT / "include/ovid.h").read_text()))
    exported = {words[-1] for words in symbols("nm", "-D", "--defined-only", LIBRARY)}
    assert exported == declared - {"ovid_callback", "ovid_setup_callback"}


def test_it_has_no_writable_global():
    # stb's PNG writer declares two look-up tables without `const`, and only reads them.
    assert sorted(name.split(".")[0] for name in writable(LIBRARY)) in ([], ["firstmap", "mapping"])


def test_a_writable_global_would_be_seen(tmp_path):
    source = "int a = 1; _Thread_local int b; int f(void) { static int c; return c++; }"
    command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "lib.so"]
    subprocess.run(command, input=source, text=True, check=True)
    assert {name[0] for name in writable(tmp_path / "lib.so")} == set("abc")


def test_it_calls_nothing_that_prints_exits_or_keeps_hidden_state():
    used = {words[-1].split("@")[0] for words in symbols("nm", "-D", "--undefined-only", LIBRARY)}
    banned = """exit quick_exit atexit __cxa_atexit err errx error warn warnx perror
        printf __printf_chk vprintf puts putchar stderr stdin
        setenv putenv unsetenv rand srand random srandom strtok localtime gmtime system popen"""
    assert "fork" in used
    assert used & set(banned.split()) == set()
