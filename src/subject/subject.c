#include "subject/subject.h"

#include <stdlib.h>

#include "base/files.h"
#include "base/suggest.h"
#include "lang/check/flow.h"
#include "subject/keys.h"

#define COMMON_KEYS "timeout stochastic"

static const struct ovid_subject_kind *const kinds[] = {
    &ovid_function_kind, &ovid_command_kind, &ovid_python_kind, &ovid_worker_kind, &ovid_url_kind};

static const struct ovid_subject_kind *find_kind(const struct ovid_spec *spec,
                                                 struct ovid_error *err)
{
    const struct ovid_subject_kind *found = NULL;

    for (size_t i = 0; i < OVID_COUNT(kinds); i++) {
        const struct ovid_definition *key = ovid_spec_key(spec, kinds[i]->key);
        if (key && found) {
            ovid_fail_at(err, key->place, "a subject is either a `%s` or a `%s`", found->key,
                         key->name);
            return NULL;
        }
        found = key ? kinds[i] : found;
    }
    if (found)
        return found;
    if (spec->subject.source)
        ovid_fail_at(err, spec->subject, "the subject does not say what to run");
    else
        ovid_fail(err, "%s has no subject", spec->source->path);
    ovid_hint(err, "write subject { command = [\"./program\"] } or subject { function = \"double "
                   "f(double x)\" ... }");
    for (uint32_t i = 0; i < spec->key_count; i++) {
        struct ovid_suggestion suggestion = {.typed = spec->keys[i].name};
        for (size_t j = 0; j < OVID_COUNT(kinds); j++)
            ovid_suggest_words(&suggestion, kinds[j]->key);
        if (suggestion.best[0])
            ovid_fail_at(err, spec->keys[i].place, "a subject has no key `%s`", suggestion.typed);
        ovid_hint_suggestion(err, &suggestion);
    }
    return NULL;
}

static bool check_key(const struct ovid_subject_kind *kind, const struct ovid_definition *key,
                      struct ovid_error *err)
{
    static const char *const locals[] = OVID_KEY_LOCAL_NAMES;
    struct ovid_suggestion suggestion = {.typed = key->name};
    unsigned foreign = key->key_locals & ~kind->output_locals;

    if (!kind->key)
        return ovid_is_one_of(key->name, COMMON_KEYS) ||
               ovid_fail_at(err, key->place, "the subject is a callback, so it has no key `%s`",
                            key->name);
    if (foreign)
        return ovid_fail_at(err, key->place, "a `%s` subject has no `%s`", kind->key,
                            locals[__builtin_ctz(foreign)]);
    if (strcmp(key->name, kind->key) == 0 || ovid_is_one_of(key->name, kind->further_keys) ||
        ovid_is_one_of(key->name, COMMON_KEYS))
        return true;
    ovid_fail_at(err, key->place, "a `%s` subject has no key `%s`", kind->key, key->name);
    ovid_hint(err, "its keys are: %s %s", kind->further_keys, COMMON_KEYS);
    ovid_suggest_words(&suggestion, kind->further_keys);
    ovid_suggest_words(&suggestion, COMMON_KEYS);
    return ovid_hint_suggestion(err, &suggestion);
}

static bool read_common_keys(struct ovid_subject *subject, struct ovid_error *err)
{
    const struct ovid_definition *stochastic = ovid_spec_key(subject->spec, "stochastic");
    const struct ovid_definition *timeout = subject->timeout =
        ovid_spec_key(subject->spec, "timeout");

    if (stochastic &&
        !(ovid_key_is_constant(stochastic) && stochastic->node->value.type == OVID_BOOL))
        return ovid_fail_at(err, stochastic->node->place, "`stochastic` is True or False");
    subject->stochastic = stochastic && stochastic->node->value.i;
    if (timeout && ovid_key_is_constant(timeout) && !ovid_is_duration(timeout->node->value))
        return ovid_fail_at(err, timeout->node->place, "`timeout` is a number of seconds above 0");
    return true;
}

static bool prepare(struct ovid_subject *subject, struct ovid_error *err)
{
    const struct ovid_spec *spec = subject->spec;
    struct ovid_reach reach;
    bool sound = true;

    ovid_reach_init(&reach, spec);
    for (uint32_t i = 0; sound && i < spec->key_count; i++) {
        sound = check_key(subject->kind, &spec->keys[i], err);
        ovid_reach_node(&reach, spec->keys[i].node);
    }
    sound = sound && read_common_keys(subject, err) &&
            subject->kind->prepare(subject, &reach, err) && ovid_check_changes(spec, &reach, err);
    subject->reads_seed = reach.reads[OVID_SEED];
    ovid_reach_free(&reach);
    return sound;
}

struct ovid_subject *ovid_subject_new(const struct ovid_spec *spec, struct ovid_error *err)
{
    const struct ovid_subject_kind *kind = find_kind(spec, err);

    return kind ? ovid_subject_of_kind(spec, kind, err) : NULL;
}

struct ovid_subject *ovid_subject_of_kind(const struct ovid_spec *spec,
                                          const struct ovid_subject_kind *kind,
                                          struct ovid_error *err)
{
    struct ovid_subject *subject = ovid_alloc(kind->size);
    *subject = (struct ovid_subject){.runner = kind->runner,
                                     .kind = kind,
                                     .spec = spec,
                                     .window = 1,
                                     .at_once = 1,
                                     .timeout_cap = INFINITY};
    if (prepare(subject, err))
        return subject;
    ovid_subject_free(subject);
    return NULL;
}

void ovid_subject_free(struct ovid_subject *subject)
{
    if (!subject)
        return;
    if (subject->temporary)
        ovid_remove_tree(subject->temporary);
    ovid_arena_free(&subject->arena);
    free(subject);
}
