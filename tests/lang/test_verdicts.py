"""Whether an `expect` holds: tolerances, shapes, NaN and the logic around them."""

import pytest

# `one` differs from a constant only in that the checker cannot fold it.
HEAD = """
subject {
    function = "double fabs(double x)"
    library = "libm.so.6"
}
input x = -1.0
let one = out
let tolerance = 0.5
let close(a, b) = a ~= b
let near = lambda a, b: a ~= b
let roughly_one = out ~= 1.25
"""

# One condition a line: `+` if it holds and `-` if not.
TABLES = {
    "default": """
        + one ~= 1 + 9e-10
        - one ~= 1 + 2e-9
        + 1e300 * one ~= 1e300 + 1e290
        - 1e-300 * one ~= 0.0
        + 0.0 * one ~= -0.0
        - 10**18 ~= 10**18 + 1
        + 10**18 * one ~= 10**18 + 1
        - 0xFFFFFFFFFFFFFFFF ~= -1
        + one <~ 1 - 1e-12
        - one <~ 1 - 1e-6
        + one >~ 1 + 1e-12
        - one >~ 1 + 1e-6
        + one <~ 7
        - one >~ 7
        - 1e308 * one ~= -1e308
    """,
    "exact": """
        - one == 1 + 1e-15
        + one == 1
        - 2**53 + 1 == 2.0**53 * one
        + 2**53 + 1 > 2.0**53 * one
        - 2**53 + 1 ~= 2.0**53 * one within 0
        - one < 1
        - one != 1
        - one == 1.1 or one ~= 5 within 0.5
    """,
    "absolute": """
        + one ~= 1.5 within 0.5
        - one ~= 1.5000001 within 0.5
        - 1e12 * one ~= 1e12 + 1 within 0.5
        + 10 ~= 12 within 2
        - 10 ~= 13 within 2
        - 2**63 ~= 2**63 + 2 within 1
        + one ~= 1.5 within tolerance
        - one ~= 1.6 within tolerance
        + one ~= 3 within (2 * one)
        + one + 0.5 <~ 1 within 0.5
        - one + 0.6 <~ 1 within 0.5
        - one - 0.6 >~ 1 within 0.5
    """,
    "percent": """
        + 115 * one ~= 100 within 15%
        - 115.01 * one ~= 100 within 15%
        + 86 * one ~= 100 within 15%
        - 100 * one ~= 86 within 15%
        + -110 * one ~= -100 within 15%
        - 1e-300 * one ~= 0 within 15%
        - one ~= 1e308 within 15%
        + 1.004 ~= one within tolerance%
    """,
    "ulp": """
        + one + 4 * ulp(1) ~= 1 within 4 ulp
        - one + 5 * ulp(1) ~= 1 within 4 ulp
        + one - 2 * ulp(1) ~= 1 within 4ulp
        - one - 2.5 * ulp(1) ~= 1 within 4 ulp
        + 5e-324 * one ~= -5e-324 within 2 ulp
        - 5e-324 * one ~= -5e-324 within 1.9 ulp
        - 1e308 * one ~= -1e308 within 4 ulp
        - 1.7976931348623157e308 * one ~= inf within 4 ulp
        - 1 ~= 2 within 4 ulp
    """,
    "several": """
        + 1e-20 * one ~= 0 within 1%, 1e-12
        + 1e9 * one ~= 1e9 + 1 within 1e-12, 1%
        - one ~= 1.02 within 1%, 1e-12, 4 ulp
        + [1e-20 * one, 1e9] ~= [0, 1e9 + 1] within 1e-12, 1%
        - one ~= 1.015 within 0.01, 1%
    """,
    "not finite": """
        - nan * one == nan
        - nan * one ~= nan
        - nan * one <~ 1
        - one >~ nan
        - nan * one <= 1
        - nan * one > 1
        + nan * one != nan
        - nan * one ~= 1 within inf
        - [1, nan * one] ~= [1, nan]
        - [nan * one, 1] ~= [nan, 1]
        - {"a": [nan * one]} == {"a": [nan]}
        - (lambda v: v == v)([nan * one])
        - nan * one in [nan]
        + inf * one ~= inf
        - inf * one ~= -inf
        - inf * one ~= 1e308 within 1000%
        - one ~= inf within 1%
        - one ~= inf within inf
        + one <~ inf
        - inf * one <~ 1e308
        + -inf * one <~ -inf
    """,
    "shapes": """
        + [one, [2, 3.0]] ~= [1 + 1e-12, [2, 3]]
        - [one, [2, 3.0]] ~= [1, [2, 3.1]]
        - [one] ~= [1, 1]
        - [one, 1] ~= [1]
        - [one] ~= 1
        - [] ~= {}
        + [] ~= []
        - [[one], 2] ~= [1, [2]]
        + {"a": one, "b": "t"} ~= {"b": "t", "a": 1 + 1e-12}
        - {"a": one, "b": "t"} ~= {"a": 1, "b": "u"}
        - {"a": one} ~= {"b": 1}
        - {"a": one} ~= {"a": 1, "b": 2}
        - None ~= 0
        - "1" ~= one
        + [one, 2] <~ [1, 3]
        - [one, 5] <~ [2, 3]
        + [one, 5] <= [2, 3]
        - [one] <~ [2, 3]
        - [None, one] <~ [1, 2]
    """,
    "logic": """
        + 0.6 ~= one ~= 1.4 within 0.5
        - 0.6 ~= one ~= 1.6 within 0.5
        - 0.4 ~= one ~= 1.4 within 0.5
        - 0 < one < 1 < 2
        + 0 < one <~ 0.6 within 0.5
        - one ~= 1.4 and one ~= 2 within 0.5
        - one ~= 2 and one ~= 1.4 within 0.5
        + one ~= 2 or one ~= 1.4 within 0.5
        - one ~= 2 or one ~= 3 within 0.5
        - not one ~= 1.4 within 0.5
        + not one ~= 1.6 within 0.5
        - not (one ~= 1 or one ~= 9)
        + not (one ~= 1 and one ~= 9)
        + all(one ~= v for v in [0.6, 1.4]) within 0.5
        - all(one ~= v for v in [0.6, 1.6, 1]) within 0.5
        - all([one ~= 1, one ~= 1.6]) within 0.5
        + any([one ~= 9, one ~= 1.4]) within 0.5
        - any(one ~= v for v in [])
        - all(any(v ~= w for w in [1, 2]) for v in [one, 3])
        - not all(one ~= v for v in [1.4]) within 0.5
        + (one ~= 1.4 if one > 0 else False) within 0.5
        + sum(one ~= v for v in [0.6, 1.4, 2]) == 2 within 0.5
        - one - 1
        - None
    """,
    "functions": """
        + close(one, 1.4) within 0.5
        - close(one, 1.4)
        - close(1.0, 1 + 1e-12) within 0
        - near(1.0, 1 + 1e-12) within 0
        + near(one, 1.4) within 0.5
        + local(one, 1.4) within 0.5
        - roughly_one and one ~= 1 within 0.5
    """,
}


