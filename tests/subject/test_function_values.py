"""Values on their way into and out of a C function."""

import subprocess

import pytest

INTEGERS = {
    "signed char": (-(2**7), 2**7 - 1),
    "unsigned char": (0, 2**8 - 1),
    "short int": (-(2**15), 2**15 - 1),
    "unsigned short": (0, 2**16 - 1),
    "int": (-(2**31), 2**31 - 1),
    "unsigned": (0, 2**32 - 1),
    "long long": (-(2**63), 2**63 - 1),
    "long unsigned int": (0, 2**64 - 1),
    "int8_t": (-(2**7), 2**7 - 1),
    "uint16_t": (0, 2**16 - 1),
    "uint32_t": (0, 2**32 - 1),
    "int64_t": (-(2**63), 2**63 - 1),
    "size_t": (0, 2**64 - 1),
    "bool": (0, 1),
}
REALS = ["float", "double", "long double"]
MANY = ", ".join(f"{'double' if i % 2 else 'short'} a{i}" for i in range(20))
WEIGHED = " + ".join(f"{i + 1} * a{i}" for i in range(20))
FUNCTIONS = {
    f"double many({MANY})": f"return {WEIGHED};",
    "double mixed(float f, char c, double d, unsigned u, float g)": "return f + c * d + u * g;",
    "char *upper(char *s)": "for (char *c = s; *c; c++) *c = toupper(*c); return s;",
    "size_t length(const char *s)": "return s ? strlen(s) : 99;",
    "const char *nothing(int x)": "return NULL;",
    "const char *garbage(int x)": r'return "\xff\xfe";',
    "const char *wild(int x)": "return (char *)8;",
    "int divide(int a, int b, int *rest)": "*rest += a % b; return a / b;",
    "void bump(long *x)": "if (x) ++*x;",
    "void fill(int *xs, int n)": "for (int i = 0; i < n; i++) xs[i] = i;",
    "void poke(int *xs, int i)": "xs[i] = 7;",
    "void copy(char *to, const char *s)": "strcpy(to, s);",
    "void corners(double out[4], double x)": "for (int i = 0; i < 4; i++) out[i] = i * x;",
    "void invert(unsigned char *data, size_t n)": "while (n--) data[n] ^= 255;",
    "size_t total(const char **words)": "return *words ? strlen(*words) + total(words + 1) : 0;",
}


def name_of(c_type):
    return c_type.replace(" ", "_")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("library") / "libvalues.so"
    source = [f"#include <{name}.h>" for name in ("ctype", "stdbool", "stdint", "string")]
    source += [f"{head} {{ {body} }}" for head, body in FUNCTIONS.items()]
    for t in [*INTEGERS, *REALS]:
        source.append(
            f"{t} swap_{name_of(t)}({t} x, {t} *ys) {{ {t} y = *ys; *ys = x; return y; }}"
        )
    command = ["cc", "-shared", "-fPIC", "-O1", "-xc", "-", "-o", path]
    subprocess.run(command, input="\n".join(source), text=True, check=True)
    return path


@pytest.fixture
def check(ovid, library):
    def run(function, definitions, expectation, **options):
        head = next((head for head in FUNCTIONS if f"{function}(" in head), function)
        spec = f'subject {{\nfunction = "{head}"\nlibrary = "{library}"\n}}\n'
        spec += "\n".join(definitions) + f"\nrelation r {{\nexpect {expectation}\n}}\n"
        return ovid.one(spec, **options)

    return run


def swap(c_type):
    return f"{c_type} swap_{name_of(c_type)}({c_type} x, {c_type} *ys)"


SWAPPED = "out.result == ys[0] and out.ys == [x] + ys[1:]"


@pytest.mark.parametrize("c_type", INTEGERS)
def test_an_integer_keeps_its_whole_range(check, c_type):
    draw = "integers({}, {})".format(*INTEGERS[c_type])
    found = check(swap(c_type), [f"input x = {draw}", f"input ys = lists({draw}, 1, 5)"], SWAPPED)
    assert (found["verdict"], found["discarded"]) == ("pass", 0)


@pytest.mark.parametrize("c_type", ["int8_t", "unsigned short", "int", "int64_t", "size_t", "bool"])
def test_an_integer_that_does_not_fit_is_discarded_and_never_wrapped(check, c_type):
    low, high = INTEGERS[c_type]
    draw = f"choice({[n for n in (low - 1, low, high, high + 1) if -(2**63) <= n < 2**64]})"
    found = check(swap(c_type), [f"input x = {draw}", f"input ys = lists({draw}, 1, 2)"], SWAPPED)
    assert found["verdict"] == "pass"
    assert found["discarded"] > 100


@pytest.mark.parametrize("c_type", ["double", "long double"])
def test_a_double_keeps_every_bit(check, c_type):
    inputs = ["input x = floats()", "input ys = lists(floats(), 1, 5)"]
    assert check(swap(c_type), inputs, SWAPPED)["verdict"] == "pass"


