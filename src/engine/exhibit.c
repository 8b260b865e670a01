#include "engine/exhibit.h"

#include <math.h>

#include "lang/check/reach.h"
#include "subject/headers.h"

struct exhibitor {
    struct ovid_group *group;
    struct ovid_evaluator *ev;
    struct ovid_arena *arena;
};

static struct ovid_value keep(const struct exhibitor *exhibitor, struct ovid_value value)
{
    struct ovid_evaluator *ev = exhibitor->ev;

    for (uint32_t ordinal = 0; ordinal < ovid_ordinal_end(ev); ordinal++)
        if (ovid_run_at(ev, ordinal))
            value = ovid_hide_headers(ev, ovid_run_at(ev, ordinal), value);
    return ovid_value_copy(exhibitor->arena, ovid_redact(ev->spec, &ev->arena, value));
}

static const char *keep_text(const struct exhibitor *exhibitor, const char *text)
{
    return text ? ovid_as_c_string(exhibitor->arena, keep(exhibitor, ovid_string(text))) : NULL;
}

static const char *code_of(const struct exhibitor *exhibitor, struct ovid_place place)
{
    return ovid_as_c_string(exhibitor->arena, ovid_place_text(place));
}

static const char *label_of(const struct exhibitor *exhibitor, const struct ovid_run *run)
{
    const struct ovid_relation *relation = exhibitor->group->plan->relation;

    if (run->ordinal < 2)
        return run->ordinal ? "follow-up" : "source";
    for (uint32_t i = 0; i < relation->local_count; i++) {
        struct ovid_value value = exhibitor->ev->frame[relation->locals[i].slot];
        if (value.type == OVID_HANDLE && value.handle == run)
            return keep_text(exhibitor, relation->locals[i].name);
    }
    return ovid_arena_printf(exhibitor->arena, "run %u", run->ordinal - 1);
}

static struct ovid_run_shown show_run(const struct exhibitor *exhibitor, const struct ovid_run *run)
{
    struct ovid_evaluator *ev = exhibitor->ev;
    const struct ovid_run *ran =
        ovid_run_at(ev, run->ordinal == 1 && ev->follows_source ? 0 : run->ordinal);
    struct ovid_dict *measures = ovid_dict_new(&ev->arena);

    for (uint32_t slot = OVID_CPU_TIME; slot < OVID_SEED; slot++)
        if (ovid_is_set(ran->values[slot]))
            ovid_dict_set(&ev->arena, measures, ev->spec->names[slot].name, ran->values[slot]);
    return (struct ovid_run_shown){
        .label = label_of(exhibitor, run),
        .inputs = keep(exhibitor, ovid_run_inputs(ev, run)),
        .out = ran->state == OVID_DONE ? keep(exhibitor, ran->values[OVID_OUT]) : ovid_unset(),
        .measures = keep(exhibitor, ovid_dict_value(measures)),
        .failed = ran->state == OVID_FAILED,
    };
}

static struct ovid_value show_locals(const struct exhibitor *exhibitor)
{
    const struct ovid_relation *relation = exhibitor->group->plan->relation;
    struct ovid_evaluator *ev = exhibitor->ev;
    struct ovid_dict *locals = ovid_dict_new(&ev->arena);

    for (uint32_t i = 0; relation && i < relation->local_count; i++) {
        struct ovid_value value = ev->frame[relation->locals[i].slot];
        if (ovid_is_set(value) && value.type != OVID_FUNCTION && value.type != OVID_HANDLE)
            ovid_dict_set(&ev->arena, locals, relation->locals[i].name, value);
    }
    return keep(exhibitor, ovid_dict_value(locals));
}

static struct ovid_sides show_sides(const struct exhibitor *exhibitor)
{
    static const char *const symbols[] = OVID_COMPARISON_SYMBOLS;
    const struct ovid_judgement *judgement = &exhibitor->group->judgement;
    struct ovid_sides sides = {.left_text = code_of(exhibitor, judgement->left_node->place),
                               .left = keep(exhibitor, judgement->left),
                               .gap = NAN,
                               .margin = judgement->margin};

    if (!judgement->right_node)
        return sides;
    struct ovid_gap gap = ovid_gap_of(exhibitor->ev, judgement);
    sides.symbol = symbols[judgement->comparison];
    sides.right_text = code_of(exhibitor, judgement->right_node->place);
    sides.right = keep(exhibitor, judgement->right);
    sides.path = keep(exhibitor, gap.path);
    sides.left_part = keep(exhibitor, gap.left);
    sides.right_part = keep(exhibitor, gap.right);
    sides.gap = gap.left.type == OVID_BOOL && gap.right.type == OVID_BOOL ? NAN : gap.size;
    sides.allowed = gap.allowed;
    return sides;
}

static void locate(const struct exhibitor *exhibitor, struct ovid_place place,
                   struct ovid_counterexample *example)
{
    struct ovid_error at;

    if (!place.source)
        return;
    ovid_error_locate(&at, place);
    example->location =
        ovid_arena_printf(exhibitor->arena, "%s:%u:%u", at.file, at.line, at.column);
    example->code = code_of(exhibitor, place);
}

struct ovid_place ovid_place_of_fault(const struct ovid_evaluator *ev)
{
    for (uint32_t ordinal = 0; ordinal < ovid_ordinal_end(ev); ordinal++) {
        const struct ovid_run *run = ovid_run_at(ev, ordinal);
        if (run && run->state == OVID_FAILED && run->fault->message == ev->fault.message)
            return run->fault->place;
    }
    return ev->fault.place;
}

