"""Past a limit there is a refusal that names it, never a crash or a hang."""

import pytest

DOUBLING = "let grow(v, n) = v if n == 0 else grow({}, n - 1)"


@pytest.mark.parametrize(
    "expression",
    [
        *(a * 5000 + "1" + b * 5000 for a, b in ["()", "[]", ("{1:", "}"), ("abs(", ")")]),
        *(prefix * 5000 + "1" for prefix in ["-", "not ", "2**", "lambda: ", "1 if 1 else "]),
        'f"{' * 5000 + "1" + '}"' * 5000,
        "[1 for " + "(" * 5000 + "v" + ")" * 5000 + " in []]",
    ],
    ids=lambda expression: expression[:10],
)
def test_deep_nesting(lang, expression):
    assert "nest at most 100 deep" in lang.error(expression)


@pytest.mark.parametrize("link", [" + 1", " and 1", "[0]", ".a", "()", ".strip()"])
def test_long_chains(lang, link):
    assert "at most 1000 operators" in lang.error("seed" + link * 20000)


def test_what_is_just_inside_the_limits_works(lang):
    assert lang.value("(" * 90 + "1" + ")" * 90 + " + 1" * 900) == 901
    assert lang.value("down(990)", "let down(n) = 1 + down(n - 1) if n else 0") == 990
    assert lang.value("len(str(grow(1, 990)))", DOUBLING.format("[[v]]")) == 1 + 4 * 990
    assert lang.value("len([" + "1, " * 50000 + "])") == 50000


@pytest.mark.parametrize(
    ("prelude", "expression", "message"),
    [
        ("let f(n) = f(n + 1)", "f(0)", "calls nest more than"),
        ("let f(n) = " + "[" * 90 + "f(n)" + "]" * 90, "f(seed)", "calls nest more than"),
        ("let f(n) = f(n)" + " + 1" * 900, "f(seed)", "calls nest more than"),
        ("let f(n) = all(f(v) for v in [n])", "f(seed)", "calls nest more than"),
        ("let f() = one_of(f(), [f()])", "f()", "calls nest more than"),
        ("", "(lambda f: f(f))(lambda f: f(f))", "calls nest more than"),
        ("", "range(10**12)", "at most 16777216 items"),
        ("", "[0] * 2**62", "at most 16777216 items"),
        ("", "lists(1, 0, 10**12)", "at most 16777216 items"),
        ("", '"ab" * 2**40', "at most 256 MiB"),
        ("", '"a".ljust(10**12)', "at most 256 MiB"),
        ("", 'f"{1:9999999999}"', "is not a format"),
        ("", "2 ** 10**18", "does not fit"),
        ("", "factorial(10**18)", "does not fit"),
        ("", "[[0] * 10**4] * 10**4", "larger than 1024 MiB"),
        ("", '["a" * 10**6] * 10**4', "larger than 1024 MiB"),
        (DOUBLING.format("[v, v]"), "grow(1, 200) == grow(1, 200)", "larger than 1024 MiB"),
        (DOUBLING.format('{"a": v, "b": v}'), "str(grow(1, 200))", "larger than 1024 MiB"),
        (DOUBLING.format("lists(v, 2, 2)"), "grow(1, 200)", "larger than 1024 MiB"),
        (DOUBLING.format("map(lambda _: v, [1, 2])"), "grow(1, 200)", "larger than 1024 MiB"),
        (DOUBLING.format("[v for _ in [1, 2]]"), "{grow(1, 200): 1}", "larger than 1024 MiB"),
        (DOUBLING.format("[[[[v]]]]"), "grow(1, 900)", "nest at most 2000 deep"),
        (DOUBLING.format("zip(zip(zip(v)))"), "grow([1], 900)", "nest at most 2000 deep"),
        ("", 'parse_json("[" * 10**5)', "too deep"),
        ("", 'parse_json("[" + "{}," * 10**7 + "1]")', "at most"),
        ("", 'from_regex("(" * 20 + "a?" + ")+" * 20 + "b{9}")', "too long a text"),
        ("", 'match("a" * 40 + "!b", "^(a+)+b")', "could not be matched"),
    ],
    ids=lambda part: part[:24],
)
def test_runaway_values_and_calls(lang, prelude, expression, message):
    said = lang.error(expression, prelude)
    assert message in said
    assert "spec.mr:" in said


def test_an_endless_computation_is_stopped(lang):
    said = lang.error("fib(90)", "let fib(n) = n if n < 2 else fib(n - 1) + fib(n - 2)")
    assert "evaluating for more than 5 seconds" in said


def test_includes_that_never_end(ovid, lang):
    ovid.write("a.mr", 'include "sub/b.mr"')
    ovid.write("sub/b.mr", 'include "../a.mr"')
    assert "a.mr includes itself" in lang.error("1", 'include "a.mr"')
    for i in range(120):
        ovid.write(f"{i}.mr", f'include "{i + 1}.mr"')
    assert "nest at most 100 deep" in lang.error("1", 'include "0.mr"')


def test_a_file_is_read_once_however_often_it_is_included(ovid, lang):
    for i in range(60):
        ovid.write(f"{i}.mr", f'include "{i + 1}.mr"\n' * 2)
    ovid.write("60.mr", "let last = 60")
    assert lang.value("last", 'include "0.mr"') == 60


def test_too_many_names(lang):
    assert "at most 4096 names" in lang.error("1", "".join(f"let v{i} = 1\n" for i in range(5000)))


def test_long_text_is_indexed_in_linear_time_in_both_directions(lang):
    prelude = 'let s = "aé中😀" * 50000 + bytes([0xE4, 0xB8, 0x80, 0x80, 0xE4]).decode()'
    backwards = '"".join(s[-1 - i] for i in range(len(s))) == s[::-1]'
    forwards = '"".join(s[i] for i in range(len(s))) == s'
    assert lang.value(f"[{backwards}, {forwards}]", prelude) == [True, True]
