/* What only a runner of our own can show: suspension, the two streams, pins and margins. */
#include <criterion/criterion.h>

#include "engine/group.h"
#include "value/compare.h"

/* Its `out` is twice `x`. If it is slow, a run ends only in `collect`. */
struct doubler {
    struct ovid_runner runner;
    bool slow;
    struct ovid_evaluator *ev;
    struct ovid_run *waiting;
    int runs;
};

static struct ovid_spec *spec;
static struct doubler doubler;
static struct ovid_group group;
static struct ovid_arena arena;

static void collect(struct ovid_runner *runner OVID_UNUSED)
{
    ovid_run_finish(doubler.ev, doubler.waiting,
                    ovid_int(2 * doubler.waiting->values[OVID_FIRST_INPUT].i));
}

static void submit(struct ovid_runner *runner, struct ovid_evaluator *ev, struct ovid_run *run)
{
    doubler.ev = ev;
    doubler.waiting = run;
    doubler.runs++;
    if (!doubler.slow)
        collect(runner);
}

static void load(const char *text)
{
    struct ovid_error err;

    spec = ovid_spec_from_text("test.mr", text, &err);
    cr_assert(spec, "%s", err.message);
    doubler = (struct doubler){.runner = {submit, collect}};
    ovid_evaluator_init(&group.ev, spec, &doubler.runner);
    group.ev.may_suspend = true;
}

static void unload(void)
{
    ovid_evaluator_free(&group.ev);
    ovid_spec_free(spec);
    ovid_arena_free(&arena);
}

TestSuite(group, .fini = unload);

/* All that the group drew. Counts its suspensions. */
static struct ovid_value play(const struct ovid_plan *plan, uint64_t number, int *suspensions)
{
    struct ovid_value *drawn = NULL;
    uint32_t count = 0;

    for (ovid_group_start(&group, plan, number); group.outcome == OVID_WAITING; ++*suspensions) {
        collect(&doubler.runner);
        ovid_group_resume(&group);
    }
    for (uint32_t ordinal = 0; ordinal < group.ev.made_count + 2; ordinal++)
        if (ovid_run_at(&group.ev, ordinal))
            OVID_APPEND(&arena, drawn, count,
                        ovid_value_copy(
                            &arena, ovid_run_inputs(&group.ev, ovid_run_at(&group.ev, ordinal))));
    return ovid_list(drawn, count);
}

Test(group, a_suspended_group_draws_and_runs_the_same)
{
    load("input x = integers(0, 1000)\n"
         "relation r {\n"
         "  x' = integers(1, 50) + out + integers(1, 50)\n"
         "  let more = [run(x = integers(0, 99)).out + integers(0, 9) for _ in range(3)]\n"
         "  expect out' > out + run(x = sum(more)).out * 0\n"
         "}");
    struct ovid_plan plan = {.relation = spec->relations, .seed = 7};

    for (uint64_t number = 0; number < 300; number++) {
        int suspensions = 0;
        doubler.slow = false;
        doubler.runs = 0;
        struct ovid_value at_once = play(&plan, number, &suspensions);
        cr_assert(suspensions == 0 && doubler.runs == 6);
        doubler.slow = true;
        cr_assert(ovid_alike(play(&plan, number, &suspensions), at_once, OVID_IDENTICAL));
        cr_assert(suspensions == 6 && doubler.runs == 12 && group.outcome == OVID_HELD);
    }
}

Test(group, relations_share_sources_but_not_their_own_draws)
{
    load("input x = integers(0, 10**9)\n"
         "relation a {\n x' = int(uniform(0, 1e9))\n expect out' >= 0\n}\n"
         "relation b {\n x' = int(uniform(0, 1e9))\n expect out' >= 0\n}");
    struct ovid_plan a = {.relation = &spec->relations[0], .seed = 7},
                     b = {.relation = &spec->relations[1], .seed = 7},
                     other = {.relation = &spec->relations[0], .seed = 8};
    int suspensions = 0, same_under_other_seed = 0;

    for (uint64_t number = 0; number < 300; number++) {
        struct ovid_value first = play(&a, number, &suspensions),
                          second = play(&b, number, &suspensions);
        cr_assert(ovid_equal(first.items[0], second.items[0]));
        cr_assert_not(ovid_equal(first.items[1], second.items[1]));
        same_under_other_seed +=
            ovid_equal(first.items[0], play(&other, number, &suspensions).items[0]);
    }
    cr_assert(same_under_other_seed < 30);
}

Test(group, a_record_replays_its_group_under_any_number)
{
    load("input x = integers(0, 10**9)\n"
         "input more = lists(one_of(floats(), text(\"ab\", 0, 4)), 0, 6)\n"
         "relation r {\n more' = shuffle(more)\n x' = fresh(x)\n expect out' != out\n}");
    struct ovid_plan plan = {.relation = spec->relations, .seed = 7};
    struct ovid_record record = {0}, script = {0};
    int suspensions = 0;

    for (uint64_t number = 0; number < 300; number++) {
        group.ev.chooser.record = NULL;
        group.ev.chooser.script = NULL;
        struct ovid_value drawn = play(&plan, number, &suspensions);
        group.ev.chooser.record = &record;
        cr_assert(ovid_alike(play(&plan, number, &suspensions), drawn, OVID_IDENTICAL));
        ovid_record_copy(&script, &record);
        group.ev.chooser.script = &script;
        cr_assert(ovid_alike(play(&plan, number + 1000, &suspensions), drawn, OVID_IDENTICAL));
    }
    ovid_record_free(&record);
    ovid_record_free(&script);
}

Test(group, pins_replace_draws_and_obey_the_domain)
{
    load("input x = integers(0, 10)\nassume x < 600\n"
         "relation r {\n let k = integers(1, 3)\n x' = x + k\n expect out' > out\n}");
    struct ovid_dict *pins = ovid_dict_new(&arena);
    struct ovid_plan plan = {.relation = spec->relations, .seed = 7, .pins = pins};

    ovid_dict_set(&arena, pins, "x", ovid_int(500));
    ovid_dict_set(&arena, pins, "k", ovid_int(40));
    ovid_group_start(&group, &plan, 0);
    cr_assert(group.outcome == OVID_HELD && group.ev.follow_up->values[OVID_OUT].i == 1080);
    ovid_dict_set(&arena, pins, "k", ovid_int(100));
    ovid_group_start(&group, &plan, 0);
    cr_assert(group.outcome == OVID_DISCARDED && doubler.runs == 2);
}

Test(group, margins_are_signed_distances_to_the_other_verdict)
{
    load("input x = 5\n"
         "relation below { expect out < 13 }\n"
         "relation broken { expect out >= 14 }\n"
         "relation near { expect out ~= 10.25 within 1 }\n"
         "relation both { expect out < 13 and out > 9 }\n"
         "relation either { expect out > 12 or out < 3 }\n"
         "relation each { expect all(out <= k for k in [17, 12, 30]) }\n"
         "relation negated { expect not out > 16 }");
    const double margins[] = {3, -4, 0.75, 1, -2, 2, 6};

    for (uint32_t i = 0; i < OVID_COUNT(margins); i++) {
        struct ovid_plan plan = {.relation = &spec->relations[i], .seed = 7};
        ovid_group_start(&group, &plan, 0);
        cr_assert(group.judgement.margin == margins[i], "%s: %g", plan.relation->name,
                  group.judgement.margin);
        cr_assert(group.outcome == (margins[i] > 0 ? OVID_HELD : OVID_VIOLATED));
    }
}
