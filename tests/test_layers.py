import subprocess
import sys


def check(ovid):
    command = [sys.executable, ovid.root / "scripts/layers.py", ovid.folder]
    return subprocess.run(command, capture_output=True, text=True).stderr


def test_an_include_from_a_lower_row_is_caught(ovid):
    ovid.write("lang/a.c", '#include "engine/b.h"')
    assert "`lang` may not include from `engine`" in check(ovid)


def test_a_cycle_within_a_row_is_caught(ovid):
    ovid.write("value/a.c", '#include "stats/b.h"')
    assert check(ovid) == ""
    ovid.write("stats/b.h", '#include "value/a.h"')
    assert "include each other" in check(ovid)
