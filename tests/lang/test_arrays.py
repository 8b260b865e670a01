import re

import pytest

GRID = "let a = array([[1, 2, 3], [4, 5, 6]], 'uint8')".replace("'", '"')
NUMPY = 'subject {\npython = "model:f"\ninterpreter = "/usr/bin/python3"\n}\n'

VALUES = {
    "[a.shape, a.dtype, len(a), shape([[1.5]])]": [[2, 3], "uint8", 2, [1, 1]],
    "[array(x).dtype for x in [[1], [1, 0.5], [True], [2**63, 1], [], [a, a]]]": [
        *["int64", "float64", "bool", "uint64", "float64", "uint8"]
    ],
    "[a[1], a[-1][0], a[0, 2], a[::-1], a[1][1:], a[5:]]": [
        *[[4, 5, 6], 4, 3, [[4, 5, 6], [1, 2, 3]], [5, 6], []]
    ],
    "[sum(row) for row in a]": [6, 15],
    "[sum(a), min(a), max(a), mean(a), variance(a), argmax(flatten(a))]": [21, 1, 6, 3.5, 3.5, 5],
    "isnan(max(array([1, nan, 2])))": True,
    "[all(a), all(a - 5), any(a * 0)]": [True, False, False],
    "[max(abs(a - 5)), abs(array([-128], 'int8')), abs(-a / 2)[0]]": [*[4, [128], [0.5, 1, 1.5]]],
    "[a == a.tolist(), a == array(a, 'float32'), a == a[:1], a == flatten(a), a == 1]": [
        *[True, True, False, False, False]
    ],
    "array([nan]) == array([nan])": False,
    "[5 in a, 7 in a, [1, 2, 3] in a, a[1].index(5)]": [True, False, True, 1],
    "len(unique([a, a.tolist(), a * 1.0]))": 1,
    "[a * 100, -a[0], 1 / a[0][:2], a[0] - [1, 1, 1]]": [
        *[[[100, 200, 300], [400, 500, 600]], [-1, -2, -3], [1, 0.5], [0, 1, 2]]
    ],
    "[x.dtype for x in [a + a, a / 2, array(a, 'float32') * 0.1]]": ["int64", "float64", "float32"],
    "[a ~= a + 1e-12, a ~= a + 1e-3, a <~ a + 1, a >~ (a + 1).tolist()]": [
        *[True, False, True, False]
    ],
    "[reshape(a, [3, 2]), clip(a, 2, 5)]": [[[1, 2], [3, 4], [5, 6]], [[2, 2, 3], [4, 5, 5]]],
    "[str(a[0]), to_csv(a)]": ["[1, 2, 3]", "1,2,3\n4,5,6\n"],
    "[array([-2**63, 2**63 - 1]), array([0xFFFFFFFFFFFFFFFF])]": [
        *[[-(2**63), 2**63 - 1], [2**64 - 1]]
    ],
}


@pytest.mark.parametrize("expression", VALUES)
def test_an_array_gives(lang, expression):
    assert lang.value(expression.replace("'", '"'), GRID) == VALUES[expression]


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        ("array([[1, 2], [3]])", "shape [2, 2] needs 2 items in the place of [3]"),
        ("array([1, [2]])", "cannot hold [2]"),
        ('array([256], "uint8")', "uint8 cannot hold 256"),
        ('array([0.5], "int64")', "cannot hold 0.5"),
        ('array([1e300], "float32")', "float32 cannot hold"),
        ('array([1], "byte")', "uint8"),
        ("array([[[[[[[[[1]]]]]]]]])", "at most 8 dimensions"),
        ("reshape(a, [4, 2])", "6 numbers cannot take the shape [4, 2]"),
        ("reshape([], [2**20, 2**20, 0])", "cannot take the shape"),
        ("a + a[0]", "shapes [2, 3] and [3]"),
        ("a * 2**62", "64-bit"),
        ("a < a", "cannot compare an array"),
        ("a[0, 3]", "index 3 is outside"),
        ("a.size", "`shape` and `dtype`"),
    ],
)
def test_a_misused_array_is_explained(lang, expression, said):
    assert said in lang.error(expression, GRID)


def relation(*lines):
    return "\nrelation r {\n" + "\n".join(lines) + "\n}\n"


def test_the_worst_element_is_named(ovid):
    ovid.write("model.py", "def f(x): return x")
    spec = NUMPY + GRID + "\ninput x = a\n"
    spec += relation("x'[1, 2] = 9", "x'[0] = 2", "expect out' ~= a within 2")
    text = ovid("run", ovid.write("spec.mr", spec)).stdout
    assert "[1][2]: 9 against 6" in text
    assert 'array([[2, 2, 2], [4, 5, 9]], "uint8")' in text


def test_an_array_is_no_condition(ovid):
    ovid.write("model.py", "def f(x): return x")
    spec = NUMPY + "input x = array([0, 0])" + relation("expect array(out)")
    assert "an array, not a condition" in ovid.one(spec)["counterexample"]["message"]


def test_python_gets_numpy_arrays_of_its_own(ovid):
    ovid.write(
        "model.py",
        """
        def f(x):
            x["a"][0] = 1
            return [x["a"].dtype.name, x["a"].shape, x["a"]]
        """,
    )
    kinds = "bool uint8 uint16 uint32 uint64 int8 int16 int32 int64 float32 float64"
    spec = f'input kind = choice("{kinds}".split())\ninput n = choice([1, 2000])\n'
    spec += 'let x = {"a": array([[0] * n, [0] * (n - 1) + [1]], kind)}'
    spec += relation("expect out == [kind, [2, n], [[1] * n, x.a[1]]] and sum(x.a) == 1")
    assert ovid.one(NUMPY + spec, groups=100)["verdict"] == "pass"


