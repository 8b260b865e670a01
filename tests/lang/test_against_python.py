"""Random expressions must mean what they mean in Python, but for the differences in the manual.

$OVID_EXPRESSION_SEEDS widens the search."""

import ast
import builtins
import math
import os
import random
import re
import statistics
import warnings

import pytest

SEEDS = range(int(os.environ.get("OVID_EXPRESSION_SEEDS", 3)))
EXPRESSIONS, REFUSALS = 3000, 50

INTS = [2**63 - 1, 2**63, 2**64 - 1, -(2**63), 1 - 2**63, 2**53 + 1, 2**32, -(2**31), 10**18, 255]
FLOATS = "0.0 0.5 1.5 2.5 0.1 2.675 1e16 1e-5 1e22 5e-324 1.7976931348623157e308 inf nan 1_0.25 .5"
FLOATS += " 9007199254740992.0 9223372036854775808.0 18446744073709551616.0 123456.789 1. 1e-7 25.0"
PIECES = [*"aab, 01-.Zé中😀ßİΣ'_", *r"\n \t \r \\ \" \x00 \x1c \u2028 \u00a0 \101 ² ab".split()]
NUMERALS = [
    "12",
    " -7 ",
    "+0",
    "1_000",
    "1__0",
    "0x1f",
    "1e3",
    "-.5",
    "inf",
    "-NaN",
    "1.",
    "",
    "007",
]

