/* An ordinary unit test, in which two of the checks are metamorphic. */
#include <stdio.h>
#include <stdlib.h>

#include <ovid.h>

/* ---- The code under test ---- */

static int ascending(const void *a, const void *b)
{
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

static double median(int *xs, size_t n)
{
    size_t low = (n - 1) / 2, high = n / 2;

    qsort(xs, n, sizeof *xs, ascending);
#ifdef FAULTY
    return (xs[low] + xs[high]) >> 1;
#else
    return (xs[low] + (double)xs[high]) / 2;
#endif
}

/* ---- The tests ---- */

static const char spec[] = "input xs = lists(integers(-1000, 1000), 1, 20)\n"
                           "relation order_does_not_matter {\n"
                           "    xs' = shuffle(xs)\n"
                           "    expect out' == out\n"
                           "}\n"
                           "relation negating_negates {\n"
                           "    xs' = [-x for x in xs]\n"
                           "    expect out' == -out\n"
                           "}\n";

static const ovid_value *run_median(ovid_call *call, void *context)
{
    size_t n;
    int *xs = ovid_call_ints(call, "xs", &n);

    (void)context;
    return xs ? ovid_make_double(call, median(xs, n)) : NULL;
}

static bool test_known_answers(void)
{
    return median((int[]){3, 1, 2}, 3) == 2 && median((int[]){8, 2, 4, 6}, 4) == 5;
}

static bool test_relations(void)
{
    ovid_error *err = NULL;
    ovid_report *report = NULL;
    ovid_test *test = ovid_test_from_text("median.mr", spec, &err);

    if (test) {
        ovid_test_set_callback(test, run_median, NULL);
        ovid_test_set_groups(test, 10000);
        report = ovid_test_run(test, &err);
    }
    bool passed = report && ovid_report_verdict(report) == OVID_VERDICT_PASS;
    if (!passed)
        fputs(report ? ovid_report_text(report) : ovid_error_text(err), stdout);
    ovid_report_free(report);
    ovid_test_free(test);
    ovid_error_free(err);
    return passed;
}

int main(void)
{
    bool known = test_known_answers(), related = test_relations();

    printf("%s known answers\n%s relations\n", known ? "ok" : "not ok", related ? "ok" : "not ok");
    return known && related ? EXIT_SUCCESS : EXIT_FAILURE;
}