def test_a_float_is_rounded_but_never_to_infinity(check):
    inputs = ["input x = choice([0.1, 1e39])", "input ys = [inf]"]
    found = check(swap("float"), inputs, "out.result == inf and out.ys == [0.10000000149011612]")
    assert found["verdict"] == "pass"
    assert found["discarded"] > 0


def test_ulps_of_a_float_function_are_a_floats(ovid):
    found = ovid.run("""
        subject {
            function = "float sqrtf(float x)"
            library = "libm.so.6"
        }
        input x = integers(1, 1000)
        relation near { expect out ~= sqrt(x) within 1 ulp }
        relation wrong { expect out ~= sqrt(x) * 1.000001 within 1 ulp }
    """)
    assert (found["near"]["verdict"], found["wrong"]["verdict"]) == ("pass", "fail")


X = "input x = integers(0, 9)"
WORD = 'input s = text("abé", 0, 9)'
HOLDING = {
    "arguments beyond the registers": (
        "many",
        [f"input a{i} = integers(-99, 99)" for i in range(20)],
        f"out == {WEIGHED}",
    ),
    "floats among integers": (
        "mixed",
        [f"input {name} = integers(0, 99)" for name in "fdug"] + ["input c = integers(-99, 99)"],
        "out == f + c * d + u * g",
    ),
    "writable text": (
        "upper",
        [WORD],
        'out.s == out.result == s.replace("a", "A").replace("b", "B")',
    ),
    "text as UTF-8": ("length", [WORD], 'out == len(s) + s.count("é")'),
    "None as NULL": ("length", ["input s = None"], "out == 99"),
    "NULL as None": ("nothing", [X], "out == None"),
    "a writable NULL": ("bump", ["input x = None"], "out.x == None"),
    "one number by pointer": ("bump", [X], 'out == {"result": None, "x": x + 1}'),
    "an unbound pointer, zeroed each time": (
        "divide",
        ["input a = integers(0, 99)", "input b = integers(1, 9)"],
        'out == {"result": a // b, "rest": a % b}',
    ),
    "an unbound array": ("corners", [X], "out.out == [0, x, 2 * x, 3 * x]"),
    "a let for a buffer": (
        "fill",
        ["input n = integers(0, 40000)", "let xs = [0] * n"],
        "out.xs == range(n)",
    ),
    "a text buffer": ("copy", [WORD, 'let to = " " * 18'], "out.to == s"),
    "bytes": (
        "invert",
        ["input data = lists(integers(0, 255), 0, 9)", "let n = len(data)"],
        "out.data == [255 - b for b in data]",
    ),
    "a list of text": (
        "size_t total(const char *const *words)",
        ['input words = lists(text("ab", 0, 4), 0, 5)'],
        'out == len("".join(words))',
    ),
    "the seed": ("size_t swap_size_t(size_t seed, size_t *ys)", [X], "out.ys == seed"),
}


@pytest.mark.parametrize("case", HOLDING)
def test_passes(check, case):
    assert check(*HOLDING[case], groups=40)["verdict"] == "pass"


@pytest.mark.parametrize(
    ("function", "definitions", "smallest", "words"),
    [
        ("fill", ["input n = integers(0, 9)", "let xs = [0] * 3"], {"n": 4}, "end of `xs`"),
        ("fill", ["input n = integers(0, 9)", "let xs = []"], {"n": 1}, "end of `xs`"),
        ("fill", ["input n = integers(0, 9)"], {"n": 2}, "end of `xs`"),
        ("poke", ["input i = integers(-1, 2)", "let xs = [0] * 3"], {"i": -1}, "start of `xs`"),
        ("copy", ['input s = text("a", 0, 9)', 'let to = "..."'], {"s": "aaaa"}, "end of `to`"),
        ("wild", [X], {"x": 0}, "SIGSEGV"),
    ],
)
def test_touching_memory_out_of_bounds_fails(check, function, definitions, smallest, words):
    example = check(function, definitions, "out == out", status=1)["counterexample"]
    assert example["reason"] == "crash"
    assert example["runs"][0]["inputs"] == smallest
    assert words in example["message"]


def test_text_that_is_not_utf8_leaves_the_json_whole(check):
    example = check("garbage", [X], 'out == ""', status=1)["counterexample"]
    assert example["reason"] == "violation"


@pytest.mark.parametrize(
    ("definitions", "words"),
    [
        (["input n = 0.5", "input xs = [0]"], "`n` takes whole numbers, not 0.5"),
        (["input n = 0", 'input xs = "text"'], "`xs` takes a list or a number"),
        (["input n = 0", "input xs = [[1]]"], "`xs` takes whole numbers, not [1]"),
    ],
)
def test_a_value_of_the_wrong_type_is_an_error_that_names_the_parameter(
    ovid, library, definitions, words
):
    subject = f'subject {{\nfunction = "void fill(int *xs, int n)"\nlibrary = "{library}"\n}}'
    ovid.write("spec.mr", "\n".join([subject, *definitions, "relation r { expect out == out }"]))
    done = ovid("run", "spec.mr")
    assert done.returncode == 2
    assert words in done.stdout + done.stderr