# <i> int, <n> small int, <f> float, <x> either, <b> bool, <s> text, <L> list of ints, <F> of
# floats, <S> of text, <d> dict, <a> anything, <#> a numeral, <:> a format, <%> a conversion.
RULES = {
    "i": """<i> + <i> ; <i> - <i> ; <i> * <i> ; <i> // <i> ; <i> % <i> ; <i> ** <n> ; -<i> ; ~<i>
        +<b> ; <i> << <n> ; <i> >> <n> ; <i> & <i> ; <i> | <i> ; <i> ^ <i> ; <b> + <b> ; abs(<i>)
        len(<s>) ; len(<L>) ; len(<d>) ; int(<x>) ; int(<#>) ; int(<#>, 16) ; int(<#>, 0)
        round(<x>)
        round(<i>, <n>) ; floor(<x>) ; ceil(<x>) ; trunc(<x>) ; sum(<L>) ; sum(<L>, <i>) ; min(<L>)
        max(<i>, <i>, <i>) ; max(<L>, key=abs) ; min(<L>, default=<i>) ; <L>[<n>] ; <d>[<s>]
        <d>.get(<s>, <i>) ; ord(<s>) ; <s>.count(<s>) ; <s>.find(<s>) ; <s>.find(<s>, <n>, <n>)
        <s>.rfind(<s>) ; <s>.index(<s>) ; <s>.count(<s>, <n>) ; <L>.count(<x>) ; <L>.index(<i>)
        gcd(<i>, <i>) ; lcm(<i>, <i>) ; isqrt(<i>) ; comb(<n> * 9, <n>) ; perm(<n>, <n>) ; prod(<L>)
        factorial(<n> * 4) ; pow(<i>, <n>, <i>) ; <i> if <a> else <i> ; <i> and <i> ; <i> or <i>
        (lambda p, q: p - q)(<i>, <i>) ; (lambda p: lambda q: p * q)(<n>)(<i>) ; <n> - <n> * <n>
        sum(v * w for v, w in zip(<L>, <L>)) ; <n> | <n> ^ <n> & <n> << 1 + 1 ; -<n> ** 2""",
    "f": """<x> + <f> ; <f> - <x> ; <f> * <x> ; <x> / <x> ; <i> / <i> ; <f> // <x> ; <x> % <f>
        <f> ** <n> ; <x> ** <f> ; -<f> ; abs(<f>) ; float(<i>) ; float(<#>) ; float(str(<f>))
        round(<f>, <n>) ; sum(<F>) ; fsum(<F>) ; max(<F>) ; min(<x>, <x>) ; sqrt(<x>) ; sin(<x>)
        cos(<x>) ; tan(<x>) ; exp(<x>) ; log(<x>) ; log(<x>, <x>) ; log2(<x>) ; log10(<x>)
        erf(<x>)
        log1p(<x>) ; expm1(<x>) ; atan2(<x>, <x>) ; tanh(<x>) ; asin(<x>) ; fmod(<x>, <x>)
        ulp(<x>)
        copysign(<x>, <x>) ; remainder(<x>, <x>) ; degrees(<x>) ; radians(<x>) ; ldexp(<x>, <n>)
        nextafter(<x>, <x>) ; fabs(<x>) ; pi * e ; tau ; 2 ** -<n> ** 2 ; median(<F>) ; <F>[<n>]""",
    "b": """<x> < <x> ; <x> <= <x> ; <x> == <x> ; <x> != <x> ; <x> > <x> >= <x> ; <n> < <n> == <n>
        <s> < <s> ; <L> <= <L> ; <S> > <S> ; <a> == <a> ; <a> != <a> ; <d> == <d> ; not <a>
        bool(<a>)
        <s> in <s> ; <x> in <L> ; <s> not in <d> ; <a> is None ; <a> is not None ; <b> & <b>
        any(<L>)
        <b> ^ <b> ; <b> and <b> or not <b> ; all(v > <n> for v in <L>) ; any(v == <s> for v in <S>)
        <s>.startswith(<s>) ; <s>.endswith(<s>, <n>) ; <s>.isdigit() ; <s>.isalpha() ; <s>.isspace()
        <s>.isalnum() ; isnan(<x>) ; isinf(<x>) ; isfinite(<x>) ; isclose(<x>, <x>, abs_tol=0.5)
        not <n> == <n> ; <i> == float(<i>) ; all(<S>)""",
    "s": """<s> + <s> ; <s> * <n> ; <n> * <s> ; <s>[<n>] ; <s>[<n>:<n>] ; <s>[::<n>] ; <s>[<i>:]
        <s>[<n>:<n>:<n>] ; str(<a>) ; repr(<a>) ; chr(<n> * 997) ; <s>.join(<S>) ; <s>.join(<s>)
        <s>.strip() ; <s>.strip(<s>) ; <s>.lstrip(<s>) ; <s>.rstrip() ; <s>.upper() ; <s>.lower()
        <s>.replace(<s>, <s>) ; <s>.replace(<s>, <s>, <n>) ; <s>.zfill(<n>) ; <s>.ljust(<n>)
        <s>.rjust(<n>, <s>) ; <s>.removeprefix(<s>) ; <s>.removesuffix(<s>) ; hex(<i>) ; bin(<i>)
        oct(<i>) ; max(<S>, key=len) ; min(<s>) ; format(<x>, "<:>") ; format(<f>, "<:>")
        format(<i>, "<:>") ; (lambda v: f"[{v:<:>}]")(<s>) ; (lambda v: f"{v:<:>}")(<a>)
        (lambda v: f"{{{v!r:>9}}} {v} {v = }")(<a>) ; (lambda v, w: f"{v:{w}.{w}f}")(<x>, <n>)
        "<%>" % <x> ; "<%>%%" % <s> ; r"\\d\\"" "b" ; <s> or <s>""",
    "L": """[<i>, <i>, <i>] ; [*<L>, <i>] ; <L> + <L> ; <L> * <n> ; <L>[<n>:<n>] ; <L>[<n>::<n>]
        <L>[:<i>:<i>] ; sorted(<L>) ; sorted(<L>, key=lambda v: v % 3, reverse=not <b>)
        reversed(<L>)
        range(<n>) ; range(<n>, <n>, <n>) ; [v + <i> for v in <L>]
        [v for v in <L> if v % 2 if <b>]
        [v * w for v in <L> for w in range(v % 3)] ; [k * v for k, v in enumerate(<L>, <n>)]
        <d>.values() ; map(abs, <L>) ; filter(lambda v: v > <n>, <L>) ; divmod(<i>, <i>)
        sum([<L>, <L>], []) ; [ord(c) for c in <s>] ; (<i>, <i>) ; list(<s>.encode())""",
    "F": """[<f>, <f>, <f>] ; [v / 3 for v in <L>] ; <F> + <F> ; modf(<x>) ; frexp(<x>)
        divmod(<f>, <x>)""",
    "S": """<s>.split() ; <s>.split(<s>) ; <s>.split(<s>, <n>) ; <s>.split(None, <n>) ; list(<s>)
        <s>.splitlines() ; <s>.splitlines(True) ; <s>.partition(<s>) ; sorted(<S>) ; sorted(<d>)
        <d>.keys() ; reversed(<s>) ; [str(v) for v in <F>] ; [<s>, <s>] ; map(str, <L>)""",
    "d": """{<s>: <i>, <s>: <i>} ; {**<d>, <s>: <i>} ; {k: len(k) for k in <S>} ; <d> | <d>
        dict(zip(<S>, <L>)) ; {k * 2: -v for k, v in <d>.items()} ; dict(<d>)""",
    "a": """<i> ; <f> ; <b> ; <s> ; <L> ; <F> ; <S> ; <d> ; None ; [<a>, <a>] ; {<x>: <a>, <x>: <a>}
        zip(<L>, <s>) ; enumerate(<S>) ; <d>.items() ; <d>.get(<s>) ; <a> or <a> ; <a> and <a>
        zip(*[<L>, <S>]) ; [[p, q] for p, (q, _) in [(<a>, (<a>, 0))]] ; sorted([<L>, <L>, <L>])""",
}
RULES = {kind: [rule.strip() for rule in re.split(r" ; |\n", text)] for kind, text in RULES.items()}
# Inputs keep an expression from being folded into a constant.
INPUTS = {"i": "7", "f": "-0.75", "s": '"añb"', "L": "[3, -1, 3]", "d": '{"a": 1, "b": 2}'}
PRELUDE = "".join(f"input in_{kind} = {value}\n" for kind, value in INPUTS.items())


