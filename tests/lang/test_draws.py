"""Draws reach the places where bugs hide, and the exact ones have their distribution."""

import math
import re
import statistics
import sys
from collections import Counter

import pytest


def share(values, wanted):
    return sum(map(wanted, values)) / len(values)


def assert_follows(values, cdf):
    """Kolmogorov and Smirnov's test, at a level of 0.1%."""
    n = len(values)
    gaps = (max(cdf(v) - i / n, (i + 1) / n - cdf(v)) for i, v in enumerate(sorted(values)))
    assert max(gaps) < 1.95 / math.sqrt(n)


def assert_even(values, kinds):
    """Pearson's test, at a level near 0.1%."""
    counts, expected = Counter(map(str, values)), len(values) / kinds
    assert len(counts) == kinds
    spread = sum((count - expected) ** 2 / expected for count in counts.values())
    assert spread < kinds + 4 * math.sqrt(2 * kinds)


def test_most_floats_spread_over_the_range(lang):
    xs = lang.draws("floats(-1000, 3000)")
    assert all(-1000 <= x <= 3000 for x in xs)
    tenths = Counter(min(int((x + 1000) / 400), 9) for x in xs)
    assert min(tenths[i] for i in range(10)) > 0.06 * len(xs)
    assert share(xs, lambda x: abs(x) > 5 and x * 40 % 1 != 0) > 0.6


def test_floats_often_take_special_values(lang):
    xs = lang.draws("floats(-1000, 3000)")
    for special in (-1000, 3000, 0):
        assert xs.count(special) > 0.003 * len(xs)
    assert share(xs, lambda x: x % 1 == 0.5) > 0.01
    assert share(xs, lambda x: x % 1 == 0) > 0.04
    assert share(xs, lambda x: 0 < abs(x) < 1e-100) > 0.005
    assert share(xs, lambda x: 1e-17 < abs(x) < 1e-3) > 0.005


def test_integers_spread_and_take_special_values(lang):
    xs = lang.draws("integers(-10**6, 10**6)")
    assert all(type(x) is int and abs(x) <= 10**6 for x in xs)
    assert share(xs, lambda x: abs(x) > 10**5) > 0.6
    for special in (-(10**6), 10**6, 0, 1, -1):
        assert xs.count(special) > 0.002 * len(xs)
    assert share(xs, lambda x: 10 < abs(x) < 1000) > 0.01


@pytest.mark.parametrize("draw", ["integers(-10**9, 10**9)", "floats(-1e9, 1e9)"])
def test_two_draws_tie_or_nearly_tie(lang, draw):
    pairs = lang.draws(f"[{draw}, {draw}]")
    assert 0.03 < share(pairs, lambda p: p[0] == p[1]) < 0.2
    assert share(pairs, lambda p: 0 < abs(p[0] - p[1]) <= 1 and abs(p[0]) > 100) > 0.01


def test_unbounded_draws_reach_every_magnitude(lang):
    ints, floats = zip(*lang.draws("[integers(), floats()]"))
    assert {min(ints), max(ints)} == {-(2**63), 2**63 - 1}
    assert {abs(i).bit_length() for i in ints} == set(range(65))
    assert {min(floats), max(floats)} == {-sys.float_info.max, sys.float_info.max}
    decades = {math.floor(math.log10(abs(x)) / 20) for x in floats if x}
    assert decades >= set(range(-16, 16))
    assert share(floats, lambda x: 1e-3 < abs(x) < 1e6) > 0.3


@pytest.mark.parametrize(("draw", "sign"), [("floats(lo=1)", 1), ("integers(hi=-1)", -1)])
def test_a_draw_with_one_bound_meets_usual_numbers(lang, draw, sign):
    xs = [sign * x for x in lang.draws(draw, 1000)]
    assert min(xs) == 1
    assert share(xs, lambda x: 10 < x < 1e7) > 0.1
    assert share(xs, lambda x: x > 1e15) > 0.1


@pytest.mark.parametrize(
    ("low", "high"),
    [(0, 2**64 - 1), (2**63, 2**63 + 3), (-(2**63), 1 - 2**63), (5, 5)]
    + [(0.0, 5e-324), (1e300, 1e301), (-1.7e308, 1.7e308), (-2.0, -1.0), (0.1, 0.1)],
)
def test_odd_ranges_keep_to_their_ends_and_reach_them(lang, low, high):
    xs = lang.draws(f"{'integers' if type(low) is int else 'floats'}({low}, {high})", 1000)
    assert (min(xs), max(xs)) == (low, high)


