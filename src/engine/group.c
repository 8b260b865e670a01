#include "engine/group.h"

#include <math.h>

#include "lang/access.h"
#include "lang/check/reach.h"
#include "lang/nodes.h"
#include "value/array.h"
#include "value/compare.h"

_Static_assert((int)OVID_UNITS == (int)OVID_GAUGES, "a tally must hold every unit");
_Static_assert((int)OVID_MAX_TALLIED <= (int)OVID_TALLIES, "a tally must hold every `expect`");

/* Unset unless the name is pinned. */
static inline struct ovid_value pinned(struct ovid_group *group, const char *name)
{
    const struct ovid_value *pin = OVID_UNLIKELY(group->plan->pins)
                                       ? ovid_dict_find(group->plan->pins, ovid_string(name))
                                       : NULL;

    if (!pin)
        return ovid_unset();
    return group->plan->keeps_pins ? *pin
                                   : ovid_choose_pinned(&group->ev.chooser, &group->ev.arena, *pin);
}

static struct ovid_value draw_input(struct ovid_group *group, const struct ovid_definition *input)
{
    struct ovid_evaluator *ev = &group->ev;
    struct ovid_value value = pinned(group, input->name);

    if (ovid_is_set(value))
        return value;
    if (input->optional)
        return ovid_none();
    if (input->node)
        return ovid_evaluate_definition(ev, input, ev->source, NULL, 0);
    ovid_error(ev, "nothing says how to draw `%s`", input->name);
    ev->fault.place = input->place;
    return ovid_advise(ev, "write `input %s = ...`, or give it a value with --pin", input->name);
}

static bool draw_inputs(struct ovid_group *group)
{
    struct ovid_evaluator *ev = &group->ev;

    for (uint32_t slot = OVID_FIRST_INPUT; slot < ev->spec->input_end; slot++) {
        ovid_chooser_open(&ev->chooser, OVID_CHOICE_SPAN, &ev->spec->names[slot]);
        struct ovid_value value = ev->source->values[slot] =
            draw_input(group, &ev->spec->names[slot]);
        ovid_chooser_close(&ev->chooser);
        if (!ovid_is_set(value))
            return false;
    }
    return true;
}

/* An error is no error for a source that the domain rules out, even one that is half drawn. */
OVID_COLD static void excuse_by_domain(struct ovid_evaluator *ev)
{
    const struct ovid_spec *spec = ev->spec;
    struct ovid_fault fault = ev->fault;
    struct ovid_reach reach;

    ovid_reach_init(&reach, spec);
    for (uint32_t i = 0; i < spec->domain_count && fault.kind == OVID_ERROR; i++) {
        bool drawn = true;
        ovid_reach_clear(&reach);
        ovid_reach_node(&reach, spec->domain[i].node);
        for (uint32_t slot = OVID_FIRST_INPUT; slot < spec->input_end; slot++)
            drawn &= !reach.reads[slot] || ovid_is_set(ev->source->values[slot]);
        struct ovid_value holds =
            drawn ? ovid_evaluate_definition(ev, &spec->domain[i], ev->source, NULL, 0)
                  : ovid_unset();
        if (ovid_is_set(holds) && !ovid_truth(holds))
            fault = (struct ovid_fault){.kind = OVID_DISCARD, .cause = OVID_BY_ASSUME + i};
    }
    ovid_reach_free(&reach);
    ev->fault = fault;
}

static void stop(struct ovid_group *group, bool builds_inputs)
{
    struct ovid_evaluator *ev = &group->ev;

    if (ev->fault.kind == OVID_OVERFLOW && builds_inputs)
        ovid_discard(ev, OVID_BY_OVERFLOW);
    else if (ev->fault.kind == OVID_ERROR && !ev->submitted)
        excuse_by_domain(ev);
    group->outcome = ev->fault.kind == OVID_DISCARD ? OVID_DISCARDED : OVID_FAULTED;
}

static bool do_let(struct ovid_group *group, const struct ovid_statement *statement)
{
    const struct ovid_node *target = statement->target;
    struct ovid_value value =
        target->kind == OVID_LOCAL ? pinned(group, target->name) : ovid_unset();

    if (!ovid_is_set(value))
        value = ovid_evaluate(&group->ev, statement->node);
    return ovid_is_set(value) && ovid_bind(&group->ev, target, value);
}