def leaf(rng, kind):
    def pick(*options):
        return rng.choice(options)

    def several(kind):
        return [leaf(rng, kind) for _ in range(rng.randrange(5))]

    if kind in INPUTS and rng.random() < 0.1:
        return f"in_{kind}"
    if kind == "n":
        return str(rng.randint(-4, 7))
    if kind == "i":
        return str(pick(rng.randint(-9, 9), rng.randint(-999, 999), rng.randint(0, 3), pick(*INTS)))
    if kind == "f":
        drawn = repr(rng.random() * 10.0 ** rng.randint(-12, 20))
        return pick("", "", "-") + pick(drawn, pick(*FLOATS.split()), str(rng.randrange(99) / 8))
    if kind == "s":
        return '"' + "".join(rng.choices(PIECES, k=pick(0, 1, 1, 1, 2, 3, 6, 20))) + '"'
    if kind == "#":
        return f'"{pick(*NUMERALS)}"'
    if kind == ":":
        parts = [("<", "*^", "é>", "0=", "="), "+- ", "#", "0", ("1", "9", "14"), ",_"]
        flags = "".join(pick(*part) for part in parts if rng.random() < 0.25)
        return flags + pick("", "", ".0", ".2", ".17") + pick("", "", *"ddffeEgG%xXbosnc")
    if kind == "%":
        return "%" + pick("", "", *"-+ #0") + pick("", "7") + pick("", ".3") + pick(*"dfegsrxo")
    if kind == "d":
        return "{" + ", ".join(f"{key}: {leaf(rng, 'i')}" for key in several("s")) + "}"
    if kind in "LFS":
        return "[" + ", ".join(several({"L": "i", "F": "f", "S": "s"}[kind])) + "]"
    return pick("True", "False") if kind == "b" else pick("None", leaf(rng, pick(*"ifsLd")))


def grow(rng, kind, depth):
    if kind not in "#:%" and rng.random() < 0.03:
        kind = rng.choice("nfbsLSda")
    if kind == "x":
        kind = rng.choice("iff")
    if kind in "#:%":
        return leaf(rng, kind)
    if kind == "n" or depth == 0:
        return f"({leaf(rng, kind)})"
    rule = rng.choice(RULES[kind])
    return "(" + re.sub(r"<(\S)>", lambda m: grow(rng, m[1], rng.randrange(depth)), rule) + ")"


class Unspecified(Exception):
    """The manual lets Ovid differ here, and other tests say how."""


def checked(value):
    """What the value is in Ovid."""
    if isinstance(value, complex):
        raise Unspecified
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        raise ArithmeticError("overflow")
    if isinstance(value, (list, dict, str, bytes)) or not hasattr(value, "__iter__"):
        return value
    return [checked(item) for item in value]


def operate(operation, left, right):
    sequences = [side for side in (left, right) if isinstance(side, (str, list))]
    numbers = [abs(side) for side in (left, right) if isinstance(side, int)]
    if operation == "Mult" and sequences and max(numbers, default=0) > 10**4:
        raise Unspecified
    if operation in ("Pow", "LShift") and len(numbers) == 2 and numbers[1] > 10**4:
        raise Unspecified
    if operation == "Mod" and isinstance(left, str) and isinstance(right, (list, dict)):
        raise Unspecified
    tree = ast.BinOp(ast.Constant(0), getattr(ast, operation)(), ast.Constant(0))
    try:
        return eval(
            ast.unparse(tree).replace("0", "a", 1).replace("0", "b"), {"a": left, "b": right}
        )
    except (ZeroDivisionError, OverflowError):
        if len(numbers) < 2 or operation == "Pow":
            raise Unspecified from None
        raise


