"""From a subject's keys to a function that can be called."""

import os
import random
import subprocess

import pytest


def spec(function, *keys, expect="out == 2 * x"):
    lines = ["subject {", f'function = "{function}"', *keys, "}", "input x = integers(0, 99)"]
    return "\n".join([*lines, f"relation r {{ expect {expect} }}\n"])


SOURCE = 'source = "f.c"'
DOUBLES = "int f(int x) { return 2 * x; }\n"


def compile_library(ovid, name, text):
    ovid.write(name, "")
    command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", ovid.folder / name]
    subprocess.run(command, input=text, text=True, check=True)


@pytest.mark.parametrize(
    ("function", "source"),
    [
        ("int f(int x)", "static " + DOUBLES + "int main(void) { return f(1); }"),
        ("int f(int x)", "inline " + DOUBLES),
        ("int f(int x)", "#define MAKE(n) int n(int y) { return 2 * y; }\nMAKE(f)"),
        ("int f(int x)", "int f(x) int x; { return 2 * x; }"),
        ("int f(int x)", "\ufeff/* int f(void) { */\r\n" + DOUBLES),
        ("int abs(int x)", "int abs(int x) { return 2 * x; }"),
        (
            "int f(int x)",
            "int random(void) { return 2; }\nint f(int x) { return random() * x; }",
        ),
        (
            "void f(int x, float *result)",
            "#include <stdlib.h>\n#include <math.h>\nvoid f(int x, float *y) { *y = 2 * x; }",
        ),
        (
            "API real f(count x)",
            """
            #define API __attribute__((noinline))
            typedef unsigned char byte, *bytes;
            typedef byte count;
            typedef float real;
            API real f(count x) { return 2 * x; }
            """,
        ),
        (
            "wide f(enum size x)",
            "enum size { A }; typedef enum { B = -1 } wide;\n"
            "wide f(enum size x) { return 2 * x; }",
        ),
        (
            "long f(int seed, int x)",
            "#include <stdarg.h>\n"
            "long f(int n, ...) { va_list v; va_start(v, n); return 2 * va_arg(v, int); }",
        ),
    ],
)
def test_finds_the_function_in_a_source(ovid, function, source):
    ovid.write("f.c", source)
    out = "out.result" if "result" in function else "out"
    assert ovid.one(spec(function, SOURCE, expect=f"{out} == 2 * x"))["verdict"] == "pass"


def test_sources_flags_headers_and_setup_work_together(ovid):
    ovid.write("inc/scale.h", "typedef short number;\nextern int scale;\nnumber f(number);\n")
    ovid.write("lib/scale.c", "int scale;\n")
    ovid.write("lib/f.c", '#include "scale.h"\nnumber f(number x) { return scale * x + MORE; }\n')
    keys = [
        'source = ["lib/scale.c", "lib/f.c"]',
        'cflags = ["-Iinc", "-DMORE=5", "-std=c89", "-Wall", "-Wextra", "-pedantic", "-Werror"]',
        'headers = ["scale.h"]',
        'setup = "scale += 3;"',
    ]
    found = ovid.one(spec("number f(number x)", *keys, expect="out == 3 * x + 5"))
    assert found["verdict"] == "pass"


def test_a_source_can_call_a_library(ovid):
    compile_library(ovid, "lib/libg.so", "int g(int x) { return x; }")
    ovid.write("f.c", "int g(int);\nint f(int x) { return 2 * g(x); }\n")
    for key in ('library = "lib/libg.so"', 'cflags = ["-Llib", "-lg"]'):
        ovid.write("deep/spec.mr", 'include "../whole.mr"')
        ovid.write("whole.mr", spec("int f(int x)", SOURCE, key))
        assert ovid.one(ovid.folder / "deep/spec.mr")["verdict"] == "pass"


def test_a_library_sees_the_environment(ovid):
    ovid.env["K"] = "2"
    text = """
        #include <string.h>
        extern char **environ;
        int f(int x) { char **e = environ; while (strcmp(*e, "K=2")) e++; return 2 * x; }
    """
    compile_library(ovid, "libf.so", text)
    assert ovid.one(spec("int f(int x)", 'library = "libf.so"'))["verdict"] == "pass"


def test_a_sanitizers_complaint_fails_the_run(ovid):
    del ovid.env["UBSAN_OPTIONS"]
    ovid.write("f.c", "int f(int x) { volatile int k = 100000000; return x * k / (k / 2); }\n")
    flags = 'cflags = ["-fsanitize=undefined", "-fno-sanitize-recover=all"]'
    example = ovid.one(spec("int f(int x)", SOURCE, flags))["counterexample"]
    assert "signed integer overflow" in example["message"]


def test_setup_can_call_a_library(ovid):
    compile_library(
        ovid, "libf.so", "int k; void init(void) { k += 2; } int f(int x) { return k * x; }"
    )
    ovid.write("f.h", "void init(void);\nint f(int);\n")
    keys = ['library = "libf.so"', 'headers = "f.h"', 'setup = "init()"']
    assert ovid.one(spec("int f(int x)", *keys))["verdict"] == "pass"


