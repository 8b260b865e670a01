/* A result as the value that `--json` prints. */
#include <math.h>

#include "result/result.h"

#define SET(name, value) ovid_dict_set(arena, dict, (name), (value))

static struct ovid_value text_or_none(const char *text)
{
    return text ? ovid_string(text) : ovid_none();
}

static struct ovid_value run_value(struct ovid_arena *arena, const struct ovid_run_shown *run)
{
    struct ovid_dict *dict = ovid_dict_new(arena);

    SET("name", ovid_string(run->label));
    SET("inputs", run->inputs);
    SET("out", ovid_is_set(run->out) ? run->out : ovid_none());
    SET("state", ovid_string(run->failed ? "failed" : ovid_is_set(run->out) ? "done" : "not run"));
    for (uint32_t i = 0; i < run->measures.size; i++)
        ovid_dict_put(arena, dict, run->measures.dict->keys[i], run->measures.dict->values[i]);
    return ovid_dict_value(dict);
}

static struct ovid_value sides_value(struct ovid_arena *arena, const struct ovid_sides *sides)
{
    struct ovid_dict *dict = ovid_dict_new(arena);

    if (!sides->symbol)
        return ovid_none();
    SET("left", sides->left);
    SET("operator", ovid_string(sides->symbol));
    SET("right", sides->right);
    SET("path", sides->path);
    SET("gap", isnan(sides->gap) ? ovid_none() : ovid_float(sides->gap));
    SET("allowed", ovid_float(sides->allowed));
    SET("margin", ovid_float(sides->margin));
    return ovid_dict_value(dict);
}

static struct ovid_dict *group_dict(struct ovid_arena *arena,
                                    const struct ovid_counterexample *example)
{
    struct ovid_dict *dict = ovid_dict_new(arena);
    struct ovid_value *runs = ovid_items(arena, example->run_count);

    for (uint32_t i = 0; i < example->run_count; i++)
        runs[i] = run_value(arena, &example->runs[i]);

    SET("runs", ovid_list(runs, example->run_count));
    SET("locals", example->locals);
    SET("seed", ovid_int(example->seed));
    SET("group", ovid_integer(example->group));
    return dict;
}

struct ovid_value ovid_group_value(struct ovid_arena *arena,
                                   const struct ovid_counterexample *group)
{
    return ovid_dict_value(group_dict(arena, group));
}

static struct ovid_dict *case_dict(struct ovid_arena *arena,
                                   const struct ovid_counterexample *example)
{
    struct ovid_dict *dict = group_dict(arena, example);

    SET("reason", ovid_string(ovid_reason_name(example->reason)));
    SET("location", text_or_none(example->location));
    SET("code", text_or_none(example->code));
    SET("message", text_or_none(example->message));
    SET("hint", text_or_none(example->hint));
    SET("comparison", sides_value(arena, &example->sides));
    return dict;
}

static struct ovid_value counterexample_value(struct ovid_arena *arena,
                                              const struct ovid_counterexample *example)
{
    if (!example)
        return ovid_none();
    struct ovid_dict *dict = case_dict(arena, example);
    SET("shrink_attempts", ovid_integer(example->shrink_attempts));
    SET("shrink_cut_short", ovid_bool(example->shrink_cut_short));
    SET("stable",
        example->reruns ? ovid_bool(example->failed_reruns == example->reruns) : ovid_none());
    SET("outputs_vary", ovid_bool(example->outputs_vary));
    SET("worst", example->worst ? ovid_dict_value(case_dict(arena, example->worst)) : ovid_none());
    return ovid_dict_value(dict);
}

static struct ovid_value rates_value(struct ovid_arena *arena, const struct ovid_finding *finding)
{
    struct ovid_value *rates = ovid_items(arena, finding->rate_count);

    for (uint32_t i = 0; i < finding->rate_count; i++) {
        const struct ovid_rate *rate = &finding->rates[i];
        struct ovid_dict *dict = ovid_dict_new(arena);
        SET("location", ovid_string(rate->location));
        SET("verdict", ovid_string(ovid_verdict_name(rate->verdict)));
        SET("wanted", ovid_float(rate->wanted));
        SET("held", ovid_integer(rate->held));
        SET("low", ovid_float(rate->low));
        SET("high", ovid_float(rate->high));
        rates[i] = ovid_dict_value(dict);
    }
    return ovid_list(rates, finding->rate_count);
}