static bool subject_reads_seed(const struct ovid_spec *spec)
{
    struct ovid_reach reach;

    ovid_reach_init(&reach, spec);
    for (uint32_t i = 0; i < spec->key_count; i++)
        ovid_reach_node(&reach, spec->keys[i].node);
    bool reads = reach.reads[OVID_SEED] || ovid_spec_key(spec, "stochastic");
    ovid_reach_free(&reach);
    return reads;
}

struct ovid_counterexample *ovid_exhibit(struct ovid_group *group, struct ovid_arena *arena)
{
    struct ovid_evaluator *ev = &group->ev;
    struct exhibitor exhibitor = {group, ev, arena};
    struct ovid_counterexample *example = OVID_NEW(arena, struct ovid_counterexample, 1);

    for (uint32_t ordinal = 0; ordinal < ovid_ordinal_end(ev); ordinal++)
        if (ovid_run_at(ev, ordinal))
            OVID_APPEND(arena, example->runs, example->run_count,
                        show_run(&exhibitor, ovid_run_at(ev, ordinal)));
    example->locals = show_locals(&exhibitor);
    example->seed = ev->source->values[OVID_SEED].i;
    example->uses_seed = subject_reads_seed(ev->spec);
    example->group = group->number;
    example->sides.gap = NAN;
    if (group->outcome == OVID_VIOLATED) {
        example->reason = OVID_VIOLATION;
        example->statement = group->next;
        example->sides = show_sides(&exhibitor);
        locate(&exhibitor, group->plan->relation->statements[group->next].place, example);
    } else if (group->outcome == OVID_FAULTED) {
        example->reason = ev->fault.kind == OVID_CRASH     ? OVID_CRASHED
                          : ev->fault.kind == OVID_TIMEOUT ? OVID_TIMED_OUT
                                                           : OVID_ERRED;
        example->message = keep_text(&exhibitor, ev->fault.message);
        example->hint = keep_text(&exhibitor, ev->fault.hint);
        locate(&exhibitor, ovid_place_of_fault(ev), example);
    }
    return example;
}

struct ovid_counterexample *ovid_exhibit_claim(struct ovid_group *group, uint32_t statement,
                                               uint32_t reading,
                                               const struct ovid_estimate *estimate,
                                               struct ovid_arena *arena)
{
    static const char *const symbols[] = OVID_COMPARISON_SYMBOLS;
    static const char *const summaries[] = {"mean", "variance", "share", "mean"};
    struct exhibitor exhibitor = {group, &group->ev, arena};
    struct ovid_counterexample *example = ovid_exhibit(group, arena);

    *example = (struct ovid_counterexample){.reason = OVID_VIOLATION,
                                            .runs = example->runs,
                                            .run_count = example->run_count,
                                            .locals = example->locals,
                                            .seed = example->seed,
                                            .uses_seed = estimate->quantity != OVID_SHARE_HELD,
                                            .group = example->group,
                                            .sides = {.gap = NAN}};
    locate(&exhibitor, group->plan->relation->statements[statement].place, example);
    if (reading >= group->readings.count || estimate->quantity == OVID_SHARE_HELD)
        return example;
    const struct ovid_reading_source *source = &group->readings.sources[reading];
    const char *summary = summaries[estimate->quantity];
    example->sides = (struct ovid_sides){
        .left_text =
            ovid_arena_printf(arena, "%s of %s", summary, code_of(&exhibitor, source->left->place)),
        .symbol = symbols[group->readings.items[reading].comparison],
        .right_text = ovid_arena_printf(arena, "%s of %s", summary,
                                        code_of(&exhibitor, source->right->place)),
        .left = ovid_float(estimate->interval.left),
        .right = ovid_float(estimate->interval.right),
        .path = keep(&exhibitor, source->path),
        .gap = NAN,
        .allowed = estimate->interval.allowed,
        .margin = -fabs(estimate->interval.value)};
    example->sides.left_part = example->sides.left;
    example->sides.right_part = example->sides.right;
    return example;
}

static bool is_nan(struct ovid_value value)
{
    return value.type == OVID_FLOAT && isnan(value.f);
}

const char *ovid_float_hint(const struct ovid_sides *sides, const struct ovid_sides *worst,
                            struct ovid_arena *arena)
{
    if (is_nan(sides->left_part) || is_nan(sides->right_part))
        return "NaN satisfies no comparison but `!=`; if it is a right answer here, test for it "
               "with `isnan` or rule the input out with `assume`";
    if (!(sides->gap > 0) ||
        (sides->left_part.type != OVID_FLOAT && sides->right_part.type != OVID_FLOAT))
        return NULL;
    /* Shrinking narrows every gap, so it is the widest that tells rounding from a fault. */
    const struct ovid_sides *widest = worst ? worst : sides;
    double size =
        fmax(fabs(ovid_as_double(widest->left_part)), fabs(ovid_as_double(widest->right_part)));
    if (!strchr(sides->symbol, '~'))
        return widest->gap <= 1e-9 * fmax(size, 1)
                   ? "this may be rounding alone; `~=`, `<~` and `>~` allow for it"
                   : NULL;
    if (widest->gap < 1e-9 && size < 1e-3 && widest->allowed <= 1e-3 * size + 1e-300)
        return ovid_arena_printf(arena,
                                 "near zero a relative tolerance allows almost nothing; if this is "
                                 "rounding, add an absolute one: `within %g`",
                                 pow(10, ceil(log10(fmax(widest->gap, 1e-14))) + 2));
    return NULL;
}