def test_a_header_may_hide_the_function_behind_a_macro(ovid):
    keys = ['library = "libc.so.6"', 'headers = ["<ctype.h>"]']
    text = spec("int isdigit(int x)", *keys, expect="(out != 0) == (48 <= x <= 57)")
    assert ovid.one(text)["verdict"] == "pass"


def test_an_input_can_choose_the_implementation(ovid):
    ovid.write("a.c", DOUBLES)
    ovid.write("b.c", "int f(int x) { return x == 17 ? 0 : x + x; }\n")
    found = ovid.one(
        """
        subject {
            function = "int f(int x)"
            source = file
        }
        input file = "a.c"
        input x = integers(0, 20)
        relation agree {
            file' = "b.c"
            expect out' == out
        }
        """
    )
    assert found["counterexample"]["runs"][0]["inputs"]["x"] == 17


@pytest.mark.parametrize(
    ("function", "declared"),
    [
        ("int f(int x)", "double f(int x)"),
        ("int f(int x)", "int f(double x)"),
        ("int f(int x)", "int f(long x)"),
        ("int f(int x)", "int f(unsigned x)"),
        ("int f(int x)", "int f(int x, int y)"),
        ("int f(int x)", "int f()"),
        ("int f(int x)", "int f(int *x)"),
        ("int f(int *x)", "int f(float *x)"),
        ("int f(int x)", "int f(struct pair x)"),
        ("int f(int x)", "int f(long x, struct pair *p)"),
        ("int f(int x)", "int f(int x, int (*g)(int))"),
        ("int f(int x)", "int f(int x, callback g)"),
        ("int f(double x)", "int f(double _Complex x)"),
        ("int f(int seed, float x)", "int f(int n, ...)"),
        ("void f(int x)", "struct pair f(int x)"),
    ],
)
def test_a_prototype_that_disagrees_with_the_source_is_refused(ovid, function, declared):
    types = "struct pair { long a, b, c; };\ntypedef int (*callback)(int);\n"
    ovid.write("f.c", f"{types}{declared} {{ for (;;); }}\n")
    said = ovid.error(spec(function, SOURCE), "run")
    assert "spec.mr:2:12: this is not how the source declares `f`" in said


def test_a_prototype_that_disagrees_with_a_header_is_refused(ovid):
    said = ovid.error(spec("float sin(float x)", 'library = "libm.so.6"', 'headers = "math.h"'))
    assert "not how the headers declare `sin`" in said
    assert "double sin(double __x)" in said


@pytest.mark.parametrize(
    ("source", "keys", "words"),
    [
        ("int f(int x) {\n return x +; }", [SOURCE], ["spec.mr:3:", "not compile", "f.c:2:"]),
        ('#include "absent.h"', [SOURCE], ["absent.h"]),
        ("int g(int);\nint f(int x) { return g(x); }", [SOURCE], ["undefined symbol: g"]),
        ("int g(int x) { return x; }", [SOURCE], ["no function `f` in f.c"]),
        ("int f = 3;", [SOURCE], ["no function `f` in f.c"]),
        (DOUBLES, ['source = "absent.c"'], ["cannot read absent.c"]),
        (DOUBLES, [SOURCE, 'cflags = ["-labsent"]'], ["not link", "-labsent"]),
        (DOUBLES, [SOURCE, 'cflags = "-O2 -g"'], ["`cflags` takes a list"]),
        (DOUBLES, [SOURCE, 'setup = "1 +"'], ["spec.mr:4:", "setup:"]),
        (DOUBLES, [SOURCE, 'setup = "__builtin_trap()"'], ["`setup`", "killed by SIG"]),
        (DOUBLES, ['library = "libabsent.so"'], ["cannot load", "libabsent.so"]),
        (DOUBLES, ['library = "f.c"'], ["name this file in `source`"]),
        (DOUBLES, ['library = "libm.so.6"'], ["no function `f` in libm.so.6"]),
        (DOUBLES, [], ["needs a `library` or a `source`"]),
    ],
)
def test_what_cannot_be_built_is_an_error(ovid, source, keys, words):
    ovid.write("f.c", source)
    said = ovid.error(spec("int f(int x)", *keys), "run")
    assert [word for word in words if word not in said] == []


def test_the_c_librarys_function_never_stands_in_for_a_missing_one(ovid):
    text = '#include <stdlib.h>\nchar *g(void) { return getenv("A"); }\n'
    ovid.write("f.c", text)
    compile_library(ovid, "libg.so", text)
    for key in (SOURCE, 'library = "./libg.so"'):
        assert "no function `abs`" in ovid.error(spec("int abs(int x)", key))


