#include "lang/runs.h"

#include "lang/bulk.h"

void ovid_run_fail(struct ovid_evaluator *ev, struct ovid_run *run)
{
    struct ovid_fault *fault = OVID_NEW(&ev->arena, struct ovid_fault, 1);

    *fault = ev->fault;
    run->fault = fault;
    run->state = OVID_FAILED;
    ev->running--;
    /* The subject never saw inputs that did not fit it. */
    if (fault->kind == OVID_DISCARD)
        ev->submitted--;
}

void ovid_run_start(struct ovid_evaluator *ev, struct ovid_run *run)
{
    if (run == ev->follow_up && ev->follows_source)
        run = ev->source;
    if (run->state != OVID_IDLE)
        return;
    run->state = OVID_RUNNING;
    ev->running++;
    ev->submitted++;
    ev->runner->submit(ev->runner, ev, run);
}

static inline struct ovid_value await(struct ovid_evaluator *ev, struct ovid_run *run,
                                      uint32_t slot)
{
    if (run == ev->follow_up && ev->follows_source)
        run = ev->source;
    ovid_run_start(ev, run);
    while (OVID_UNLIKELY(run->state != OVID_DONE)) {
        if (run->state == OVID_FAILED) {
            ev->fault = *run->fault;
            return ovid_unset();
        }
        if (ev->may_suspend) {
            ev->fault.kind = OVID_SUSPENDED;
            return ovid_unset();
        }
        ev->runner->collect(ev->runner);
    }
    return run->values[slot];
}

__attribute__((noinline)) static struct ovid_value compute_let(struct ovid_evaluator *ev,
                                                               struct ovid_run *run, uint32_t slot)
{
    if (!ovid_enter(ev))
        return ovid_unset();

    /* A `let` is the same whichever `expect` reads it first. */
    bool given = ev->tolerance.given;
    double *widest = ev->widest;
    ev->tolerance.given = false;
    ev->widest = NULL;
    run->values[slot] = ovid_evaluate_definition(ev, &ev->spec->names[slot], run, NULL, 0);
    ev->widest = widest;
    ev->tolerance.given = given;
    ovid_leave(ev);
    return run->values[slot];
}

struct ovid_value ovid_run_compute(struct ovid_evaluator *ev, struct ovid_run *run, uint32_t slot)
{
    return slot < OVID_SEED ? await(ev, run, slot) : compute_let(ev, run, slot);
}

struct ovid_value ovid_evaluate_run_value(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    return ovid_run_value(ev, node->primed ? ev->follow_up : ev->run, node->slot);
}

/* Whatever overflows here was to become an input, or to judge one. */
static struct ovid_value discard_overflow(struct ovid_evaluator *ev)
{
    return ev->fault.kind == OVID_OVERFLOW ? ovid_discard(ev, OVID_BY_OVERFLOW) : ovid_unset();
}

bool ovid_run_in_domain(struct ovid_evaluator *ev, struct ovid_run *run)
{
    for (uint32_t i = 0; i < ev->spec->domain_count; i++) {
        bool given = ev->tolerance.given;
        ev->tolerance.given = false;
        struct ovid_value holds = ovid_evaluate_definition(ev, &ev->spec->domain[i], run, NULL, 0);
        ev->tolerance.given = given;
        if (!ovid_is_set(holds) || !ovid_truth(holds)) {
            ovid_is_set(holds) ? ovid_discard(ev, OVID_BY_ASSUME + i) : discard_overflow(ev);
            return false;
        }
    }
    return true;
}

struct ovid_value ovid_evaluate_new_run(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    struct ovid_run *run = ovid_run_new(ev, ev->source, 0);

    for (uint32_t i = 0; i < node->count; i++) {
        struct ovid_value value = ovid_evaluate(ev, node->kids[i]);
        if (!ovid_is_set(value))
            return discard_overflow(ev);
        run->values[node->kids[i]->target] = value;
    }
    /* A statement that is repeated after a suspension must meet the runs that it made. */
    if (ev->made_next == ev->made_count) {
        if (!ovid_run_in_domain(ev, run))
            return ovid_unset();
        run->ordinal = ovid_ordinal_end(ev);
        OVID_APPEND(&ev->arena, ev->made, ev->made_count, run);
    }
    return (struct ovid_value){.type = OVID_HANDLE, .handle = ev->made[ev->made_next++]};
}

