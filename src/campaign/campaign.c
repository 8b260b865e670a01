#include "campaign/campaign.h"

#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/suggest.h"
#include "engine/repeats.h"
#include "value/write.h"

unsigned ovid_default_jobs(void)
{
    cpu_set_t cores;

    return sched_getaffinity(0, sizeof cores, &cores) == 0
               ? OVID_MIN(CPU_COUNT(&cores), OVID_MAX_JOBS)
               : 1;
}

uint64_t ovid_random_seed(void)
{
    return arc4random() >> 1;
}

static const char strategies[][8] = {
    [OVID_RANDOM] = "random", [OVID_LATIN] = "latin", [OVID_GUIDED] = "guided"};

bool ovid_choose_strategy(struct ovid_settings *settings, const char *name, struct ovid_error *err)
{
    for (size_t i = 0; i < OVID_COUNT(strategies); i++) {
        if (strcmp(name, strategies[i]) == 0) {
            settings->strategy = (enum ovid_strategy)i;
            return true;
        }
    }
    return ovid_fail(err, "the strategy is random, latin or guided, not `%s`", name);
}

bool ovid_campaign_chooses(const struct ovid_campaign *campaign,
                           const struct ovid_relation *relation)
{
    for (uint32_t i = 0; i < campaign->only_count; i++)
        if (strcmp(campaign->only[i], relation->name) == 0)
            return true;
    return campaign->only_count == 0;
}

static bool offer(struct ovid_suggestion *suggestion, const char *name)
{
    ovid_suggest(suggestion, name, strlen(name));
    return strcmp(suggestion->typed, name) == 0;
}

static bool has_relation(const struct ovid_spec *spec, const char *name, struct ovid_error *err)
{
    struct ovid_suggestion suggestion = {.typed = name};

    for (uint32_t i = 0; i < spec->relation_count; i++)
        if (offer(&suggestion, spec->relations[i].name))
            return true;
    ovid_fail(err, "%s has no relation `%s`", spec->source->path, name);
    struct ovid_buffer names = {0};
    for (uint32_t i = 0; i < spec->relation_count; i++)
        ovid_buffer_printf(&names, " %s", spec->relations[i].name);
    ovid_hint(err, "its relations are:%s", ovid_buffer_text(&names));
    ovid_buffer_free(&names);
    return ovid_hint_suggestion(err, &suggestion);
}

static bool can_pin(const struct ovid_spec *spec, const char *name, struct ovid_value value,
                    struct ovid_error *err)
{
    struct ovid_suggestion suggestion = {.typed = name};

    if (strcmp(name, "seed") == 0)
        return (value.type == OVID_INT && value.u <= INT32_MAX) ||
               ovid_fail(err, "a run's seed is an int from 0 to %d", INT32_MAX);
    for (uint32_t slot = OVID_FIRST_INPUT; slot < spec->input_end; slot++)
        if (offer(&suggestion, spec->names[slot].name))
            return true;
    for (uint32_t i = 0; i < spec->relation_count; i++) {
        for (uint32_t j = 0; j < spec->relations[i].local_count; j++) {
            const struct ovid_local *local = &spec->relations[i].locals[j];
            if (!offer(&suggestion, local->name))
                continue;
            for (uint32_t k = 0;
                 !local->is_run && !local->is_function && k < spec->relations[i].statement_count;
                 k++) {
                const struct ovid_statement *statement = &spec->relations[i].statements[k];
                if (statement->action == OVID_DO_LET && statement->target->kind == OVID_LOCAL &&
                    statement->target->slot == local->slot)
                    return true;
            }
            return ovid_fail(
                err, "`%s` cannot be pinned: it is a run, a function, or part of a pattern", name);
        }
    }
    ovid_fail(err, "cannot pin `%s`: it is no input, and no relation's `let`", name);
    return ovid_hint_suggestion(err, &suggestion);
}

bool ovid_campaign_fits(const struct ovid_campaign *campaign, const struct ovid_spec *spec,
                        struct ovid_error *err)
{
    const struct ovid_dict *pins = campaign->settings.pins;
    struct ovid_arena arena = {0};
    bool fits = true;

    for (uint32_t i = 0; fits && i < campaign->only_count; i++)
        fits = has_relation(spec, campaign->only[i], err);
    for (uint32_t i = 0; fits && pins && i < pins->size; i++)
        fits = can_pin(spec, ovid_as_c_string(&arena, pins->keys[i]), pins->values[i], err);
    ovid_arena_free(&arena);
    return fits;
}