@pytest.mark.parametrize(
    ("function", "words"),
    [
        ("int f(struct point x)", "a struct cannot be passed"),
        ("int f(int (*x)(int))", "a pointer to a function or to an array cannot"),
        ("int f(int **x)", "a pointer to pointers cannot"),
        ("int f(int x[2][2])", "an array of arrays cannot"),
        ("int f(int x, ...)", "a fixed number of parameters"),
        ("int f(real x)", "the type `real` is not known"),
        ("int f(int)", "a parameter has no name"),
        ("int f(int xx)", "no input or `let` gives the parameter `xx`"),
        ("int f(double pi)", "no input or `let` gives the parameter `pi`"),
        ("int f(int x, int *result)", "both the return value and the parameter"),
        ("int f(int x", "the prototype ends where"),
        ("f(int x)", "expected the result's type"),
    ],
)
def test_a_prototype_that_cannot_be_called_is_refused(ovid, function, words):
    assert words in ovid.error(spec(function, 'library = "libc.so.6"'))


def test_any_jumble_of_c_is_read_or_refused(ovid):
    words = "int long const unsigned enum struct void x abs * ( ) [ ] { } , ; ... 4 /* # ' asm"
    chance = random.Random(1)
    for _ in range(40):
        tokens = "int abs ( const int x , char * s [ 4 ] )".split()
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(tokens) + 1)
            tokens[at : at + chance.randint(0, 1)] = [chance.choice(words.split())]
        done = ovid("check", ovid.write("spec.mr", spec(" ".join(tokens), 'library = "libc.so.6"')))
        assert done.returncode == 0 or "spec.mr:2:12: " in done.stderr, tokens


def test_a_typedef_of_a_struct_is_refused(ovid):
    ovid.write("f.c", "typedef struct { int a; } box;\nint f(box *x) { return x->a; }\n")
    assert "a struct cannot be passed" in ovid.error(spec("int f(box *x)", SOURCE))


def test_a_changed_header_is_never_served_from_an_earlier_build(ovid):
    ovid.write("f.c", '#include "k.h"\nint f(int x) { return K * x; }\n')
    for factor, verdict in ((2, "pass"), (3, "fail")):
        os.utime(ovid.write("k.h", f"#define K {factor}\n"), (0, 0))
        assert ovid.one(spec("int f(int x)", SOURCE))["verdict"] == verdict


def test_a_campaign_compiles_once_and_writes_only_to_its_temporary_folder(ovid):
    ovid.env["CC"] = str(ovid.write("cc", '#!/bin/sh\necho "$*" >>"$0.log"\nexec cc "$@"\n'))
    ovid.env["TMPDIR"] = str(ovid.write("tmp/mine", "").parent)
    ovid.write("read only/f.c", "int f(int x) { if (x > 50) __builtin_trap(); return 2 * x; }\n")
    path = ovid.write("read only/spec.mr", spec("int f(int x)", SOURCE))
    path.parent.chmod(0o555)

    found = ovid.one(path, "--jobs", 3)

    assert found["counterexample"]["runs"][0]["inputs"] == {"x": 51}
    assert (ovid.folder / "cc.log").read_text().count("-shared") == 1
    assert sorted(os.listdir(path.parent)) == ["f.c", "spec.mr"]
    assert os.listdir(ovid.folder / "tmp") == ["mine"]


def test_a_path_upwards_starts_from_the_spec(ovid):
    ovid.env["TMPDIR"] = str(ovid.write("tmp/f.c", "int f(int x) { return 0; }\n").parent)
    ovid.write("f.c", DOUBLES)
    path = ovid.write("specs/spec.mr", spec("int f(int x)", 'source = "../f.c"'))
    assert ovid.one(path)["verdict"] == "pass"


@pytest.mark.parametrize("header", ["<stdint.h>", "stdint.h"])
def test_a_system_header_gives_its_types(ovid, header):
    ovid.write("f.c", "unsigned long f(int x) { return 2 * x; }\n")
    text = spec("__uint64_t f(__int32_t x)", SOURCE, f'headers = "{header}"')
    assert ovid.one(text)["verdict"] == "pass"


def test_campaigns_in_one_folder_keep_their_builds_apart(ovid):
    ovid.write("f.c", "int f(int x) { return K * x; }\n")
    for k in range(3):
        ovid.write(f"{k}.mr", spec("int f(int x)", SOURCE, f'cflags = ["-DK={k}"]'))
    started = [ovid.start("run", f"{k}.mr", "--groups", 50) for k in range(3)]
    for process in started:
        process.communicate()
    assert [process.returncode for process in started] == [1, 1, 0]


def test_a_missing_compiler_is_an_error(ovid):
    ovid.env["CC"] = "absent-cc"
    ovid.write("f.c", DOUBLES)
    assert "cannot run the compiler `absent-cc`" in ovid.error(spec("int f(int x)", SOURCE))


@pytest.mark.parametrize("function", ["int f(int x)", "number f(int x)"])
def test_the_compilers_complaint_shows_no_secret(ovid, function):
    ovid.env["TOKEN"] = "hunter2"
    ovid.write("f.c", "typedef int number;\n" + DOUBLES)
    said = ovid.error(spec(function, SOURCE, 'cflags = [f"--{secret("TOKEN")}"]'))
    assert "--<secret>" in said
    assert "hunter2" not in said
