/* library sin|qsort SPEC GROUPS: checks a spec with libovid, and a callback as its subject. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ovid.h>

#include "subjects/subject.h"

static const ovid_value *run_sin(ovid_call *call, void *context)
{
    double x;

    (void)context;
    return ovid_call_double(call, "x", &x) ? ovid_make_double(call, sin(x)) : NULL;
}

static const ovid_value *run_qsort(ovid_call *call, void *context)
{
    size_t count;
    int *xs = ovid_call_ints(call, "xs", &count);

    (void)context;
    if (!xs)
        return NULL;
    sort_ints(xs, count);
    return ovid_make_ints(call, xs, count);
}

int main(int argc, char **argv)
{
    ovid_error *err = NULL;
    ovid_report *report = NULL;

    if (argc != 4)
        return 2;
    ovid_test *test = ovid_test_from_file(argv[2], &err);
    if (test) {
        ovid_test_set_callback(test, strcmp(argv[1], "sin") == 0 ? run_sin : run_qsort, NULL);
        ovid_test_set_groups(test, strtoull(argv[3], NULL, 10));
        ovid_test_set_seed(test, 1);
        ovid_test_set_jobs(test, 1);
        report = ovid_test_run(test, &err);
    }
    bool passed = report && ovid_report_verdict(report) == OVID_VERDICT_PASS;
    puts(report ? ovid_report_json(report) : ovid_error_text(err));
    ovid_report_free(report);
    ovid_test_free(test);
    ovid_error_free(err);
    return !passed;
}
