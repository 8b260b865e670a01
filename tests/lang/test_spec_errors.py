"""A mistake is refused before any run, with its place, its line and a mend."""

import pytest

HEAD = """subject { command = ["touch", "ran", str([speed, xs])] }
input speed = floats(0, 1)
input xs = lists(integers(0, 9), 1, 3)
input unused = 1
let double = 2 * speed
let scale(v, k) = v * k
"""

# The statements, with ‸ where the error is; then what it must say.
IN_A_RELATION = [
    ("expect ‸sped > 0", "unknown name `sped`", "did you mean `speed`?"),
    ("expect ‸sortd(out)", "did you mean `sorted`?"),
    ("expect ‸true", "did you mean `True`?"),
    ("expect ‸math.sin(out) > 0", "without a prefix"),
    ("expect ‸stdout == 1", "`out` is what `output` gives"),
    ("expect out.‸splt()", "did you mean `.split`?"),
    ("expect xs.‸append(1)", "values never change"),
    ("‸expct out > 0", "did you mean `expect`?"),
    ("expect out == ‸'a'", "double quotes"),
    ("expect out == ‸f'{speed}'", "double quotes"),
    ("expect out ‸= 1", "write `==`"),
    ("expect out > 0 ‸&& speed > 0", "write `and`"),
    ("out ‸== 1", "start the line with `expect`"),
    ("speed' ‸+= 1", "values never change in place"),
    ("expect len(xs)‸' == 1", "put it on the name"),
    ("‸speed'' = 1", "only one primed follow-up"),
    ("expect ‸(out > 0", "this `(` is not closed"),
    ('expect out == ‸"a', "this text is not closed"),
    ("expect ‸len() > 0", "needs the argument", "len(x)"),
    ("expect len(xs, ‸1) > 0", "too many arguments for `len`"),
    ("expect ‸scale(1) > 0", "needs the argument `k`", "scale(v, k)"),
    ("expect sorted(xs, keys=‸abs)", "did you mean `key`?"),
    ("expect sorted(xs, key=‸scale)", "takes 2 arguments, not 1"),
    ("let f(a) = a\nexpect ‸f(out, 1)", "takes 1 argument, not 2"),
    ("expect ‸speed(2) > 0", "to multiply, write `*`"),
    ('expect sqrt(‸"4") > 0', "takes a number"),
    ("‸sped' = 1", "`sped` is not an input", "did you mean `speed`?"),
    ("‸double' = 1", "computed from the inputs"),
    ("‸seed' = 1", "share their seed"),
    ("‸unused' = 2\nexpect out' == out", "the subject never sees it"),
    ("expect run(unused = ‸2).out == out", "the subject never sees it"),
    ("expect run(‸1).out", "by name"),
    ("expect run(speed = 1).‸otu", "did you mean `out`?"),
    ("let y = out\n‸speed = 1", "the run starts on line 8"),
    ("speed' = 1\nexpect out' == out\n‸xs' = []", "the run starts on line 9"),
    ("‸expect out' == out", "sets no input of it"),
    ("let k = 1\nspeed' = 2\nexpect ‸k' == 1", "is a local"),
    ("let ‸speed = 1", "drop the `let`"),
    ("let ‸out = 1", "reserved"),
    ("expect out == 1 ‸within 1e-6", "no tolerant comparison"),
    ("let ok = out ~= 1\nexpect ok ‸within 1", "no tolerant comparison"),
    ("expect out ~= 1 within 1e-9 ‸* speed", "in parentheses"),
    ("expect ‸[v > 0 for v in xs]", "all(...)"),
    ("expect mean: ‸out", "takes comparisons"),
    ("expect mean: out > 0 and ‸out in xs", "takes comparisons"),
    ("expect sometimes mean: ‸out > 0 or out < 0", "join several with `and`"),
    ("expect distribution: ‸out < 0", "`~=` only"),
    ("expect mean: out ~= 0 within 1%, ‸4 ulp", "no tolerance in ulp"),
    ("expect ‸maen: out > 0", "did you mean `mean`?"),
    ("expect ‸somtimes: out > 0", "did you mean `sometimes`?"),
    ("expect rate ‸0.95: out > 0", "95%"),
    ("expect rate ‸100%: out > 0", "plain `expect"),
    ('expect out == ‸secret("HOME")', "only the subject's keys"),
    ("xs' = ‸permute(xs)", 'include "std/lists"'),
]
AT_THE_TOP = [
    ("‸effect e { }", "`effect` blocks are not supported"),
    ("‸relaton r { }", "did you mean `relation`?"),
    ("‸expect out > 0", "belongs in a relation"),
    ("relation r ‸{\nexpect out\nrelation s { }", "add `}` before line 9"),
    ("relation r { }\nrelation ‸r { }", "already a relation"),
    ("‸subject { }", "already a subject, at spec.mr:1"),
    ("input ‸speed = 1", "also declared at spec.mr:2"),
    ("input ‸cpu_time = 1", "reserved"),
    ("input ‸a = b\ninput b = 1", "not drawn yet"),
    ("input ‸a = out", "cannot use the run's output"),
    ("let ‸a = floats(0, 1)", "cannot draw", "make it an `input`"),
    ("let ‸a = b\nlet b = a", "depends on itself"),
    ("let ‸a = out'", "cannot use a primed name"),
    ("let near = out ~= 1\nrelation r { expect near ‸within 1 }", "no tolerant comparison"),
    ("assume ‸out > 0", "move it into a relation"),
    ("input a = ‸integers(9)", "both bounds or none"),
    ("input a = ‸integers(9, 1)", "nothing to draw from 9 to 1"),
    ("input a = ‸one_of([1, 2])", "use `choice`"),
    ("input a = ‸18446744073709551616", "does not fit in 64 bits"),
    ("input a = ‸2**64 - 1", "0xFFFFFFFFFFFFFFFF"),
    ('input a = ‸from_regex("(")', "missing closing parenthesis"),
    ('let a = ‸glob("*.none")', "no file matches"),
    ('let é = "中" + ‸ê', "unknown name `ê`"),
    ('include ‸"gone.mr"', "cannot read gone.mr"),
    ('include ‸"spec.mr"', "includes itself"),
    ('include ‸"std/list"', "did you mean `std/lists`?"),
    ('include ‸"std/tables.mr"', "did you mean `std/tables`?"),
    ('include ‸"std/everything"', "it has std/lists"),
    ('include "std/lists"\ninput a = ‸add(xs, "1")', "in `add`: `+` does not work"),
]
CASES = [(f"relation r {{\n{text}\n}}", *said) for text, *said in IN_A_RELATION] + AT_THE_TOP


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[1][:30])
def test_mistakes(ovid, case):
    spec, *phrases = case
    before = (HEAD + spec).split("‸")[0].split("\n")
    spec = (HEAD + spec).replace("‸", "")
    first, line, mark, *_ = said = ovid.error(spec).splitlines()
    assert f"spec.mr:{len(before)}:{len(before[-1]) + 1}: " in first
    assert line.strip() == spec.split("\n")[len(before) - 1]
    assert mark.index("^") == line.index(line.strip()) + len(before[-1])
    for phrase in phrases:
        assert phrase in "\n".join(said)


def test_a_late_mistake_keeps_the_earlier_relations_from_running(ovid):
    ovid.error(HEAD + 'relation a { expect out == "" }\nrelation b { expect len() }', "run")
    assert not (ovid.folder / "ran").exists()


@pytest.mark.parametrize(
    "draw", ["floats(0.9, 0)", "lists(speed, 3, 1)", "choice([])", "normal(0, -1)"]
)
def test_a_draw_that_cannot_succeed_is_refused_before_any_run(ovid, draw):
    assert "spec.mr:7:11: " in ovid.error(
        f"{HEAD}input v = {draw}\nrelation r {{ expect out }}", "run"
    )


def test_an_error_in_an_included_file_names_that_file(ovid):
    ovid.write("parts/more.mr", "let a = 1\nlet b = nothing\n")
    assert "parts/more.mr:2:9: " in ovid.error(HEAD + 'include "parts/more.mr"')