/* Quoted so that a shell takes it as one word of plain text. */
static void add_word(struct ovid_buffer *out, const char *word)
{
    bool plain =
        word[0] &&
        !word[strspn(word,
                     "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./=:,@")];

    ovid_buffer_puts(out, plain ? "" : "'");
    for (; *word; word++)
        ovid_buffer_add(out, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    ovid_buffer_puts(out, plain ? "" : "'");
}

static const char *reproduction(const struct ovid_campaign *campaign,
                                const struct ovid_finding *finding, struct ovid_arena *arena)
{
    const struct ovid_settings *settings = &campaign->settings;
    const struct ovid_counterexample *example = finding->counterexample;
    const char *path = campaign->subject->spec->source->path;
    bool unstable = example && example->failed_reruns < example->reruns;
    bool alone = example && !unstable && !finding->needs_all_groups;
    uint64_t first = alone ? example->group : settings->first;
    struct ovid_buffer out = {0}, pin = {0};

    add_word(&out, campaign->program);
    ovid_buffer_puts(&out, path[0] == '-' ? " run ./" : " run ");
    add_word(&out, path);
    ovid_buffer_puts(&out, " --only ");
    add_word(&out, finding->name);
    ovid_buffer_printf(&out, " --seed %" PRIu64, settings->seed);
    if (first)
        ovid_buffer_printf(&out, " --first %" PRIu64, first);
    /* A failure that depends on earlier runs needs them all, in one process. */
    ovid_buffer_printf(
        &out, " --groups %" PRIu64 "%s",
        alone ? 1
        : settings->groups
            ? settings->groups
            : OVID_MAX(finding->tally.checked, finding->statistics ? OVID_FEWEST_PAIRS_IN_ALL : 1),
        unstable ? " --jobs 1" : "");
    if (settings->strategy != OVID_RANDOM)
        ovid_buffer_printf(&out, " --strategy %s", strategies[settings->strategy]);
    if (settings->false_alarms > 0)
        ovid_buffer_printf(&out, " --false-alarms %g%%", 100 * settings->false_alarms);
    for (uint32_t i = 0; settings->pins && i < settings->pins->size; i++, pin.size = 0) {
        ovid_write(&pin, settings->pins->keys[i], OVID_STR);
        ovid_buffer_putc(&pin, '=');
        ovid_write(&pin, settings->pins->values[i], OVID_SPEC);
        ovid_buffer_puts(&out, " --pin ");
        add_word(&out, ovid_buffer_text(&pin));
    }
    ovid_buffer_puts(&out, settings->shrink_pins ? " --shrink-pins" : "");
    const char *command = ovid_arena_copy(arena, out.data, out.size);
    ovid_buffer_free(&out);
    ovid_buffer_free(&pin);
    return command;
}

const struct ovid_definition *ovid_campaign_lacks(const struct ovid_campaign *campaign,
                                                  const struct ovid_spec *spec)
{
    const struct ovid_dict *pins = campaign->settings.pins;

    for (const struct ovid_definition *input = spec->names + OVID_FIRST_INPUT;
         input < spec->names + spec->input_end; input++)
        if (!input->node && !input->optional &&
            !(pins && ovid_dict_find(pins, ovid_string(input->name))))
            return input;
    return NULL;
}

static bool can_draw(const struct ovid_campaign *campaign, const struct ovid_spec *spec,
                     struct ovid_error *err)
{
    const struct ovid_definition *input = ovid_campaign_lacks(campaign, spec);

    if (!input)
        return true;
    ovid_fail_at(err, input->place, "nothing says how to draw `%s`", input->name);
    return ovid_hint(err, "write `input %s = ...`, or give it a value with --pin", input->name);
}

static bool chooses_after(const struct ovid_campaign *campaign, uint32_t index)
{
    const struct ovid_spec *spec = campaign->subject->spec;

    while (++index < spec->relation_count)
        if (ovid_campaign_chooses(campaign, &spec->relations[index]))
            return true;
    return false;
}

bool ovid_campaign_run(const struct ovid_campaign *campaign, struct ovid_result *result,
                       struct ovid_error *err)
{
    const struct ovid_spec *spec = campaign->subject->spec;
    struct ovid_arena *arena = &result->arena;
    struct ovid_engine engine;
    double started = ovid_now();
    bool able = ovid_campaign_fits(campaign, spec, err) && can_draw(campaign, spec, err);

    result->spec = ovid_arena_printf(arena, "%s", spec->source->path);
    result->seed = campaign->settings.seed;
    result->findings = OVID_NEW(arena, struct ovid_finding, spec->relation_count);
    ovid_engine_init(&engine, campaign->subject, &campaign->settings);
    for (uint32_t i = 0; able && i < spec->relation_count; i++) {
        struct ovid_finding *finding = &result->findings[result->count];
        if (!ovid_campaign_chooses(campaign, &spec->relations[i]))
            continue;
        ovid_reuse_next_relation(&engine.reuse, !chooses_after(campaign, i));
        if (!(able = ovid_engine_check(&engine, &spec->relations[i], arena, finding, err)))
            continue;
        if (campaign->program && (finding->verdict == OVID_FAIL || finding->counterexample))
            finding->reproduce = reproduction(campaign, finding, arena);
        result->count++;
        ovid_notify(&campaign->settings, OVID_DECIDED, finding);
    }
    able = able && ovid_engine_finish(&engine, err);
    ovid_engine_free(&engine);
    result->interrupted = ovid_interrupted(&campaign->settings);
    result->seconds = ovid_now() - started;
    return able;
}
