/* Settings, errors and reports, as a user reads them. */
#include <math.h>

#include "check.h"

static const char three[] = STEPS "relation grows {\n x' = x + 1\n expect out' >= out\n}\n"
                                  "relation never {\n assume x < 0\n x' = 1\n expect out' > 0\n}\n";

static void a_report_has_each_verdict_and_outlives_its_test(void)
{
    ovid_test *test = load(three, capped, NULL);
    ovid_report *report = run(test);

    ovid_test_free(test);
    const ovid_finding *steps = ovid_report_finding(report, 0);
    const ovid_finding *grows = ovid_report_find(report, "grows");
    const ovid_finding *never = ovid_report_finding(report, 2);
    CHECK(ovid_report_verdict(report) == OVID_VERDICT_FAIL && ovid_report_seed(report) == 1);
    CHECK(ovid_report_count(report) == 3 && !ovid_report_finding(report, 3));
    CHECK(!ovid_report_find(report, "other") && strcmp(ovid_finding_name(steps), "steps") == 0);
    CHECK(ovid_finding_verdict(steps) == OVID_VERDICT_FAIL);
    CHECK(is_int(ovid_finding_input(steps, 0, "x"), 50));
    CHECK(is_int(ovid_finding_input(steps, 1, "x"), 51));
    CHECK(is_int(ovid_finding_output(steps, 1), 50));
    CHECK(!ovid_finding_input(steps, 0, "y") && !ovid_finding_output(steps, 2));
    CHECK(is_text(ovid_value_field(ovid_finding_counterexample(steps), "reason"), "violation"));
    CHECK(ovid_finding_verdict(grows) == OVID_VERDICT_PASS && !ovid_finding_output(grows, 0));
    CHECK(ovid_finding_groups(grows) == 200 && ovid_finding_runs(grows) == 400);
    CHECK(ovid_finding_discarded(grows) == 0 && !ovid_finding_counterexample(grows));
    CHECK(ovid_finding_verdict(never) == OVID_VERDICT_INCONCLUSIVE && ovid_finding_note(never));
    CHECK(ovid_finding_groups(never) == 0 && ovid_finding_discarded(never) > 0);
    CHECK(strstr(ovid_report_text(report), "FAIL") && strstr(ovid_report_text(report), "x = 50"));
    CHECK(strstr(ovid_report_text(report), "1 passed, 1 failed, 1 inconclusive"));
    CHECK(strstr(ovid_report_junit(report), "<failure"));

    char text[6];
    const ovid_value *runs = ovid_value_field(ovid_finding_counterexample(steps), "runs");
    const ovid_value *inputs = ovid_value_field(ovid_value_item(runs, 0), "inputs");
    CHECK(ovid_value_format(inputs, text, sizeof text) == strlen("{\"x\": 50}"));
    CHECK(strcmp(text, "{\"x\":") == 0 && ovid_value_format(NULL, NULL, 0) == 0);
    ovid_report_free(report);
}

static ovid_verdict verdict_of(ovid_test *test)
{
    ovid_report *report = run(test);
    ovid_verdict verdict = ovid_report_verdict(report);

    ovid_report_free(report);
    return verdict;
}

static void settings_choose_what_is_checked(void)
{
    ovid_test *test = load(three, capped, NULL);

    CHECK(ovid_test_only(test, "steps", NULL) && ovid_test_pin(test, "x", "3 + 4", NULL));
    CHECK(!ovid_test_only(test, "step", NULL) && !ovid_test_pin(test, "y", "1", NULL));
    CHECK(!ovid_test_pin(test, "x", "1 +", NULL));
    CHECK(verdict_of(test) == OVID_VERDICT_PASS);
    CHECK(ovid_test_only(test, "never", NULL) && verdict_of(test) == OVID_VERDICT_INCONCLUSIVE);
    CHECK(ovid_test_pin(test, "x", "70", NULL) && verdict_of(test) == OVID_VERDICT_FAIL);
    ovid_test_set_shrink_pins(test, true);
    ovid_report *report = run(test);
    CHECK(is_int(ovid_finding_input(ovid_report_finding(report, 0), 0, "x"), 50));
    ovid_report_free(report);
    CHECK(ovid_test_set_strategy(test, "guided", NULL) && verdict_of(test) == OVID_VERDICT_FAIL);
    CHECK(!ovid_test_set_strategy(test, "best", NULL));
    ovid_test_set_false_alarms(test, 5);
    CHECK(!ovid_test_run(test, NULL));
    ovid_test_set_false_alarms(test, 0.001);
    ovid_test_set_time(test, NAN);
    CHECK(!ovid_test_run(test, NULL));
    ovid_test_free(test);
}

static void a_failure_comes_back_by_its_seed_and_group(void)
{
    ovid_test *test = load(STEPS, capped, NULL);
    int64_t group = 0;

    ovid_test_set_first(test, 1000);
    ovid_test_set_shrink_time(test, 0);
    ovid_report *first = run(test);
    const ovid_finding *found = ovid_report_finding(first, 0);
    CHECK(ovid_value_int64(ovid_value_field(ovid_finding_counterexample(found), "group"), &group));
    CHECK(group >= 1000);
    ovid_test_set_first(test, (uint64_t)group);
    ovid_test_set_groups(test, 1);
    ovid_report *again = run(test);
    int64_t x = 0;
    CHECK(ovid_value_int64(ovid_finding_input(found, 0, "x"), &x) && x > 50);
    CHECK(is_int(ovid_finding_input(ovid_report_finding(again, 0), 0, "x"), x));
    ovid_report_free(first);
    ovid_report_free(again);
    ovid_test_free(test);
}

static void what_was_not_checked_does_not_pass(void)
{
    ovid_test *empty = load("input x = 1\n", capped, NULL), *stopped = load(STEPS, capped, NULL);
    volatile sig_atomic_t flag = 1;

    ovid_test_set_interrupt(stopped, &flag);
    CHECK(verdict_of(empty) == OVID_VERDICT_INCONCLUSIVE);
    CHECK(verdict_of(stopped) == OVID_VERDICT_INCONCLUSIVE);
    ovid_test_free(empty);
    ovid_test_free(stopped);
}

static void errors_and_warnings_have_places(void)
{
    ovid_error *err = NULL;

    CHECK(!ovid_test_from_text("a.mr", "input size = 1\ninput y = sise\n", &err));
    CHECK(strcmp(ovid_error_file(err), "a.mr") == 0 && strstr(ovid_error_message(err), "`sise`"));
    CHECK(ovid_error_line(err) == 2 && ovid_error_column(err) == 11);
    CHECK(strstr(ovid_error_text(err), "a.mr:2:11: ") && strstr(ovid_error_text(err), "`size`"));
    ovid_error_free(err);
    CHECK(!ovid_test_from_file("missing.mr", &err) && !ovid_error_file(err));
    ovid_error_free(err);

    ovid_test *test = load(STEPS "input y = x + 1\n", capped, NULL);
    CHECK(ovid_test_warning(test, 0) && !ovid_test_warning(test, 1));
    ovid_test_free(test);
    ovid_test_free(NULL);
    ovid_report_free(NULL);
    ovid_error_free(NULL);
}

int main(void)
{
    a_report_has_each_verdict_and_outlives_its_test();
    settings_choose_what_is_checked();
    a_failure_comes_back_by_its_seed_and_group();
    what_was_not_checked_does_not_pass();
    errors_and_warnings_have_places();
    printf("ovid %s\n", ovid_version());
    return 0;
}
