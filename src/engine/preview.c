#include "engine/preview.h"

#include "engine/exhibit.h"

enum { TRIES_EACH = 1000 };

static void never_end(struct ovid_runner *runner OVID_UNUSED, struct ovid_evaluator *ev OVID_UNUSED,
                      struct ovid_run *run OVID_UNUSED)
{
}

struct ovid_runner ovid_idle_runner(void)
{
    return (struct ovid_runner){never_end, NULL};
}

static bool explain(struct ovid_evaluator *ev, struct ovid_error *err)
{
    struct ovid_value inputs = ovid_run_inputs(ev, ev->source);
    struct ovid_fault fault = ev->fault;

    if (inputs.size)
        fault.message = ovid_arena_printf(&ev->arena, "%s, with the inputs %s", fault.message,
                                          ovid_show(ev, inputs));
    return ovid_fault_to_error(&fault, err);
}

bool ovid_preview(const struct ovid_spec *spec, const struct ovid_plan *plan,
                  struct ovid_arena *arena, struct ovid_counterexample ***groups, uint32_t *count,
                  struct ovid_error *err)
{
    struct ovid_runner runner = ovid_idle_runner();
    struct ovid_group group = {.takes_readings = true};
    uint32_t wanted = *count;
    bool sound = true;

    ovid_evaluator_init(&group.ev, spec, &runner);
    group.ev.may_suspend = true;
    *count = 0;
    for (uint64_t number = 0;
         sound && *count < wanted && number < TRIES_EACH * (*count + UINT64_C(1)); number++) {
        ovid_group_start(&group, plan, number);
        if (group.outcome == OVID_FAULTED)
            sound = explain(&group.ev, err);
        else if (group.outcome == OVID_DISCARDED || group.unchanged)
            continue;
        else if (groups)
            OVID_APPEND(arena, *groups, *count, ovid_exhibit(&group, arena));
        else
            ++*count;
    }
    ovid_evaluator_free(&group.ev);
    return sound;
}
