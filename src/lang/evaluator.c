#include "lang/evaluator.h"

#include "base/clock.h"
#include "lang/builtins/regex.h"
#include "lang/runs.h"
#include "value/write.h"

/* Half of the usual 8 MiB, which leaves room for the tallest expression and a subject. */
enum { STACK_BUDGET = 4 << 20, SHOWN_WIDTH = 80, SHORT_TEXT = 4096 };

void ovid_evaluator_init(struct ovid_evaluator *ev, const struct ovid_spec *spec,
                         struct ovid_runner *runner)
{
    *ev = (struct ovid_evaluator){.spec = spec, .runner = runner};
    ovid_evaluator_reset(ev);
}

void ovid_evaluator_free(struct ovid_evaluator *ev)
{
    ovid_regexes_free(ev->regexes);
    ovid_buffer_free(&ev->scratch);
    ovid_arena_free(&ev->arena);
}

void ovid_evaluator_reset(struct ovid_evaluator *ev)
{
    ovid_arena_reset(&ev->arena);
    ev->fault.kind = OVID_NO_FAULT;
    ev->made_count = ev->made_next = ev->running = ev->submitted = 0;
    ev->calls = ev->cursors_used = 0;
    ev->follows_source = ev->tolerance.given = false;
    ev->busy_since = 0;
    ev->scratch.size = 0;
    ev->bulks = NULL;
    ev->run = ev->source = ovid_run_new(ev, NULL, 0);
    ev->follow_up = NULL;
}

struct ovid_value ovid_evaluate_definition(struct ovid_evaluator *ev,
                                           const struct ovid_definition *definition,
                                           struct ovid_run *run, const struct ovid_value *locals,
                                           uint32_t count)
{
    struct ovid_value frame[definition->frame_size + 1], *outer_frame = ev->frame;
    struct ovid_run *outer_run = ev->run;

    for (uint32_t i = 0; i < count; i++)
        frame[i] = locals[i];
    ev->frame = frame;
    ev->run = run;
    struct ovid_value value = ovid_evaluate(ev, definition->node);
    ev->frame = outer_frame;
    ev->run = outer_run;
    return value;
}

static const char *format_text(struct ovid_evaluator *ev, const char *format, va_list args)
    OVID_PRINTF(2, 0);
static const char *format_text(struct ovid_evaluator *ev, const char *format, va_list args)
{
    size_t start = ev->scratch.size;

    ovid_buffer_vprintf(&ev->scratch, format, args);
    const char *text =
        ovid_arena_copy(&ev->arena, ev->scratch.data + start, ev->scratch.size - start);
    ev->scratch.size = start;
    return text;
}

struct ovid_value ovid_raise(struct ovid_evaluator *ev, enum ovid_fault_kind kind,
                             const char *format, ...)
{
    va_list args;

    va_start(args, format);
    ev->fault = (struct ovid_fault){.kind = kind, .message = format_text(ev, format, args)};
    va_end(args);
    return ovid_unset();
}

struct ovid_value ovid_advise(struct ovid_evaluator *ev, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    ev->fault.hint = format_text(ev, format, args);
    va_end(args);
    return ovid_unset();
}

struct ovid_value ovid_discard(struct ovid_evaluator *ev, uint32_t cause)
{
    ev->fault = (struct ovid_fault){
        .kind = OVID_DISCARD, .cause = cause, .message = "no such value could be drawn"};
    return ovid_unset();
}

struct ovid_value ovid_overflow(struct ovid_evaluator *ev)
{
    ev->fault =
        (struct ovid_fault){.kind = OVID_OVERFLOW,
                            .message = "the result does not fit in a 64-bit int",
                            .hint = "ints run from -2**63 to 0xFFFFFFFFFFFFFFFF at every step: "
                                    "compute with floats, or narrow the inputs' ranges"};
    return ovid_unset();
}

bool ovid_fault_to_error(const struct ovid_fault *fault, struct ovid_error *err)
{
    ovid_fail_at(err, fault->place, "%s", fault->message);
    return fault->hint && ovid_hint(err, "%s", fault->hint);
}

const char *ovid_show(struct ovid_evaluator *ev, struct ovid_value value)
{
    struct ovid_buffer text = {0};

    ovid_write_brief(&text, ovid_redact(ev->spec, &ev->arena, value), SHOWN_WIDTH);
    const char *shown = ovid_arena_copy(&ev->arena, text.data, text.size);
    ovid_buffer_free(&text);
    return shown;
}

bool ovid_check_limits(struct ovid_evaluator *ev)
{
    double tick = ovid_clock(CLOCK_MONOTONIC_COARSE), now = ev->busy_since;

    /* CPU time does not depend on the machine's load, but costs a system call to read. */
    if (tick != ev->last_tick)
        now = ovid_clock(CLOCK_THREAD_CPUTIME_ID);
    ev->last_tick = tick;
    if (ev->busy_since == 0)
        ev->busy_since = now;
    if (ev->arena.size > OVID_MAX_MEMORY)
        ovid_error(ev, "one group's values need more than %d MiB", OVID_MAX_MEMORY >> 20);
    else if (now - ev->busy_since > OVID_MAX_SECONDS)
        ovid_error(ev, "this has been evaluating for more than %d seconds", OVID_MAX_SECONDS);
    else
        return true;
    return false;
}

bool ovid_enter(struct ovid_evaluator *ev)
{
    const char *here = __builtin_frame_address(0);

    if (ev->calls == 0)
        ev->stack_base = here;
    if (ev->calls >= OVID_MAX_CALLS || ev->stack_base - here > STACK_BUDGET) {
        ovid_error(ev, "calls nest more than %u deep", ev->calls);
        ovid_advise(ev, "give the recursion a case that ends it");
        return false;
    }
    if (!ovid_step(ev))
        return false;
    ev->calls++;
    return true;
}

static bool items_fit(struct ovid_evaluator *ev, ovid_wide count)
{
    if (OVID_UNLIKELY(count > OVID_MAX_ITEMS)) {
        ovid_error(ev, "a list can have at most %d items", OVID_MAX_ITEMS);
        return false;
    }
    return OVID_LIKELY(ev->arena.size <= OVID_MAX_MEMORY) || ovid_check_limits(ev);
}

struct ovid_value *ovid_new_items(struct ovid_evaluator *ev, ovid_wide count)
{
    return items_fit(ev, count) ? ovid_items(&ev->arena, (size_t)count) : NULL;
}

bool ovid_push(struct ovid_evaluator *ev, struct ovid_value *list, struct ovid_value item)
{
    struct ovid_value *items = (struct ovid_value *)list->items;

    if (!ovid_is_set(item) || !items_fit(ev, list->size + 1))
        return false;
    OVID_APPEND(&ev->arena, items, list->size, item);
    list->items = items;
    return true;
}

bool ovid_text_fits(struct ovid_evaluator *ev, ovid_wide size)
{
    if (OVID_UNLIKELY(size > OVID_MAX_TEXT)) {
        ovid_error(ev, "text can be at most %d MiB long", OVID_MAX_TEXT >> 20);
        return false;
    }
    return items_fit(ev, 0);
}

struct ovid_value ovid_take_text(struct ovid_evaluator *ev, size_t start)
{
    size_t end = ev->scratch.size;

    ev->scratch.size = start;
    /* Writers stop once the whole buffer is too long, so a shorter part of it may be cut off. */
    if (end >= SHORT_TEXT && !ovid_text_fits(ev, end))
        return ovid_unset();
    return end == start ? ovid_string("")
                        : ovid_text_copy(&ev->arena, ev->scratch.data + start, end - start);
}
