"""Random generators and erratic failures: a shrunk case still fails, and can be drawn."""

import random

import pytest

HEAD = """
subject {
    function = "int abs(int n)"
    library = "libc.so.6"
}
let tree(d) = integers(0, 9) if d == 0 else one_of(integers(0, 9), lists(tree(d - 1), 0, 3))
input n = integers(0, 5)
input ys = lists(integers(0, n), 1, 6)
"""


def is_list(value, least, most, is_element):
    return isinstance(value, list) and least <= len(value) <= most and all(map(is_element, value))


def is_tree(value):
    return value in range(10) or is_list(value, 0, 3, is_tree)


def generator(dice, depth):
    """An expression, and a test of whether it can give a value for these inputs."""
    low = dice.choice([-(10**18), -50, 0, 3])
    high = low + dice.choice([1, 60, 2 * 10**18])
    leaves = [
        (f"integers({low}, {high})", lambda v, _: type(v) is int and low <= v <= high),
        (f"floats({low}, {high})", lambda v, _: float(low) <= v <= float(high)),
        ("floats()", lambda v, _: type(v) is float),
        ("booleans()", lambda v, _: type(v) is bool),
        ('text("abc", 1, 5)', lambda v, _: is_list(list(v), 1, 5, "abc".count)),
        ('from_regex("(a|bc)+")', lambda v, _: v and not v.replace("bc", "a").strip("a")),
        ("choice(ys)", lambda v, i: v in i["ys"]),
        ("shuffle(ys)", lambda v, i: sorted(v) == sorted(i["ys"])),
        ("sample(range(9), n)", lambda v, i: len(set(v) & set(range(9))) == len(v) == i["n"]),
        ("tree(3)", lambda v, _: is_tree(v)),
    ]
    if depth == 0:
        return dice.choice(leaves)
    (a, is_a), (b, is_b) = generator(dice, depth - 1), generator(dice, dice.randrange(depth))
    return dice.choice(
        [
            (f"lists({a}, 1, 5)", lambda v, i: is_list(v, 1, 5, lambda x: is_a(x, i))),
            (f"lists({a}, n, n)", lambda v, i: is_list(v, i["n"], i["n"], lambda x: is_a(x, i))),
            (
                f"[{a} for y in ys]",
                lambda v, i: len(v) == len(i["ys"]) and all(is_a(x, i) for x in v),
            ),
            (f"[{a}, {b}]", lambda v, i: is_a(v[0], i) and is_b(v[1], i)),
            (f"one_of([0, {a}], [1, {b}])", lambda v, i: (is_a, is_b)[v[0]](v[1], i)),
        ]
    )


def digest(value):
    return sum(ord(c) * (i + 1) for i, c in enumerate(str(value)))


@pytest.mark.parametrize("seed", range(30))
def test_a_shrunk_case_fails_and_can_be_drawn(ovid, seed):
    dice = random.Random(seed)
    (x, is_x), (z, is_z) = generator(dice, dice.randrange(4)), generator(dice, dice.randrange(3))
    modulus, share = dice.choice([2, 3, 7]), dice.choice([0, 0.5, 0.9])
    spec = f"""{HEAD}
input x = {x}
relation r {{
    let z = {z}
    let s = str([out, ys, x, z])
    expect len(s) < LEAST or sum([ord(c) * (i + 1) for i, c in enumerate(s)]) % {modulus}
}}
"""

    def case(least, *args):
        found = ovid.one(spec.replace("LEAST", str(least)), "--jobs", 1, *args, seed=seed)
        return found["counterexample"]["runs"][0]["inputs"], found["counterexample"]["locals"]

    least = int(share * len(case(0, "--shrink-time", 0)[1]["s"]))
    inputs, locals_ = case(least, "--shrink-time", 0.5)
    shown = [inputs["n"], inputs["ys"], inputs["x"], locals_["z"]]
    assert len(str(shown)) >= least and digest(shown) % modulus == 0
    assert is_list(inputs["ys"], 1, 6, lambda y: 0 <= y <= inputs["n"] <= 5)
    assert is_x(inputs["x"], inputs) and is_z(locals_["z"], inputs)
