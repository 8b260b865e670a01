"""JSON, CSV and numbers as text."""

import csv
import io
import json
import math
import random
import struct

import pytest


def reading(lang, data):
    (lang.ovid.folder / "data").write_bytes(data if isinstance(data, bytes) else data.encode())
    return 'read_bytes("data")'


def test_floats_are_written_in_their_shortest_form_and_read_back(lang):
    rng = random.Random(1)
    floats = [struct.unpack("d", rng.randbytes(8))[0] for _ in range(3000)]
    floats += [rng.random() * 10.0 ** rng.randint(-11, 17) for _ in range(20000)]
    floats += [
        rng.randrange(10 ** rng.randint(1, 16)) / 10 ** rng.randint(0, 12) for _ in range(9000)
    ]
    floats += [2.0**49 + rng.randrange(10**6) / 8 for _ in range(2000)]
    for power in [2.0**i for i in range(-1074, 1024)] + [10.0**i for i in range(-30, 30)]:
        floats += [math.nextafter(power, 0), power, math.nextafter(power, math.inf)]
    text = json.dumps(floats)
    written = lang.value(f"to_json(parse_json({reading(lang, text)}))")
    assert [pair for pair in zip(written.split(), text.split()) if pair[0] != pair[1]] == []
    assert len(written) == len(text)


@pytest.mark.parametrize(
    "text",
    [
        "[9223372036854775807, 9223372036854775808, 18446744073709551615, -9223372036854775808]",
        "[NaN, Infinity, -Infinity, -0.0, -0, 1E2, 1e999, 1.0, 123456789012345678901234567890.0]",
        '["99999999999999999999999 \\" \\\\", 18446744073709551615]',
        '{"b": {"": [[], {}]}, "a": null, "b": true}',
        '"é中😀 \\u00e9 \\ud83d\\ude00 \\u0000 \\/ \\b\\f\\n\\r\\t\x7f"',
        " 7\r\n",
        "null",
    ],
)
def test_json_makes_the_trip_as_in_python(lang, text):
    assert lang.value(f"to_json(parse_json({reading(lang, text)}))") == json.dumps(json.loads(text))


@pytest.mark.parametrize(
    "number", ["18446744073709551616", "-9223372036854775809", "9" * 400, "-" + "9" * 30]
)
@pytest.mark.parametrize("document", ["{}", '{{"a": ["1", {}]}}'])
def test_an_int_past_64_bits_is_never_clamped(lang, number, document):
    assert "does not fit in 64 bits" in lang.error(
        f"parse_json({reading(lang, document.format(number))})"
    )


@pytest.mark.parametrize(
    "text",
    ["", "[1,]", "[1] 2", "1 2", '{"a" 1}', '"open', "[1\x00]", "7\x00", "-", "[1, 2", "tru"],
)
def test_broken_json_is_refused_with_its_line(lang, text):
    assert "on line 3" in lang.error(f"parse_json({reading(lang, 2 * chr(10) + text)})")


TABLE = {"day": [0, 1], "place": ["a, b", "Zürich"], "rate": [0.25, None]}


@pytest.mark.parametrize(
    "text",
    [
        'day,place,rate\n0,"a, b",0.25\n1,Zürich,\n',
        '\ufeffday,place,rate\r\n0,"a, b",.25\r\n1,Zürich,NA',
        "day;place;rate\n0;a, b;0.25\n1;Zürich;n/a\n",
        "day\tplace\trate\n0\ta, b\t2.5E-1\n1\tZürich\t\n",
        'Cases by day,,\n,,\nday, place, rate,\n\n0, "a, b", +0.25,\n"1",Zürich,,\n,,,\n',
    ],
)
def test_csv_as_programs_and_spreadsheets_save_it(lang, text):
    assert lang.value(f"parse_csv({reading(lang, text)})") == TABLE