def test_python_without_numpy_gets_lists(ovid):
    ovid.write("model.py", "def f(x): return repr(x)")
    spec = 'subject {\npython = "model:f"\ninterpreter = ["python3", "-S"]\n}\n'
    spec += "input x = [array([[1.5], [2]]), array([[], []])]"
    assert ovid.one(spec + relation("expect out == str(x)"), groups=1)["verdict"] == "pass"


LIKE_LISTS = [
    *["x + x", "2 * x", "x + [1]", "x[3:9]", "x[::-7]", "max(x)", "min(x)", "sorted(x)[0]"],
    *["x < x + x", "[v for v in x]", "x.index(x[5])", "x.count(x[0])", "{x: 1}[list(x)]"],
    *["to_json(x)", "str(x)", "x[1] in x", "5 in x", "to_csv({'x': x})", "zip(x, x)", "[*x]"],
    *["sum([x, x], [])", "reversed(x)", "x ~= x", "array(x) * 2"],
]


@pytest.mark.parametrize("shape", ["2000", "1000, 2"])
def test_a_large_result_means_what_its_list_means(ovid, shape):
    ovid.write(
        "model.py",
        f"""
        import numpy
        def f(packed):
            x = numpy.asfortranarray((numpy.arange(2000) * 37 % 101).reshape({shape}))
            return x if packed else x.tolist()
        """,
    )
    each = ", ".join(LIKE_LISTS).replace("'", '"')
    spec = f"input packed = True\nlet x = out\nlet seen = to_json([{each}])"
    spec += relation("packed' = False", "expect seen' == seen and out' == out and out' >~ out")
    assert ovid.one(NUMPY + spec, groups=1)["verdict"] == "pass"


def test_a_large_result_is_shown_by_its_shape(ovid):
    ovid.write("model.py", "import numpy\ndef f(x): return numpy.full((30, 50), x, 'float32')")
    spec = NUMPY + "input x = 1" + relation("x' = 2", "expect out' == out")
    assert "array 30x50 of float32" in ovid("run", ovid.write("spec.mr", spec)).stdout


def test_means_are_taken_element_by_element(ovid):
    ovid.write("model.py", "def f(x, seed): return [x + seed % 3, seed % 5 - x]")
    spec = NUMPY.replace("}", "stochastic = True\n}") + "input x = 0"
    spec += relation("x' = 9", "expect mean: array(out') > array(out)")
    assert ovid.one(spec, groups=1)["verdict"] == "fail"


def test_a_worker_gets_nested_lists(ovid):
    spec = 'subject { worker = ["sed", "-u", "s/inputs/out/; s/, .seed.*/}/"] }\n'
    spec += GRID + "\ninput x = a" + relation("expect str(out.x) == str(a)")
    assert ovid.one(spec, groups=3)["verdict"] == "pass"


@pytest.mark.parametrize(
    ("c_type", "dtype"),
    [
        ("unsigned char", "uint8"),
        ("char", "uint8"),
        ("int", "int32"),
        ("float", "float32"),
        ("long double", "float64"),
    ],
)
def test_a_c_pointer_takes_an_array_and_gives_one_back(ovid, c_type, dtype):
    prototype = f"void twice({c_type} *x, int n)"
    ovid.write("twice.c", prototype + " { while (n--) x[n] *= 2; }")
    spec = f'subject {{\nfunction = "{prototype}"\nsource = "twice.c"\n}}\n{GRID}\n'
    spec += "input x = noise(a, 1)\nlet n = prod(x.shape)"
    spec += relation(f'expect out.x == 2 * x and out.x.dtype == "{dtype}"')
    assert ovid.one(spec, groups=20)["verdict"] == "pass"


ECHO = 'subject { function = "int abs(int x)"\nlibrary = "libc.so.6" }\n'


def test_a_dot_sets_only_a_field_that_exists(ovid):
    spec = ECHO + 'input cfg = {"d": {"beta": 1}}\nlet x = len(cfg.d)'
    misspelt = ovid.one(spec + relation("cfg'.d.betta = 2", "expect out' >= out"), status=2)
    assert misspelt["counterexample"]["hint"] == 'did you mean `beta`? To add a key, set ["betta"]'
    added = relation('cfg\'.d["betta"] = 2', "cfg'.d.beta = 3", "expect out' == 2")
    assert ovid.one(spec + added, groups=1)["verdict"] == "pass"


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (
            '{"waits": [5.7] * 900, "cars": 3}',
            r'{"waits": \[(5.7, )+... [57., ]+\] \(900 items\), "cars": 3}',
        ),
        ("{k: k for k in range(900)}", r"{0: 0, (\d+: \d+, )+...} \(900 fields\)"),
        ("[[1 / 3] * 900]", r"\[\[(0.3{16}, )+... (0.3{16}, )*0.3{16}\] \(900 items\)\]"),
    ],
)
def test_a_long_value_is_cut_between_its_parts(ovid, value, shown):
    spec = ECHO + f"input r = {value}\nlet x = len(r)" + relation("expect out < 0")
    assert re.search(f"r = {shown}\n", ovid("run", ovid.write("spec.mr", spec)).stdout)
