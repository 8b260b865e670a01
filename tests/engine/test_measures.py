"""Relations on time and memory. Costs differ many times over, so load is no matter."""

CODE = """
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void spin(double seconds)
{
    for (clock_t end = clock() + seconds * CLOCKS_PER_SEC; clock() < end;)
        continue;
}

int linear(int n) { spin(n * 2e-6); return 0; }
int quadratic(int n) { spin(n * 2e-6 * n / 200); return 0; }

int disturbed(int n)
{
    static unsigned calls;
    spin(n * 2e-6 * (++calls % 13 ? 1 : 20));
    return 0;
}

int hungry(int n)
{
    volatile char *block = malloc((size_t)n * n * 20);
    for (size_t i = 0; i < (size_t)n * n * 20; i += 4096)
        block[i] = 1;
    free((void *)block);
    return 0;
}
"""


def check(ovid, name, body, status, groups=10):
    ovid.write("f.c", CODE)
    spec = f"""
        subject {{
            function = "int {name}(int n)"
            source = "f.c"
        }}
        input n = integers(200, 400)
        relation r {{
            n' = 4 * n
            {body}
        }}"""
    return ovid.one(spec, "--shrink-time", 2, groups=groups, status=status)


def test_a_routine_that_has_turned_quadratic_is_caught(ovid):
    body = "expect cpu_time' <= 8 * cpu_time"
    check(ovid, "linear", body, 0)
    effect = check(ovid, "quadratic", body, 1)["statistics"]["effect"]
    assert effect["quantity"] == "share held"
    assert effect["high"] < 0.5


def test_a_disturbed_run_fails_nothing(ovid):
    found = check(ovid, "disturbed", "let ratio = cpu_time' / cpu_time\nexpect ratio <= 8", 0, 40)
    assert found["runs"] > 40 * 4


def test_means_of_times_are_compared(ovid):
    check(ovid, "linear", "expect mean: cpu_time' > 2 * cpu_time", 0)


def test_memory_that_grows_too_fast_is_caught(ovid):
    check(ovid, "linear", "expect peak_memory' < peak_memory + 5e6", 0)
    check(ovid, "hungry", "expect peak_memory' < peak_memory + 5e6", 1)