def test_one_odd_cell_leaves_the_other_numbers_of_its_column_alone(lang):
    table = lang.value(r'parse_csv("n,name\n10,NA\n#DIV/0!,x\n9,y\n1,007")')
    assert table == {"n": [10, "#DIV/0!", 9, 1], "name": ["NA", "x", "y", "007"]}


def test_a_decimal_comma_is_never_guessed(lang):
    text = r'"a;b\n1;2\n-1,234;1.200"'
    assert "line 3 has -1,234" in lang.error(f"parse_csv({text})")
    assert lang.value(f'parse_csv({text}, decimal=",")') == {"a": [1, -1.234], "b": [2, "1.200"]}
    assert lang.value(f'parse_csv({text}, decimal=".")') == {"a": [1, "-1,234"], "b": [2, 1.2]}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "it is empty"),
        ('a,b\n"x\ny",2\n3\n', "line 4 has 1 cells, but the header on line 1 has 2"),
        ("a,b\n1,2,3\n", "line 2 has 3 cells"),
        ('a,b\n1,2\n"3,4\n', "line 3 has a quote"),
        ("a,a\n1,2\n", 'two columns "a"'),
        ("a,b\n1,2\n".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_broken_csv_is_refused_with_its_cause(lang, data, message):
    assert message in lang.error(f"parse_csv({reading(lang, data)})")


def test_csv_that_is_written_reads_back_here_and_in_python(lang):
    cell = '"x" + text("a,;|\\t\\"\\n é", 0, 4)'
    prelude = f'input t = {{"n": lists(floats(), 5, 5), "s": lists({cell}, 5, 5)}}'
    for table, text, again in lang.draws("[t, to_csv(t), parse_csv(to_csv(t))]", 300, prelude):
        rows = [[repr(n), s] for n, s in zip(*table.values())]
        assert list(csv.reader(io.StringIO(text))) == [["n", "s"], *rows]
        assert again == table


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ('to_csv([{"a": 1, "b": None}, {"b": "x", "a": 2}])', "a,b\n1,\n2,x\n"),
        ("to_csv([[1, 2], [3, 4]])", "1,2\n3,4\n"),
        ('lines([1, "a", 0.5])', "1\na\n0.5\n"),
        ('str(numbers("t=-1.5e3s, 7. info nan -Inf 2e"))', "[-1500.0, 7.0, nan, -inf, 2]"),
        (
            r'[match("a12b", p) for p in [r"\d+", r"(\d)b", r"(a)(x)?", "z"]]',
            ["12", "2", ["a", None], None],
        ),
        (
            "[mean([1, 2]), median([3, 1, 2]), variance([1, 2, 6]), stdev([1, 3, 5])]",
            [1.5, 2, 7, 2],
        ),
        (
            "[mean([1e308] * 2), median([1e308] * 2), variance([2**62, 2**62 + 2])]",
            [1e308, 1e308, 2],
        ),
        ("[argmax([1, 5, 5]), argmin([4, -5], key=abs), unique([2, 1, 2.0, 1])]", [1, 0, [2, 1]]),
        ("[hypot(3, 4), dist([1, 1], [4, 5]), gamma(5), cbrt(27.0 * 8 / 27)]", [5, 5, 24, 2]),
        ("str([1 / 0.0, 0.0 / 0, 1.0 % 0, -1.0 // 0, 1e308 * 10])", "[inf, nan, nan, -inf, inf]"),
        ("str([sqrt(-1), log(0), exp(1e3), (-8)**0.5, sin(inf)])", "[nan, -inf, inf, nan, nan]"),
        ("str([sorted([nan, 2, 1]), median([1, nan, 2]), floor(inf)])", "[[1, 2, nan], nan, inf]"),
        ('[{(1, 2): "k"}[1, 2], {"a": {"b": 1}}.a.b]', ["k", 1]),
    ],
)
def test_built_ins_that_python_lacks_or_treats_otherwise(lang, expression, value):
    assert lang.value(expression) == value
