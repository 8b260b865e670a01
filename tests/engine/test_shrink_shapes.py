"""Failures of many shapes shrink to their known smallest case, in few attempts."""

from typing import NamedTuple

import pytest

UNUSED_SUBJECT = 'subject {\n function = "int getpagesize(void)"\n library = "libc.so.6"\n}\n'


class Shape(NamedTuple):
    top: str  # top-level statements, with " ; " between them
    relation: str
    smallest: object  # some inputs and locals by name, or a list of equally small alternatives
    attempts: int  # at most; about half as many again as the worst of twenty seeds took
    options: tuple = ()

    def spec(self):
        return f"{UNUSED_SUBJECT}{self.top}\nrelation r {{\n{self.relation}\n}}\n".replace(
            " ; ", "\n"
        )

    def is_smallest(self, counterexample):
        found = {**counterexample["runs"][0]["inputs"], **counterexample["locals"]}
        alternatives = self.smallest if isinstance(self.smallest, list) else [self.smallest]
        return any({name: found[name] for name in wanted} == wanted for wanted in alternatives)


INTS = "input xs = lists(integers(-1000, 1000), 0, 50)"
FLOATS = "input xs = lists(floats(-1000, 1000), 0, 50)"
LETTERS = '"abcdefghijklmnopqrstuvwxyz"'
GRAPH = (
    "input n = integers(1, 30) ; "
    "input edges = lists([integers(0, n - 1), integers(0, n - 1), integers(1, 100)], 0, 60)"
)
MATRIX = "input n = integers(1, 12) ; input m = lists(lists(integers(-99, 99), n, n), n, n)"
TERM = (
    'let term() = one_of(str(integers(0, 99)), choice(["x", "y"]), f"({term()} + {term()})",'
    ' f"({term()} * {term()})", f"-{term()}") ; input t = term()'
)

