"""Each pattern passes a correct program, and catches a fault that was planted in it."""

import re

import pytest

PROGRAM = """
#include <stddef.h>

long spread(const long *xs, size_t n)
{
    long low = n ? xs[0] : 0, high = FAULT == 2 ? 0 : low;
    for (size_t i = 0; i < n - (FAULT == 1 && n > 3); i++) {
        low = xs[i] < low ? xs[i] : low;
        high = xs[i] > high ? xs[i] : high;
    }
    if (FAULT == 3 && high - low > 150)
        return 150;
    return FAULT == 4 && n == 4 ? 0 : high - low;
}

/* The sum of price times count, over cells given column by column. */
long revenue(const long *cells, size_t rows, size_t price, size_t count)
{
    long total = 0;
    for (size_t i = 0; i < rows; i++) {
        long each = cells[(FAULT == 2 ? 0 : price) * rows + i];
        if (!(FAULT == 1 && i && each == cells[price * rows + i - 1]))
            total += (FAULT == 3 && each < 0 ? 0 : each) * cells[count * rows + i];
    }
    return total;
}

/* Bellman and Ford's distance, or -1. */
long distance(const long *flat, size_t m, long from, long to)
{
    long best[6] = {-1, -1, -1, -1, -1, -1};
    best[from] = 0;
    for (int round = 0; round < (FAULT == 2 ? 1 : 6); round++)
        for (const long *edge = flat; edge < flat + 3 * m; edge += 3) {
            long via = best[edge[0]] + edge[2] + (FAULT == 3);
            if (best[edge[0]] >= 0 && (best[edge[1]] < 0 || via < best[edge[1]]) &&
                !(FAULT == 1 && edge[1] == 0))
                best[edge[1]] = via;
        }
    return best[to];
}
"""

LISTS = """
include "std/lists"
input xs = lists(integers(-50, 50), 0, 8)
let n = len(xs)
relation permuted {  # 1
    xs' = permute(xs)
    expect out' == out
}
relation added {  # 2
    xs' = add(xs, integers(1, 9))
    expect out' == out
}
relation inverted {  # 2
    xs' = invert(xs)
    expect out' == out
}
relation multiplied {  # 3
    xs' = multiply(xs, 3)
    expect out' == 3 * out
}
relation included {  # 4
    xs' = include(xs, integers(-50, 50))
    expect out' >= out
}
relation excluded {  # 4
    xs' = exclude(xs)
    expect out' <= out
}
"""

TABLES = """
include "std/tables"
let sale() = {"price": integers(0, 9), "count": integers(1, 9), "shop": integers(0, 9)}
input sales = table_of(lists(sale(), 0, 6), ["price", "count", "shop"])
let cells = sum(sales.values(), [])
let rows = row_count(sales)
let price = sales.keys().index("price")
let count = sales.keys().index("count")
relation rows_permuted {  # 1
    sales' = permute_rows(sales)
    expect out' == out
}
relation row_included {  # 1
    let row = sale()
    sales' = include_row(sales, row)
    expect out' == out + row.price * row.count
}
relation row_excluded {  # 1
    sales' = exclude_row(sales)
    expect out - out' in [0] + [row.price * row.count for row in table_rows(sales)]
}
relation row_duplicated {  # 1
    assume 0 not in sales.price
    sales' = duplicate_row(sales)
    expect out' > out
}
relation rows_kept {  # 1
    sales' = keep_rows(sales, lambda row: row.price > 0)
    expect out' == out
}
relation columns_permuted {  # 2
    sales' = permute_columns(sales)
    expect out' == out
}
relation column_excluded {  # 2
    sales = take_columns(sales, ["shop", "price", "count"])
    sales' = exclude_column(sales, "shop")
    expect out' == out
}
relation column_multiplied {  # 3
    sales' = multiply_column(sales, "price", -2)
    expect out' == -2 * out
}
relation column_inverted {  # 3
    sales' = invert_column(sales, "price")
    expect out' == -out
}
relation column_shifted {  # 3
    sales' = add_to_column(sales, "price", -2)
    expect out' == out - 2 * sum(sales.count)
}
"""