static bool do_set(struct ovid_evaluator *ev, const struct ovid_statement *statement)
{
    const struct ovid_node *target = statement->target;
    struct ovid_run *run = target->primed ? ev->follow_up : ev->source;
    struct ovid_value value = ovid_evaluate(ev, statement->node);

    if (target->count && ovid_is_set(value))
        value = ovid_set_part(ev, target, run->values[target->slot], value);
    if (!ovid_is_set(value))
        return false;
    ovid_run_set(ev->spec, run, target->slot, value);
    if (statement->sets_both && ev->follow_up)
        ovid_run_set(ev->spec, ev->follow_up, target->slot, value);
    return true;
}

/* A list of comparisons is true whatever they say, so it would pass unchecked. */
static bool is_condition(struct ovid_evaluator *ev, const struct ovid_node *node,
                         struct ovid_value value)
{
    if (value.type != OVID_FUNCTION && !ovid_is_array(value) &&
        !(ovid_has_items(value) && ovid_flat_count(value) && ovid_flat(value, 0).type == OVID_BOOL))
        return true;
    ovid_placed(ev, node, ovid_error(ev, "this gives %s, not a condition", ovid_type_name(value)));
    ovid_advise(ev, "for a list of conditions, write all(...) or any(...)");
    return false;
}

static bool do_assume(struct ovid_group *group, const struct ovid_statement *statement)
{
    struct ovid_evaluator *ev = &group->ev;
    struct ovid_value holds = ovid_evaluate(ev, statement->node);

    if (!ovid_is_set(holds) || !is_condition(ev, statement->node, holds))
        return false;
    if (!ovid_truth(holds)) {
        ovid_discard(ev, OVID_BY_ASSUME + ev->spec->domain_count + group->assumed);
        return false;
    }
    group->assumed++;
    return true;
}

OVID_COLD static bool take_readings(struct ovid_group *group,
                                    const struct ovid_statement *statement)
{
    struct ovid_evaluator *ev = &group->ev;

    if (!group->takes_readings || group->unchanged)
        return true;
    /* The run that goes first meets colder caches, so they take turns. */
    if (ev->spec->measures && group->repeat % 2 && ev->follow_up &&
        !ovid_is_set(ovid_run_value(ev, ev->source, OVID_OUT)))
        return false;
    bool taken = ovid_set_tolerance(ev, statement->within) &&
                 ovid_take_readings(ev, group->plan->relation, group->next, &group->readings);
    ev->tolerance.given = false;
    return taken;
}

static bool do_expect(struct ovid_group *group, const struct ovid_statement *statement)
{
    struct ovid_evaluator *ev = &group->ev;
    struct ovid_judgement *judgement = &group->judgement;

    if (OVID_UNLIKELY(statement->summary != OVID_EACH_RUN))
        return take_readings(group, statement);
    if (!ovid_set_tolerance(ev, statement->within))
        return false;
    ev->widest = group->widest && group->next < OVID_GAUGED ? group->widest[group->next] : NULL;
    bool judged = ovid_judge(ev, statement->node, judgement);
    ev->widest = NULL;
    if (!judged)
        return false;
    if (!judgement->right_node && !is_condition(ev, statement->node, judgement->left))
        return false;
    if (statement->quantifier != OVID_ALWAYS) {
        group->held |= (uint32_t)(judgement->holds && !ev->saw_nan) << statement->tally;
    } else if (OVID_LIKELY(judgement->holds)) {
        group->margin = OVID_MIN(judgement->margin, group->margin);
    } else if (!group->unchanged || (judgement->right_node && !judgement->strict)) {
        group->outcome = OVID_VIOLATED;
        return false;
    }
    ev->tolerance.given = ev->saw_nan = false;
    return true;
}

static inline bool same_inputs(const struct ovid_evaluator *ev, enum ovid_likeness likeness)
{
    for (uint32_t slot = ev->spec->input_end; slot-- > OVID_SEED;) {
        struct ovid_value a = ev->source->values[slot], b = ev->follow_up->values[slot];
        bool differ = a.type == OVID_FLOAT && b.type == OVID_FLOAT && islessgreater(a.f, b.f);
        if (differ || !ovid_alike(a, b, likeness))
            return false;
    }
    return true;
}

static bool settle_follow_up(struct ovid_group *group)
{
    struct ovid_evaluator *ev = &group->ev;

    group->unchanged = same_inputs(ev, OVID_AS_INPUTS);
    ev->follows_source = group->unchanged && same_inputs(ev, OVID_IDENTICAL);
    return !ev->spec->domain_count || ovid_run_in_domain(ev, ev->follow_up);
}

