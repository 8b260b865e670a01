/* check.h: what the hosts of these tests share. */
#ifndef OVID_TESTS_API_CHECK_H
#define OVID_TESTS_API_CHECK_H

#include <ovid.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))
#define CHECK(condition) check(condition, __LINE__, #condition)

static inline void check(bool holds, int line, const char *code)
{
    if (!holds) {
        fprintf(stderr, "line %d: %s\n", line, code);
        _exit(1);
    }
}

static inline ovid_test *load(const char *spec, ovid_callback *callback, void *context)
{
    ovid_error *err = NULL;
    ovid_test *test = ovid_test_from_text("spec.mr", spec, &err);

    check(test, 0, test ? "" : ovid_error_text(err));
    ovid_test_set_callback(test, callback, context);
    ovid_test_set_seed(test, 1);
    ovid_test_set_groups(test, 200);
    return test;
}

static inline ovid_report *run(const ovid_test *test)
{
    ovid_error *err = NULL;
    ovid_report *report = ovid_test_run(test, &err);

    check(report, 0, report ? "" : ovid_error_text(err));
    return report;
}

static inline bool is_int(const ovid_value *value, int64_t wanted)
{
    int64_t found;

    return ovid_value_int64(value, &found) && found == wanted;
}

static inline bool is_text(const ovid_value *value, const char *wanted)
{
    return ovid_value_text(value) && strcmp(ovid_value_text(value), wanted) == 0;
}

/* Breaks `STEPS` from x = 50 on. */
static inline const ovid_value *capped(ovid_call *call, void *context UNUSED)
{
    int x;

    return ovid_call_int(call, "x", &x) ? ovid_make_int64(call, x > 50 ? 50 : x) : NULL;
}

#define STEPS                                                                                      \
    "input x = integers(0, 1000)\n"                                                                \
    "relation steps {\n x' = x + 1\n expect out' == out + 1\n}\n"

#endif