@pytest.mark.parametrize("table", TABLES)
def test_conditions(ovid, table):
    rows = [line.strip() for line in TABLES[table].strip().splitlines()]
    spec = HEAD + "".join(
        f"relation r{i} {{\nlet local(a, b) = a ~= b\nexpect {row[2:]}\n}}\n"
        for i, row in enumerate(rows)
    )
    found = ovid.run(spec, "--jobs", 1, groups=1)
    marks = [{"pass": "+", "fail": "-"}[found[f"r{i}"]["verdict"]] for i in range(len(rows))]
    assert [row for row, mark in zip(rows, marks) if row[0] != mark] == []


def test_a_tolerance_ends_with_its_statement(ovid):
    spec = HEAD + "relation r {\nexpect one ~= 1.4 within 0.5\nexpect one ~= 1.4\n}"
    assert ovid.one(spec, groups=1)["verdict"] == "fail"


def test_ulps_of_a_float_function_are_those_of_a_float(ovid):
    spec = HEAD.replace("double fabs(double", "float fabsf(float")
    spec += "relation near { expect out ~= 1 + 2 * 2**-23 within 2 ulp }\n"
    spec += "relation far { expect out ~= 1 + 3 * 2**-23 within 2 ulp }\n"
    spec += "relation huge { expect out * 1e100 ~= 1e200 within 2 ulp }\n"
    found = ovid.run(spec, groups=1)
    assert [found[name]["verdict"] for name in found] == ["pass", "fail", "fail"]


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("one < None", "cannot compare a float with None"),
        ('"2" >~ one', "read numbers from text"),
        ("[one] <~ 2", "cannot compare a list with an int"),
        ("one ~= 1 within (-one)", "a tolerance is a number from 0 up"),
        ("one ~= 1 within (nan * one)", "a tolerance is a number from 0 up"),
        ("map(lambda v: v == 2, [one])", "all(...)"),
        ("int(one) * 2**63 * 4 > 0", "does not fit in a 64-bit int"),
    ],
)
def test_what_cannot_be_judged_is_an_error_and_no_pass(ovid, condition, message):
    done = ovid("run", ovid.write("spec.mr", HEAD + f"relation r {{ expect {condition} }}"))
    assert done.returncode == 1
    assert message in done.stdout
    assert "spec.mr:11:" in done.stdout