static struct ovid_value finite_or_none(double number)
{
    return isfinite(number) ? ovid_float(number) : ovid_none();
}

static struct ovid_value estimate_value(struct ovid_arena *arena,
                                        const struct ovid_estimate *estimate)
{
    static const char *const names[] = {"mean difference", "variance ratio", "share difference",
                                        "no effect", "share held"};
    struct ovid_dict *dict = ovid_dict_new(arena);

    if (!estimate->pairs)
        return ovid_none();
    SET("location", ovid_string(estimate->location));
    SET("group", ovid_integer(estimate->group));
    SET("quantity", ovid_string(names[estimate->quantity]));
    SET("value", ovid_float(estimate->interval.value));
    SET("low", ovid_float(estimate->interval.low));
    SET("high", ovid_float(estimate->interval.high));
    SET("pairs", ovid_integer(estimate->pairs));
    return ovid_dict_value(dict);
}

static struct ovid_value statistics_value(struct ovid_arena *arena,
                                          const struct ovid_statistics *statistics)
{
    struct ovid_dict *dict = ovid_dict_new(arena);

    if (!statistics)
        return ovid_none();
    SET("passed", ovid_integer(statistics->passed));
    SET("undecided", ovid_integer(statistics->undecided));
    SET("suspected", ovid_integer(statistics->suspected));
    SET("pairs", ovid_integer(statistics->pairs));
    SET("effect", estimate_value(arena, &statistics->estimate));
    return ovid_dict_value(dict);
}

static struct ovid_value tightest_value(struct ovid_arena *arena,
                                        const struct ovid_finding *finding)
{
    struct ovid_value *items = ovid_items(arena, finding->tightest_count);

    for (uint32_t i = 0; i < finding->tightest_count; i++) {
        struct ovid_dict *dict = ovid_dict_new(arena);
        SET("location", ovid_string(finding->tightest[i].location));
        SET("absolute", finite_or_none(finding->tightest[i].amounts[0]));
        SET("percent", finite_or_none(finding->tightest[i].amounts[1]));
        SET("ulp", finite_or_none(finding->tightest[i].amounts[2]));
        items[i] = ovid_dict_value(dict);
    }
    return ovid_list(items, finding->tightest_count);
}

static struct ovid_value region_value(struct ovid_arena *arena, const struct ovid_region *region)
{
    struct ovid_dict *dict = ovid_dict_new(arena);

    if (!region)
        return ovid_none();
    SET("condition", ovid_string(region->condition));
    SET("assume", ovid_string(region->assumption));
    SET("groups", ovid_integer(region->groups));
    SET("inside", ovid_integer(region->inside));
    SET("failures", ovid_integer(region->failures));
    return ovid_dict_value(dict);
}

static struct ovid_value finding_value(struct ovid_arena *arena, const struct ovid_finding *finding)
{
    struct ovid_dict *dict = ovid_dict_new(arena);

    SET("name", ovid_string(finding->name));
    SET("verdict", ovid_string(ovid_verdict_name(finding->verdict)));
    SET("groups", ovid_integer(finding->tally.checked));
    SET("discarded", ovid_integer(finding->tally.discarded));
    SET("runs", ovid_integer(finding->tally.runs));
    SET("seconds", ovid_float(round(finding->seconds * 1e6) / 1e6));
    SET("least_margin", finite_or_none(finding->tally.least_margin));
    SET("rates", rates_value(arena, finding));
    SET("statistics", statistics_value(arena, finding->statistics));
    SET("tightest", tightest_value(arena, finding));
    SET("region", region_value(arena, finding->region));
    SET("note", text_or_none(finding->note));
    SET("reproduce", text_or_none(finding->reproduce));
    SET("counterexample", counterexample_value(arena, finding->counterexample));
    return ovid_dict_value(dict);
}

struct ovid_value ovid_result_value(struct ovid_arena *arena, const struct ovid_result *result)
{
    struct ovid_dict *dict = ovid_dict_new(arena);
    struct ovid_value *findings = ovid_items(arena, result->count);

    for (uint32_t i = 0; i < result->count; i++)
        findings[i] = finding_value(arena, &result->findings[i]);
    SET("spec", ovid_string(result->spec));
    SET("seed", ovid_integer(result->seed));
    SET("interrupted", ovid_bool(result->interrupted));
    SET("relations", ovid_list(findings, result->count));
    return ovid_dict_value(dict);
}