static bool perform(struct ovid_group *group, const struct ovid_statement *statement)
{
    switch (statement->action) {
    case OVID_DO_LET: return do_let(group, statement);
    case OVID_DO_SET: return do_set(&group->ev, statement);
    case OVID_DO_ASSUME: return do_assume(group, statement);
    case OVID_DO_EXPECT: return do_expect(group, statement);
    case OVID_SETTLE_SOURCE:
        return !group->ev.spec->domain_count || ovid_run_in_domain(&group->ev, group->ev.source);
    default: return settle_follow_up(group);
    }
}

void ovid_group_resume(struct ovid_group *group)
{
    const struct ovid_relation *relation = group->plan->relation;
    struct ovid_evaluator *ev = &group->ev;

    for (; group->next < relation->statement_count; group->next++) {
        const struct ovid_statement *statement = &relation->statements[group->next];
        struct ovid_stream stream = ev->chooser.stream;
        uint32_t made = ev->made_next;
        size_t recorded = ev->chooser.record ? ev->chooser.record->count : 0,
               scripted = ev->chooser.at;

        ovid_chooser_open(&ev->chooser, OVID_CHOICE_SPAN, statement);
        bool done = perform(group, statement);
        ovid_chooser_close(&ev->chooser);
        if (OVID_LIKELY(done))
            continue;
        if (group->outcome == OVID_VIOLATED)
            return;
        if (ev->fault.kind != OVID_SUSPENDED) {
            stop(group, statement->builds_inputs);
            return;
        }
        /* The statement will start over, and must draw the same values and meet the same runs. */
        ev->chooser.stream = stream;
        ev->chooser.at = scripted;
        if (ev->chooser.record)
            ev->chooser.record->count = recorded;
        ev->made_next = made;
        ev->tolerance.given = false;
        ev->busy_since = 0;
        return;
    }
    group->outcome = group->unchanged ? OVID_DISCARDED : OVID_HELD;
    ev->fault.cause = OVID_BY_NO_CHANGE;
}

void ovid_group_start(struct ovid_group *group, const struct ovid_plan *plan, uint64_t number)
{
    const struct ovid_relation *relation = plan->relation;
    const struct ovid_value *seed =
        plan->pins ? ovid_dict_find(plan->pins, ovid_string("seed")) : NULL;
    struct ovid_evaluator *ev = &group->ev;
    uint64_t key = ovid_hash_word(plan->seed, number);

    group->plan = plan;
    group->number = number;
    group->outcome = OVID_WAITING;
    group->next = group->assumed = group->held = 0;
    group->unchanged = ev->saw_nan = false;
    group->readings = (struct ovid_readings){0};
    group->margin = INFINITY;
    ovid_evaluator_reset(ev);
    ovid_chooser_start(&ev->chooser, key);
    ev->source->values[OVID_SEED] = seed ? *seed : ovid_int((int64_t)(key & INT32_MAX));
    if (OVID_UNLIKELY(group->repeat))
        ev->source->values[OVID_SEED].u =
            ovid_hash_word(seed ? seed->u : key, group->repeat) & INT32_MAX;
    if (OVID_UNLIKELY(plan->strata))
        ovid_strata_start(&ev->chooser.strata, plan->seed, number, plan->strata);
    ev->frame = ovid_items(&ev->arena, relation ? relation->frame_size : 0);
    for (uint32_t i = 0; relation && i < relation->local_count; i++)
        ev->frame[relation->locals[i].slot].type = OVID_UNSET;

    if (!draw_inputs(group) || (!relation && !ovid_run_in_domain(ev, ev->source))) {
        stop(group, true);
    } else if (!relation) {
        group->outcome = OVID_HELD;
    } else {
        ovid_chooser_switch(&ev->chooser, ovid_mix(key ^ relation->hash));
        if (relation->has_follow_up)
            ev->follow_up = ovid_run_new(ev, ev->source, 1);
        ovid_group_resume(group);
    }
}

void ovid_tally_add(struct ovid_tally *tally, const struct ovid_group_end *end)
{
    tally->runs += end->runs;
    if (end->outcome == OVID_DISCARDED) {
        tally->discarded++;
        tally->discarded_after_runs += end->runs > 0;
        tally->discards[OVID_MIN(end->cause, OVID_CAUSES - 1)]++;
        return;
    }
    tally->checked++;
    tally->least_margin = OVID_MIN(end->margin, tally->least_margin);
    for (uint32_t bits = end->held; bits; bits &= bits - 1)
        tally->held[__builtin_ctz(bits)]++;
}
