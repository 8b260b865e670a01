"""The manual names every built-in and every function of the standard library."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def names_in(pattern, paths):
    return {name for path in paths for name in re.findall(pattern, path.read_text())}


def documented(*pages):
    return names_in(
        r"`(\.?\w+)[`(]", [page for name in pages for page in ROOT.glob(f"docs/{name}")]
    )


def test_every_built_in_is_documented():
    entry = r'(?m)^    (?:\{"|UNARY\("|BINARY\()(\.?\w+)(?:", |\),)'
    built_in = names_in(
        entry, [*ROOT.glob("src/lang/builtins/*.c"), *ROOT.glob("src/lang/draws/*.c")]
    )
    assert {"sorted", ".join", "sin", "atan2", "floats"} <= built_in
    assert built_in - documented("builtins.md", "images.md") == set()


def test_every_pattern_is_documented():
    functions = names_in(r"(?m)^let (\w+)\(", ROOT.glob("src/lang/std/*.mr"))
    assert "permute" in functions
    assert functions - documented("patterns.md") == set()
