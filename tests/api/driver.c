/* driver SPEC CALLBACK [JOBS]: prints the JSON report, or the error with status 2. */
#include <stdlib.h>
#include <sys/time.h>

#include "check.h"

static bool is(const char *name, const char *wanted)
{
    return strcmp(name, wanted) == 0;
}

static const ovid_value *echo_number(ovid_call *call, const char *type)
{
    int64_t whole;
    uint64_t natural;
    int narrow;
    double real;
    bool truth;

    if (is(type, "int64"))
        return ovid_call_int64(call, "x", &whole) ? ovid_make_int64(call, whole) : NULL;
    if (is(type, "uint64"))
        return ovid_call_uint64(call, "x", &natural) ? ovid_make_uint64(call, natural) : NULL;
    if (is(type, "int"))
        return ovid_call_int(call, "x", &narrow) ? ovid_make_int64(call, narrow) : NULL;
    if (is(type, "bool"))
        return ovid_call_bool(call, "x", &truth) ? ovid_make_bool(call, truth) : NULL;
    return ovid_call_double(call, "x", &real) ? ovid_make_double(call, real) : NULL;
}

/* Builds the value anew from what the accessors tell of it. */
static const ovid_value *rebuild(ovid_call *call, const ovid_value *value)
{
    const ovid_value *parts[64];
    const char *names[64];
    size_t size = ovid_value_size(value);
    int64_t whole = 0;
    uint64_t natural = 0;
    double real = 0;

    for (size_t i = 0; ovid_value_item(value, i); i++) {
        parts[i] = rebuild(call, ovid_value_item(value, i));
        names[i] = ovid_value_text(ovid_value_key(value, i));
    }
    ovid_value_double(value, &real);
    switch (ovid_value_kind(value)) {
    case OVID_KIND_NONE: return ovid_make_none(call);
    case OVID_KIND_BOOL: return ovid_make_bool(call, real != 0);
    case OVID_KIND_INT:
        if (ovid_value_int64(value, &whole))
            return ovid_make_int64(call, whole);
        return ovid_value_uint64(value, &natural) ? ovid_make_uint64(call, natural) : NULL;
    case OVID_KIND_FLOAT: return ovid_make_double(call, real);
    case OVID_KIND_TEXT: return ovid_make_text(call, ovid_value_text(value), size);
    case OVID_KIND_BYTES: return ovid_make_bytes(call, ovid_value_text(value), size);
    case OVID_KIND_LIST: return ovid_make_list(call, parts, size);
    case OVID_KIND_DICT: return ovid_make_record(call, names, parts, size);
    default: return NULL;
    }
}

/* Reads `x` as the type that the context names, and returns it. */
static const ovid_value *echo(ovid_call *call, void *type)
{
    size_t count = 0;

    if (is(type, "value"))
        return rebuild(call, ovid_call_value(call, "x"));
    if (is(type, "text")) {
        const char *text = ovid_call_text(call, "x", &count);
        return ovid_make_text(call, text, count);
    }
    if (is(type, "ints")) {
        const int *numbers = ovid_call_ints(call, "x", &count);
        return ovid_make_ints(call, numbers, count);
    }
    if (is(type, "int64s")) {
        const int64_t *numbers = ovid_call_int64s(call, "x", &count);
        return ovid_make_int64s(call, numbers, count);
    }
    if (is(type, "doubles")) {
        const double *numbers = ovid_call_doubles(call, "x", &count);
        return ovid_make_doubles(call, numbers, count);
    }
    return echo_number(call, type);
}

/* From x = 50 on, goes wrong in the way that the context names. */
static const ovid_value *misbehave(ovid_call *call, void *way)
{
    int x;

    if (!ovid_call_int(call, "x", &x))
        return NULL;
    if (x < 50)
        return ovid_make_int64(call, x);
    if (is(way, "!crash")) {
        printf("last seen at %d", x);
        raise(SIGSEGV);
    }
    if (is(way, "!exit"))
        exit(0);
    if (is(way, "!hang") || (is(way, "!children") && fork() == 0))
        pause();
    if (is(way, "!hole"))
        return ovid_make_list(call, (const ovid_value *[]){NULL}, 1);
    if (is(way, "!huge"))
        return ovid_make_ints(call, &x, SIZE_MAX);
    if (is(way, "!fail"))
        ovid_call_fail(call, "%d is too much", x);
    return is(way, "!null") ? NULL : ovid_make_int64(call, x);
}

static bool set_up(void *name)
{
    if (is(name, "!setup-crash"))
        abort();
    return !is(name, "!setup-false");
}

static void tick(int number UNUSED)
{
}

/* As a profiler does, so that any system call may end in EINTR. */
static void interrupt_often(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL);
}

int main(int argc, char **argv)
{
    ovid_error *err = NULL;
    ovid_report *report = NULL;
    ovid_test *test = ovid_test_from_file(argv[1], &err);

    interrupt_often();
    if (test) {
        if (!is(argv[2], "none"))
            ovid_test_set_callback(test, argv[2][0] == '!' ? misbehave : echo, argv[2]);
        ovid_test_set_setup(test, set_up);
        ovid_test_set_seed(test, 1);
        ovid_test_set_groups(test, 200);
        ovid_test_set_jobs(test, argc > 3 ? (unsigned)strtoul(argv[3], NULL, 10) : 0);
        report = ovid_test_run(test, &err);
    }
    signal(SIGALRM, SIG_IGN);
    int status = report ? 0 : 2;
    ovid_test_free(test);
    puts(report ? ovid_report_json(report) : ovid_error_text(err));
    ovid_report_free(report);
    ovid_error_free(err);
    return status;
}