def floating(function):
    def call(*args, **options):
        try:
            result = function(*args, **options)
        except (ValueError, OverflowError, ZeroDivisionError):
            raise Unspecified from None
        if isinstance(result, int) and not -(2**63) <= result < 2**64:
            raise Unspecified
        return result

    return call


def without_nan(function):
    def call(items, **options):
        if "nan" in repr(items):
            raise Unspecified
        return function(items, **options)

    return call


def plain_sum(items, start=0):
    """Python adds floats with compensation from 3.12 on."""
    if isinstance(start, str):
        raise Unspecified
    for item in items:
        start = start + item
    return start


WHOLE = {"gcd", "lcm", "isqrt", "comb", "perm", "factorial", "prod"}
NAMES = {
    **{n: floating(v) if callable(v) and n not in WHOLE else v for n, v in vars(math).items()},
    **{f"in_{kind}": ast.literal_eval(value) for kind, value in INPUTS.items()},
    "__builtins__": builtins,
    "pow": pow,
    "sum": plain_sum,
    "divmod": lambda a, b: [operate("FloorDiv", +a, +b), operate("Mod", a, b)],
    "sorted": without_nan(sorted),
    "median": without_nan(statistics.median),
    "checked": checked,
    "operate": operate,
}


class Checking(ast.NodeTransformer):
    def visit(self, node):
        node = self.generic_visit(node)
        if isinstance(node, ast.BinOp):
            arguments = [ast.Constant(type(node.op).__name__), node.left, node.right]
            node = ast.Call(ast.Name("operate", ast.Load()), arguments, [])
        wrapped = isinstance(node, (ast.Call, ast.UnaryOp, ast.Tuple))
        if wrapped and not isinstance(getattr(node, "ctx", None), ast.Store):
            return ast.Call(ast.Name("checked", ast.Load()), [node], [])
        return node


def in_python(expression):
    """The value's repr, or None if it is an error."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = Checking().visit(ast.parse(expression, mode="eval"))
        code = compile(ast.fix_missing_locations(tree), "expression", "eval")
    try:
        return repr(eval(code, dict(NAMES)))
    except (TypeError, ValueError, LookupError, ArithmeticError, AttributeError) as error:
        # A list is also a tuple, and an index may be any int.
        if re.search(
            "unhashable|a tuple of|index-sized|to convert to C|should not exc", str(error)
        ):
            raise Unspecified from None
        return None


def cases(seed):
    rng = random.Random(seed)
    for _ in range(EXPRESSIONS):
        expression = grow(rng, rng.choice("iiffbbsssLLFSda"), rng.randint(1, 3))
        try:
            yield expression, in_python(expression)
        except Unspecified:
            continue


def in_ovid(lang, expressions):
    """Each value's repr, or its error. Halves a batch that has an error in it."""
    batch = "[" + ",\n".join(f"repr({expression})" for expression in expressions) + "]"
    try:
        return lang.value(batch, PRELUDE)
    except AssertionError as error:
        if len(expressions) == 1:
            return [str(error)[:200]]
    half = len(expressions) // 2
    return in_ovid(lang, expressions[:half]) + in_ovid(lang, expressions[half:])


@pytest.mark.parametrize("seed", SEEDS)
def test_values_are_pythons(lang, seed):
    valid = [case for case in cases(seed) if case[1] is not None]
    assert len(valid) > EXPRESSIONS * 0.6
    found = in_ovid(lang, [expression for expression, _ in valid])
    wrong = [f"{e}\n   is {got}, not {want}" for (e, want), got in zip(valid, found) if got != want]
    assert not wrong, "\n".join(sorted(wrong, key=len)[:8])


@pytest.mark.parametrize("seed", SEEDS)
def test_what_python_refuses_is_an_error_with_a_place(lang, seed):
    invalid = [expression for expression, value in cases(seed) if value is None][:REFUSALS]
    assert len(invalid) == REFUSALS
    wrong = []
    for expression in invalid:
        done = lang.sample(f"{PRELUDE}input x = {expression}", 1)
        if "spec.mr:6:" not in done.stderr and '"groups": []' not in done.stdout:
            wrong.append(f"{expression}\n   gave {done.stdout[-200:]}")
    assert not wrong, "\n".join(sorted(wrong, key=len)[:8])