struct ovid_value ovid_evaluate_run_field(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    struct ovid_value handle = ovid_evaluate(ev, node->kids[0]);

    return ovid_is_set(handle) ? ovid_run_value(ev, handle.handle, node->slot) : handle;
}

static struct ovid_dict *inputs_of(struct ovid_evaluator *ev, const struct ovid_run *run)
{
    struct ovid_dict *dict = ovid_dict_new(&ev->arena);

    for (uint32_t slot = OVID_FIRST_INPUT; slot < ev->spec->input_end; slot++)
        if (ovid_is_set(run->values[slot]))
            ovid_dict_set(&ev->arena, dict, ev->spec->names[slot].name, run->values[slot]);
    return dict;
}

struct ovid_value ovid_run_inputs(struct ovid_evaluator *ev, const struct ovid_run *run)
{
    return ovid_dict_value(inputs_of(ev, run));
}

struct ovid_value ovid_evaluate_run_record(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    struct ovid_value handle = ovid_evaluate(ev, node->kids[0]);

    if (!ovid_is_set(handle) || !ovid_is_set(ovid_run_value(ev, handle.handle, OVID_OUT)))
        return ovid_unset();
    struct ovid_run *run = handle.handle;
    struct ovid_dict *record = inputs_of(ev, run);
    for (uint32_t slot = 0; slot < ev->spec->let_end; slot++) {
        /* A `let` that makes no sense for this run is left out, and fails only if it is read. */
        struct ovid_value value =
            slot < ev->spec->input_end ? run->values[slot] : ovid_run_value(ev, run, slot);
        if (ovid_is_set(value) && value.type != OVID_FUNCTION)
            ovid_dict_set(&ev->arena, record, ev->spec->names[slot].name, value);
    }
    return ovid_placed(ev, node, ovid_bounded(ev, ovid_dict_value(record)));
}

static struct ovid_value redact_text(struct ovid_arena *arena, struct ovid_value text,
                                     struct ovid_value secret)
{
    struct ovid_buffer kept = {0};
    const char *at = text.text, *found;

    while (text.size && secret.size &&
           (found = memmem(at, text.size - (size_t)(at - text.text), secret.text, secret.size))) {
        ovid_buffer_add(&kept, at, (size_t)(found - at));
        ovid_buffer_puts(&kept, "<secret>");
        at = found + secret.size;
    }
    if (kept.size) {
        ovid_buffer_add(&kept, at, text.size - (size_t)(at - text.text));
        text.text = ovid_arena_copy(arena, kept.data, kept.size);
        text.size = (uint32_t)kept.size;
    }
    ovid_buffer_free(&kept);
    return text;
}

struct ovid_value ovid_hide(struct ovid_value secrets, struct ovid_arena *arena,
                            struct ovid_value value)
{
    if (!secrets.size)
        return value;
    if (ovid_is_string(value)) {
        for (uint32_t i = 0; i < secrets.size; i++)
            value = redact_text(arena, value, secrets.items[i]);
    } else if (value.type == OVID_LIST) {
        struct ovid_value *items = ovid_items(arena, value.size);
        for (uint32_t i = 0; i < value.size; i++)
            items[i] = ovid_hide(secrets, arena, value.items[i]);
        value.items = items;
    } else if (value.type == OVID_DICT) {
        struct ovid_dict *dict = ovid_dict_new(arena);
        for (uint32_t i = 0; i < value.size; i++)
            ovid_dict_put(arena, dict, ovid_hide(secrets, arena, value.dict->keys[i]),
                          ovid_hide(secrets, arena, value.dict->values[i]));
        value = ovid_dict_value(dict);
    }
    return value;
}

struct ovid_value ovid_redact(const struct ovid_spec *spec, struct ovid_arena *arena,
                              struct ovid_value value)
{
    return ovid_hide(ovid_list(spec->secrets, spec->secret_count), arena, value);
}