GRAPHS = """
include "std/graphs"
input edges = draw_weighted_edges(6, 12, 0, 9)
input from = integers(0, 5)
input to = integers(0, 5)
let flat = sum(edges, [])
let m = len(edges)
relation relabelled {  # 1
    let labels = relabelling(6)
    edges' = relabel_edges(edges, labels)
    from' = labels[from]
    to' = labels[to]
    expect out' == out
}
relation reversed {  # 2
    edges' = reverse_edges(edges)
    from' = to
    to' = from
    expect out' == out
}
relation scaled {  # 3
    edges' = multiply_weights(edges, 2)
    expect out' == (2 * out if out >= 0 else -1)
}
"""


@pytest.mark.parametrize(
    ("function", "relations"),
    [("spread", LISTS), ("revenue", TABLES), ("distance", GRAPHS)],
    ids=["lists", "tables", "graphs"],
)
def test_patterns_catch_their_faults_and_pass_the_correct_program(ovid, function, relations):
    ovid.write("program.c", PROGRAM)
    prototype = re.search(rf"long {function}\(.*\)", PROGRAM)[0]
    catches = dict(re.findall(r"relation (\w+) \{  # (\d)", relations))

    def verdicts(fault):
        keys = f'function = "{prototype}", source = "program.c", cflags = ["-DFAULT={fault}"]'
        found = ovid.run(f"subject {{ {keys} }}\n{relations}", groups=500)
        return {name: found[name]["verdict"] for name in found}

    assert verdicts(0) == dict.fromkeys(catches, "pass")
    for fault in set(catches.values()):
        found = verdicts(fault)
        assert [name for name in catches if catches[name] == fault and found[name] != "fail"] == []


ALL = 'include "std/graphs"\ninclude "std/tables"\nlet t = {"a": [1, 2], "b": ["x", "y"]}'


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("[permute([]), permute([1]), permute([1, 2]), exclude([])]", [[], [1], [2, 1], []]),
        ("[insert_at([1, 2], 1, 9), remove_at([1, 2, 3], -1)]", [[1, 9, 2], [1, 2]]),
        ("[reorder([7, 8, 9], [2, 0, 1]), inverse_order([2, 0, 1])]", [[9, 7, 8], [1, 2, 0]]),
        ("[same_items([1, 2, 1], xs) for xs in [[1, 1, 2], [1, 2, 2], [1, 2]]]", [1, 0, 0]),
        ("[contains_items([1, 2], xs) for xs in [[], [2], [2, 2]]]", [True, True, False]),
        ("[row_at(t, 1), take_rows(t, [1])]", [{"a": 2, "b": "y"}, {"a": [2], "b": ["y"]}]),
        ('include_column(exclude_column(t, "a"), "c", [5, 6])', {"b": ["x", "y"], "c": [5, 6]}),
        (
            "relabel_nodes([0, 2], [2, 0, 1]) + relabel_values([7, 8, 9], [2, 0, 1])",
            [2, 1, 8, 9, 7],
        ),
        ("relabel_matrix([[0, 5, 0], [0] * 3, [0] * 3], [2, 0, 1])[2]", [5, 0, 0]),
        ("draw_edges(1, 0)", []),
    ],
)
def test_values(lang, expression, value):
    assert lang.value(expression, ALL) == value


def test_include_and_exclude_reach_every_position(lang):
    drawn = lang.draws("[include([1, 2], 0).index(0), sum(exclude([1, 2, 4]))]", 100, ALL)
    assert [set(column) for column in zip(*drawn)] == [{0, 1, 2}, {3, 5, 6}]


def test_the_users_names_hide_the_librarys_without_breaking_it(lang):
    mine = 'let add(a) = "mine"\ninput reorder = 1\nlet len(v) = 0\n'
    expression = '[add(1), reorder, add_to_column(t, "a", 1).a, take_rows(t, [1]).a, row_count(t)]'
    for prelude in (mine + ALL, ALL + "\n" + mine):
        assert lang.value(expression, prelude) == ["mine", 1, [2, 3], [2], 2]