def test_lists_have_every_length_and_often_repeat_items(lang):
    lists = lang.draws("lists(integers(-10**9, 10**9), 0, 20)", 2000)
    lengths = Counter(map(len, lists))
    assert set(lengths) == set(range(21))
    assert min(lengths.values()) > 0.015 * len(lists)
    long = [xs for xs in lists if len(xs) >= 10]
    assert share(long, lambda xs: len(set(xs)) == len(xs)) > 0.3
    assert share(long, lambda xs: len(set(xs)) < len(xs)) > 0.3
    assert share(long, lambda xs: len(set(xs)) <= 5) > 0.05


def test_few_lists_are_beyond_shuffling(lang):
    same = lang.draws("shuffle(xs) == xs", prelude="input xs = lists(integers(-999, 999), 0, 50)")
    assert 0.03 < share(same, bool) < 0.12


def test_texts_often_share_a_tiny_alphabet(lang):
    pairs = lang.draws("[text(letters, 10, 30), text(letters, 3, 3)]", 2000, LETTERS)
    assert set("".join(long for long, _ in pairs)) == set("abcdefghijklmnopqrstuvwxyé")
    assert share(pairs, lambda p: len(set(p[0] + p[1])) <= 3) > 0.1
    assert share(pairs, lambda p: p[1] in p[0]) > 0.1
    assert share(pairs, lambda p: len(set(p[0])) > 7) > 0.6


LETTERS = 'let letters = "abcdefghijklmnopqrstuvwxyé"'


@pytest.mark.parametrize(
    ("draw", "cdf"),
    [
        ("uniform(-2, 6)", lambda x: (x + 2) / 8),
        ("log_uniform(1e-3, 1e5)", lambda x: (math.log10(x) + 3) / 8),
        ("normal(10, 3)", statistics.NormalDist(10, 3).cdf),
        ("normal(0, 3) + normal(0, 4)", statistics.NormalDist(0, 5).cdf),
    ],
)
def test_exact_distributions(lang, draw, cdf):
    values = [x for xs in lang.draws(f"lists({draw}, 20, 20)", 1000) for x in xs]
    assert len(set(values)) == len(values)
    assert_follows(values, cdf)


@pytest.mark.parametrize(
    ("draw", "kinds"),
    [
        ("shuffle([1, 2, 3, 4])", 24),
        ("sample([1, 2, 3, 4, 5], 2)", 20),
        ("choice(range(7))", 7),
        ("[booleans(), booleans()]", 4),
        ('one_of(1, "a", None)', 3),
    ],
)
def test_each_outcome_is_equally_likely(lang, draw, kinds):
    assert_even(lang.draws(draw), kinds)


def test_lists_and_one_of_are_lazy(lang):
    assert len(set(lang.value("lists(uniform(0, 1), 9, 9)"))) == 9
    assert lang.value("lists([][seed], 0, 0)") == []
    assert "outside a list" in lang.error("lists(one_of(1, [][seed]), 50, 50)")


def test_a_grammar_that_favours_recursion_still_ends(lang):
    grammar = 'let tree() = one_of("x", f"({tree()}{tree()})", f"({tree()}{tree()}{tree()})")'
    sizes = [tree.count("x") for tree in lang.draws("tree()", 500, grammar)]
    assert min(sizes) == 1 and 50 < max(sizes) < 1000


@pytest.mark.parametrize(
    "pattern",
    [
        r"[a-c]{2,5}\d+",
        r"(cat|dog|)s? \w*\.",
        r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?\d{1,3})?$",
        r"[^a-z\s]\S\W\D.",
        r"(?P<q>[ab]+)-\1(?:x|y)*?",
        r"(?=.*\d)[a-f0-9]{4}",
        r"[α-ω]{3}[\]\-\\]\x41",
        r"(?i)k[]x]{2,}\b",
        r"a{,3}[\u00e0-\u00e5]\Z",
    ],
)
def test_from_regex_always_matches_and_varies(lang, pattern):
    texts = lang.draws(f'from_regex(r"{pattern}")', 300)
    assert [text for text in texts if not re.fullmatch(pattern, text)] == []
    assert len(set(texts)) > 15


def test_the_seed_decides_the_draws(lang):
    first, again, other = (lang.draws("floats()", 20, seed=seed) for seed in (1, 1, 2))
    assert first == again != other