SHAPES = {
    "int_threshold": Shape("input x = integers()", "expect x < 123456", {"x": 123456}, 70),
    "int_negative": Shape("input x = integers()", "expect x > -5000", {"x": -5000}, 60),
    "int_huge": Shape(
        "input x = integers(0, 18446744073709551615)", "expect x < 2**63", {"x": 2**63}, 150
    ),
    "int_odd": Shape(
        "input x = integers(0, 10**9)", "expect x < 1000 or x % 2 == 0", {"x": 1001}, 130
    ),
    "int_residue": Shape(
        "input x = integers(0, 10**9)", "expect x < 1000 or x % 7 != 3", {"x": 1004}, 200
    ),
    "int_century": Shape(
        "input x = integers(1583, 9999)", "expect x % 100 != 0 or x % 400 == 0", {"x": 1700}, 140
    ),
    "int_bits": Shape(
        "input x = integers(0, 2**32)", "expect x & 0x10400 != 0x10400", {"x": 0x10400}, 200
    ),
    "int_sum": Shape(
        "input a = integers(0, 1000) ; input b = integers(0, 1000)",
        "expect a + b < 1500",
        {"a": 500, "b": 1000},
        200,
    ),
    "int_chain": Shape(
        "input a = integers(0, 10**9) ; "
        "input b = integers(0, 10**9) ; "
        "input c = integers(0, 10**9)",
        "expect not (a > 50 and 0 < b - a < 10 and 0 < c - b < 10)",
        {"a": 51, "b": 52, "c": 53},
        300,
    ),
    "int_opposites": Shape(
        "input a = integers() ; input b = integers()",
        "expect a < 7 or a != -b",
        {"a": 7, "b": -7},
        60,
    ),
    "int_bounds_from_input": Shape(
        "input lo = integers(0, 10**6) ; input hi = integers(lo, lo + 1000)",
        "expect hi - lo < 100",
        {"lo": 0, "hi": 100},
        40,
    ),
    "float_threshold": Shape("input x = floats(-1e6, 1e6)", "expect x < 709.78", {"x": 710}, 60),
    "float_unit": Shape("input x = floats(0, 0.99)", "expect x < 0.3456", {"x": 0.4}, 20),
    "float_window": Shape("input x = floats(0, 10)", "expect not 3.14 < x < 3.2", {"x": 3.15}, 70),
    "float_tiny": Shape("input x = floats()", "expect x == 0 or x * x > 0", {"x": 1e-162}, 70),
    "float_huge": Shape("input x = floats()", "expect x * x < inf", {"x": 2e154}, 70),
    "float_absorbs": Shape("input x = floats()", "expect x + 1 != x", {"x": 1e16}, 60),
    "float_fraction": Shape("input x = floats(-1e6, 1e6)", "expect x == floor(x)", {"x": 0.1}, 90),
    "float_half": Shape(
        "input x = floats(-1e3, 1e3)", "expect round(x + 1) == round(x) + 1", {"x": 0.5}, 50
    ),
    "float_far_fraction": Shape(
        "input x = floats(-1e6, 1e6)", "expect x < 100 or x == floor(x)", {"x": 100.1}, 150
    ),
    "float_away": Shape("input x = floats(273.15, 400)", "expect x < 300.5", {"x": 301}, 30),
    "float_below": Shape("input x = floats(-9.5, -2.5)", "expect x > -4.2", {"x": -5}, 20),
    "float_narrow": Shape("input x = floats(1.001, 1.002)", "expect x < 1.00155", {"x": 1.002}, 20),
    "float_log": Shape("input x = log_uniform(1e-12, 1)", "expect x > 3.3e-7", {"x": 1e-12}, 20),
    "float_normal": Shape("input x = normal(10, 2)", "expect x < 13", {"x": 14}, 20),
    "float_order": Shape(
        "input a = floats(-100, 100) ; input b = floats(-100, 100)",
        "expect a <= b",
        {"a": 0, "b": -1},
        20,
    ),
    "float_close": Shape(
        "input a = floats(-100, 100) ; input b = floats(-100, 100)",
        "expect a < 5 or not 0 < abs(a - b) < 0.01",
        [{"a": 5, "b": 4.99}, {"a": 5, "b": 5.01}],
        140,
    ),
    "float_list_sum": Shape(FLOATS, "expect sum(xs) < 2500", {"xs": [500, 1000, 1000]}, 400),
    "list_sum": Shape(INTS, "expect sum(xs) < 2500", {"xs": [500, 1000, 1000]}, 500),
    "list_sorted": Shape(INTS, "expect sorted(xs) == xs", {"xs": [0, -1]}, 40),
    "list_long": Shape(INTS, "expect len(xs) < 33", {"xs": [0] * 33}, 30),
    "list_long_unsorted": Shape(
        INTS, "expect len(xs) < 17 or sorted(xs) == xs", {"xs": [0] * 16 + [-1]}, 90
    ),
    "list_even": Shape(
        INTS, "expect len(xs) % 2 or sum(xs) < 5 or len(xs) < 4", {"xs": [0, 0, 0, 5]}, 130
    ),
    "list_distinct": Shape(
        INTS,
        "expect len(unique(xs)) < 10",
        {"xs": [0, 1, -1, 2, -2, 3, -3, 4, -4, 5]},
        460,
    ),
    "list_rising": Shape(
        INTS,
        "expect not any([xs[i] < xs[i + 1] < xs[i + 2] < xs[i + 3] for i in range(len(xs) - 3)])",
        {"xs": [0, 1, 2, 3]},
        250,
    ),
    "list_position": Shape(INTS, "expect len(xs) < 8 or xs[7] < 100", {"xs": [0] * 7 + [100]}, 80),
    "list_index": Shape(
        INTS + " ; assume xs ; input i = integers(0, len(xs) - 1)",
        "expect xs[i] < 500",
        {"xs": [500], "i": 0},
        70,
    ),
    "list_index_first": Shape(
        "input i = integers(0, 40) ; " + INTS + " ; assume i < len(xs)",
        "expect xs[i] < 500",
        {"xs": [500], "i": 0},
        200,
    ),
    "list_member": Shape(
        INTS + " ; input k = integers(-1000, 1000)",
        "expect k < 10 or k not in xs",
        {"xs": [10], "k": 10},
        90,
    ),
    "list_sorted_index": Shape(
        "input xs = sorted(lists(integers(0, 1000), 1, 50)) ; input i = integers(0, len(xs) - 1)",
        "expect not 400 <= xs[i] < 600",
        {"xs": [400], "i": 0},
        200,
    ),
    "parallel_lists": Shape(
        INTS + " ; input ys = lists(integers(0, 99), len(xs), len(xs))",
        "expect all([x < 500 or y < 50 for x, y in zip(xs, ys)])",
        {"xs": [500], "ys": [50]},
        160,
    ),
    "zipped_lists": Shape(
        INTS + " ; input ys = lists(integers(0, 99), 0, 50)",
        "expect all([x < 500 or y < 50 for x, y in zip(xs, ys)])",
        {"xs": [500], "ys": [50]},
        200,
    ),
    "ten_thousand": Shape(
        "input xs = lists(integers(0, 10**6), 0, 10000)",
        "expect len([x for x in xs if x > 900000]) < 3",
        {"xs": [900001] * 3},
        230,
    ),
    "ten_thousand_fixed": Shape(
        "input xs = lists(integers(0, 10**6), 10000, 10000)",
        "expect xs[7777] < 500",
        {"xs": [0] * 7777 + [500] + [0] * 2222},
        100,
    ),
    "thousand_needed": Shape(
        "input xs = lists(integers(0, 10**6), 0, 10000)",
        "expect len(xs) <= 1024 or max(xs) < 7",
        {"xs": [0] * 1024 + [7]},
        200,
    ),
    "shuffle_first": Shape(
        INTS, "let ys = shuffle(xs) ; expect ys[:1] == xs[:1]", {"xs": [0, 1], "ys": [1, 0]}, 40
    ),
    "shuffle_neighbours": Shape(
        INTS,
        "let ys = shuffle(xs) ; expect not any([a > 500 and b < -500 for a, b in zip(ys, ys[1:])])",
        {"xs": [501, -501], "ys": [501, -501]},
        200,
    ),
    "shuffle_long": Shape(
        INTS,
        "let ys = shuffle(xs) ; expect len(xs) < 9 or ys[-1] == xs[-1]",
        {"xs": [0] * 8 + [1], "ys": [0] * 7 + [1, 0]},
        100,
    ),
    "permutation": Shape(
        "input n = integers(1, 40) ; input p = shuffle(range(n))",
        "expect all([p[p[i]] == i for i in range(n)])",
        [{"p": [1, 2, 0]}, {"p": [2, 0, 1]}],
        50,
    ),
    "permutation_fixed": Shape(
        "input p = shuffle(range(12))",
        "expect p[3] < 9",
        {"p": [0, 1, 2, 9, 3, 4, 5, 6, 7, 8, 10, 11]},
        50,
    ),
    "sample": Shape(
        INTS,
        "let ys = sample(xs, integers(0, len(xs))) ; expect len([y for y in ys if y > 500]) < 2",
        {"xs": [501, 501], "ys": [501, 501]},
        200,
    ),
    "sample_three": Shape(
        "input xs = lists(integers(0, 1000), 3, 50)",
        "let ys = sample(xs, 3) ; expect ys[2] < 700",
        {"xs": [0, 0, 700], "ys": [0, 0, 700]},
        100,
    ),
    "filter": Shape(
        INTS,
        "let ys = [x for x in xs if booleans()] ; expect max([0] + ys) == max([0] + xs)",
        {"xs": [1], "ys": []},
        30,
    ),
    "noise": Shape(
        FLOATS,
        "let ys = [x + floats(0, 10) for x in xs] ; "
        "expect all([x < 900 or y - x < 5 for x, y in zip(xs, ys)])",
        {"xs": [900], "ys": [905]},
        100,
    ),
    "split": Shape(
        INTS,
        "let k = integers(0, len(xs)) ; expect max([0] + xs[:k]) < 90 or min([0] + xs[k:]) > -90",
        {"xs": [90, -90], "k": 1},
        140,
    ),
    "fresh": Shape(
        "input x = integers(0, 1000)", "let y = fresh(x) ; expect y > x", {"x": 1, "y": 0}, 20
    ),
    "fresh_list": Shape(
        INTS, "let ys = fresh(xs) ; expect len(ys) != len(xs)", {"xs": [0], "ys": [1]}, 200
    ),
    "text_piece": Shape(
        f"input s = text({LETTERS}, 0, 80)", 'expect "qu" not in s', {"s": "qu"}, 100
    ),
    "text_double": Shape(
        f"input s = text({LETTERS}, 0, 80)",
        "expect all([a != b for a, b in zip(s, s[1:])])",
        {"s": "aa"},
        20,
    ),
    "text_vowels": Shape(
        f"input s = text({LETTERS}, 0, 80)",
        'expect len([c for c in s if c in "eiou"]) < 3',
        {"s": "eee"},
        140,
    ),
    "text_overlap": Shape(
        f"input s = text({LETTERS}, 0, 40) ; input t = text({LETTERS}, 1, 4)",
        "expect s.count(t) == len([i for i in range(len(s)) if s[i:].startswith(t)])",
        {"s": "aaa", "t": "aa"},
        70,
    ),
    "text_slice": Shape(
        f"input s = text({LETTERS}, 1, 60) ; input i = integers(0, len(s) - 1) ; "
        "input j = integers(i + 1, len(s))",
        "expect s.find(s[i:j]) == i",
        {"s": "aa", "i": 1, "j": 2},
        30,
    ),
    "brackets": Shape(
        'input s = text("()", 0, 30)',
        'expect s.count("(") != s.count(")") or not s.startswith(")")',
        {"s": ")("},
        200,
    ),
    "regex_mail": Shape(
        r'input s = from_regex(r"[a-z]+(\.[a-z]+)*@[a-z]+\.(com|org|net)")',
        'expect s.count(".") < 2 or not s.endswith("org")',
        {"s": "a.a@a.org"},
        40,
    ),
    "dict": Shape(
        f"input d = {{k: integers(0, 999) for k in lists(text({LETTERS}, 1, 6))}}",
        "expect len([v for v in d.values() if v > 500]) < 2",
        [{"d": {"a": 501, "b": 501}}, {"d": {"a": 501, "aa": 501}}],
        200,
    ),
    "records": Shape(
        'input rows = lists({"key": integers(0, 9), "name": text("abc", 0, 5), "w": floats(0, 9)})',
        "expect all([a.key != b.key or a.name == b.name for a in rows for b in rows])",
        {"rows": [{"key": 0, "name": "", "w": 0}, {"key": 0, "name": "a", "w": 0}]},
        40,
    ),
    "matrix_symmetric": Shape(
        MATRIX,
        "expect all([m[i][j] == m[j][i] for i in range(n) for j in range(n)])",
        {"m": [[0, 0], [1, 0]]},
        50,
    ),
    "matrix_cell": Shape(MATRIX, "expect max([max(row) for row in m]) < 95", {"m": [[95]]}, 70),
    "matrix_oblong": Shape(
        "input r = integers(1, 6) ; input c = integers(1, 6) ; "
        "input m = [[integers(0, 99) for j in range(c)] for i in range(r)]",
        "expect r < 2 or max([max(row) for row in m]) < 95",
        {"m": [[0], [95]]},
        70,
    ),
    "matrix_flat": Shape(
        "input r = integers(1, 9) ; input c = integers(1, 9) ; "
        "input m = lists(integers(0, 99), r * c, r * c)",
        "expect max(m) < 95",
        {"m": [95]},
        200,
    ),
    "graph_path": Shape(
        GRAPH,
        "expect not any([a[1] == b[0] and len(unique([a[0], a[1], b[1]])) == 3"
        " for a in edges for b in edges])",
        [{"n": 3, "edges": [[0, 1, 1], last]} for last in ([1, 2, 1], [2, 0, 1])],
        200,
    ),
    "graph_parallel": Shape(
        GRAPH + " ; input s = integers(0, n - 1)",
        "expect not any([a[:2] == b[:2] and a[0] == s != a[1] and a[2] > b[2]"
        " for a in edges for b in edges])",
        {"n": 2, "edges": [[0, 1, 1], [0, 1, 2]], "s": 0},
        150,
    ),
    "graph_triangle": Shape(
        "input n = integers(1, 10) ; "
        "input edges = [[i, j] for i in range(n) for j in range(i) if booleans()]",
        "expect not any([[a[0], b[1]] in edges for a in edges for b in edges if a[1] == b[0]])",
        {"n": 3, "edges": [[1, 0], [2, 0], [2, 1]]},
        150,
    ),
    "graph_parents": Shape(
        "input n = integers(1, 30) ; input up = [integers(0, i) for i in range(n)]",
        "expect not any([up[up[i]] < up[i] < i for i in range(n)])",
        {"up": [0, 0, 1]},
        50,
    ),
    "grammar": Shape(TERM, 'expect "* -" not in t', {"t": "(0 * -0)"}, 80),
    "grammar_two": Shape(TERM, 'expect t.count("y") < 2', {"t": "(y + y)"}, 80),
    "grammar_leaf_last": Shape(
        "let tree() = one_of([tree(), tree()], [tree()], integers(0, 999)) ; input t = tree()",
        "expect max(numbers(str(t))) < 900 or len(numbers(str(t))) < 2",
        {"t": [0, 900]},
        140,
    ),
    "grammar_depth": Shape(
        "let tree(d) = integers(0, 99) if d == 0 else"
        " one_of(integers(0, 99), [tree(d - 1), tree(d - 1)]) ; input t = tree(4)",
        "expect max(numbers(str(t))) < 95",
        {"t": 95},
        60,
    ),
    "grammar_if": Shape(
        "let tree(d) = [tree(d - 1), tree(d - 1)] if d and booleans() else integers(0, 99) ; "
        "input t = tree(5)",
        "expect max(numbers(str(t))) < 95",
        {"t": 95},
        50,
    ),
    "grammar_mutual": Shape(
        "let block() = lists(statement(), 0, 4) ; "
        'let statement() = one_of(["set", integers(0, 99)],'
        ' ["if", block(), block()], ["while", block()]) ; input b = block()',
        "expect len([x for x in numbers(str(b)) if x > 70]) < 2",
        {"b": [["set", 71], ["set", 71]]},
        150,
    ),
    "operations": Shape(
        'input ops = lists(one_of(["put", integers(0, 20), integers()], ["get", integers(0, 20)],'
        ' ["del", integers(0, 20)]), 0, 40)',
        'expect not any([a[0] == "put" and b[0] == "del" and a[1] == b[1] and a[2] > 5'
        " for i, a in enumerate(ops) for b in ops[i:]])",
        {"ops": [["put", 0, 6], ["del", 0]]},
        100,
    ),
    "long_total": Shape(
        "input xs = lists(integers(0, 1000), 0, 400)",
        "expect sum(xs) < 50000",
        {"xs": [1000] * 50},
        5000,
    ),
    "long_shuffle": Shape(
        "input xs = lists(integers(0, 10**6), 0, 1000)",
        "let ys = shuffle(xs) ; expect len(xs) < 200 or ys[0] == xs[0]",
        {"xs": [0] * 199 + [1]},
        700,
    ),
    "grammar_blocks": Shape(
        "let body(d) = lists(statement(d), 1, 4) ; "
        'let assignment() = [choice("xyz"), one_of(choice("xyz"), integers(0, 999))] ; '
        'let statement(d) = assignment() if d == 0 else one_of(assignment(), ["if", body(d - '
        '1)], ["for", integers(1, 9), body(d - 1)]) ; '
        "input b = body(3)",
        "expect max([0] + numbers(str(b))) < 900",
        {"b": [["x", 900]]},
        80,
    ),
    "regex_version": Shape(
        r'input s = from_regex(r"v[0-9]+(\.[0-9]+){2}(-(alpha|beta|rc)[0-9]*)?")',
        'expect "rc" not in s',
        {"s": "v0.0.0-rc"},
        50,
    ),
    "pinned_list": Shape(
        "input xs",
        "expect sum(xs) < 100",
        {"xs": [100]},
        100,
        ("--shrink-pins", "--pin", "xs=[31, -4, 15, 92, 65, -35]"),
    ),
    "pinned_records": Shape(
        "input rows ; assume all([row.w > 2 for row in rows])",
        'expect all(["z" not in row.name for row in rows])',
        {"rows": [{"name": "z", "w": 3}]},
        50,
        (
            "--shrink-pins",
            "--pin",
            'rows=[{"name": "oak", "w": 7.25}, {"name": "hazel", "w": 81.5}]',
        ),
    ),
    "pinned_nesting": Shape(
        "input m",
        'expect "7" not in str(m)',
        {"m": [[[7]]]},
        60,
        ("--shrink-pins", "--pin", "m=[[[1, 2], [7, 4]], [[5]]]"),
    ),
    "pinned_local": Shape(
        "input x = integers(0, 9)",
        "let k = integers() ; expect k < 50",
        {"x": 0, "k": 50},
        40,
        ("--shrink-pins", "--pin", "k=987654"),
    ),
    "intervals": Shape(
        "input rs = lists(sorted([integers(0, 10**6), integers(0, 10**6)]), 0, 30)",
        "expect not any([a[0] < b[0] and b[1] < a[1] for a in rs for b in rs])",
        [{"rs": [[0, 2], [1, 1]]}, {"rs": [[1, 1], [0, 2]]}],
        160,
    ),
    "midpoint": Shape(
        "input lo = integers(0, 2**31 - 1) ; input hi = integers(lo, 2**31 - 1)",
        "expect lo + hi < 2**31",
        {"lo": 1, "hi": 2**31 - 1},
        200,
    ),
    "date": Shape(
        "input y = integers(1900, 2400) ; input m = integers(1, 12) ; input d = integers(1, 31)",
        "expect not (y % 4 == 0 and m == 2 and d > 28)",
        {"y": 1900, "m": 2, "d": 29},
        40,
    ),
    "gcd": Shape(
        "input a = integers(1, 10**6) ; input b = integers(1, 10**6)",
        "expect a == b or gcd(a, b) < 3",
        {"a": 3, "b": 6},
        200,
    ),
    "multiple": Shape(
        "input a = integers(1, 10**6) ; input b = integers(2, 100)",
        "expect a < 50 or a % b != 0",
        {"a": 50, "b": 2},
        300,
    ),
    "median": Shape(INTS + " ; assume xs", "expect median(xs) in xs", {"xs": [0, 1]}, 350),
    "mean": Shape(
        INTS + " ; assume xs", "expect abs(mean(xs) - median(xs)) < 100", {"xs": [0, 0, 300]}, 150
    ),
    "two_sum": Shape(
        INTS + " ; input t = integers(-1000, 1000)",
        "expect not any([a + b == t and a > 3 and b > a for a in xs for b in xs])",
        {"xs": [4, 5], "t": 9},
        230,
    ),
    "triple": Shape(
        INTS,
        "expect all([len([y for y in xs if y == x]) < 3 for x in xs if x > 20])",
        {"xs": [21] * 3},
        200,
    ),
    "sorted_assume": Shape(
        "input xs = lists(integers(0, 1000), 0, 6) ; assume xs == sorted(xs)",
        "expect len(unique(xs)) < 4",
        {"xs": [0, 1, 2, 3]},
        90,
    ),
    "assume_even": Shape(
        "input x = integers(0, 10**9) ; assume x % 10 == 3", "expect x < 5000", {"x": 5003}, 200
    ),
    "assume_gap": Shape(
        "input a = integers(0, 10**4) ; input b = integers(0, 10**4) ; assume b > a + 100",
        "expect a < 30",
        {"a": 30, "b": 131},
        130,
    ),
    "far_pair": Shape(
        "input a = integers(0, 10**4) ; input b = integers(0, 10**4)",
        "expect not 1000 <= a - b <= 1003",
        {"a": 1000, "b": 0},
        200,
    ),
    "ratio": Shape(
        "input a = floats(1, 1e6) ; input b = floats(1, 1e6)",
        "expect not 2.9 < a / b < 3.1",
        {"a": 3, "b": 1},
        300,
    ),
    "ratio_int": Shape(
        "input a = integers(1, 10**6) ; input b = integers(1, 10**6)",
        "expect not 2.9 < a / b < 3.1",
        {"a": 3, "b": 1},
        400,
    ),
    "circle": Shape(
        "input x = floats(-100, 100) ; input y = floats(-100, 100)",
        "expect not 49 < hypot(x, y) < 51",
        {"x": 0, "y": 50},
        250,
    ),
    "cancel": Shape("input x = floats(0, 1)", "expect x == 0 or 1 - cos(x) > 0", {"x": 1e-8}, 40),
    "choice": Shape(
        'input mode = choice(["a","b","c","d","e","f","g","h"]) ; input x = integers(0, 999)',
        'expect mode not in ["c","g"] or x < 5',
        {"mode": "c", "x": 5},
        50,
    ),
    "stack": Shape(
        "input ops = lists(choice([1, -1]), 0, 60)",
        "expect not (sum(ops) == 0 and max([0] + [sum(ops[:i]) for i in range(len(ops))]) >= 3)",
        {"ops": [1, 1, 1, -1, -1, -1]},
        200,
    ),
    "json": Shape(
        'let j() = one_of(None, integers(), text("ab", 0, 3), lists(j(), 0, 4), {k: j() for k '
        'in lists(text("xy", 1, 2), 0, 3)}) ; '
        "input v = j()",
        'expect "{}]" not in str(v)',
        {"v": [{}]},
        70,
    ),
    "csv": Shape(
        'input rows = lists(lists(text("ab,\\"", 0, 6), 3, 3), 1, 10)',
        'expect all([",".join(r).split(",") == r for r in rows])',
        {"rows": [["", "", ","]]},
        50,
    ),
    "series": Shape(
        "input steps = lists(integers(-10, 10), 0, 200)",
        "expect all([sum(steps[:i]) < 45 for i in range(len(steps) + 1)])",
        {"steps": [5, 10, 10, 10, 10]},
        500,
    ),
    "thousand_over_threshold": Shape(
        "input xs = lists(integers(0, 10**6), 0, 2000)",
        "expect len([x for x in xs if x > 777]) < 1000",
        {"xs": [778] * 1000},
        9000,
    ),
}


@pytest.mark.parametrize("name", SHAPES)
def test_shrinks_to_the_smallest_case(shrunk_case, name):
    shape = SHAPES[name]
    found = shrunk_case(shape.spec(), *shape.options)
    assert shape.is_smallest(found), found
    assert found["shrink_attempts"] <= shape.attempts
