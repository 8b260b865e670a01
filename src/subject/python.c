/* A subject that is a Python function, called by adapter.py in a long-lived interpreter. */
#include <stdlib.h>

#include "lang/check/flow.h"
#include "lang/check/resolve.h"
#include "subject/pipeline.h"
#include "subject/pyvalue.h"

enum { IMPORT_SECONDS = 600 };

/* The first byte of an answer. */
enum { RETURNED = 'R', RAISED = 'E', EXITED = 'X' };

static const char adapter[] = {
#include "subject/adapter.py.inc"
    0};

/* The slots that make a call's arguments, in order. */
struct terms {
    uint32_t *slots, count;
};

static bool describe(struct ovid_keys *keys, struct ovid_program *program)
{
    struct ovid_evaluator *ev = keys->ev;
    const struct ovid_definition *key = ovid_spec_key(ev->spec, "python"),
                                 *interpreter = ovid_spec_key(ev->spec, "interpreter");
    char **words = ovid_key_words(keys, interpreter, true),
         **inherited = words ? ovid_key_environment(keys, ovid_spec_key(ev->spec, "env")) : NULL;
    char *target = inherited ? ovid_key_word(keys, key, ovid_key_value(keys, key)) : NULL;
    const char **argv = NULL, **env = NULL;
    size_t count = 0, env_count = 0;
    bool hash_seeded = false;

    if (!target)
        return false;
    for (; *words; words++)
        OVID_APPEND(&ev->arena, argv, count, *words);
    /* Without -B, a file that is edited within the second could be served from stale bytecode. */
    const char *const ours[] = {"python3", "-B", "-c", adapter, target, NULL};
    for (size_t i = count > 0; i < OVID_COUNT(ours); i++)
        OVID_APPEND(&ev->arena, argv, count, ours[i]);
    for (; *inherited; inherited++) {
        hash_seeded |= strncmp(*inherited, "PYTHONHASHSEED=", strlen("PYTHONHASHSEED=")) == 0;
        OVID_APPEND(&ev->arena, env, env_count, *inherited);
    }
    /* Else the order of a set would differ between processes, and no failure could be repeated. */
    if (!hash_seeded)
        OVID_APPEND(&ev->arena, env, env_count, "PYTHONHASHSEED=0");
    OVID_APPEND(&ev->arena, env, env_count, NULL);
    program->argv = (char *const *)argv;
    program->env = (char *const *)env;
    return true;
}

static void send_values(struct ovid_buffer *out, struct ovid_value list)
{
    size_t start = out->size;
    bool arrays = false;

    ovid_buffer_repeat(out, 0, sizeof(uint32_t));
    ovid_write_pyvalue(out, list, &arrays);
    uint32_t header = (uint32_t)(out->size - start - sizeof header) << 1 | arrays;
    memcpy(out->data + start, &header, sizeof header);
}

static size_t measure(const char *data, size_t size, size_t searched OVID_UNUSED)
{
    uint32_t body;

    if (size < sizeof body)
        return 0;
    memcpy(&body, data, sizeof body);
    return size - sizeof body >= body ? sizeof body + body : 0;
}

static struct ovid_value read_answer(struct ovid_conversation *conversation,
                                     struct ovid_evaluator *ev, struct ovid_value answer)
{
    const struct ovid_buffer *printed = &conversation->resident.printed;
    const size_t header = sizeof(uint32_t) + 1;

    if (answer.size < header)
        return ovid_raise(ev, OVID_BROKEN, "Python's answer is damaged");
    struct ovid_value value = ovid_read_pyvalue(ev, answer.text + header, answer.size - header);
    if (answer.text[header - 1] == RETURNED || value.type != OVID_TEXT)
        return value;
    ovid_raise(ev, answer.text[header - 1] == EXITED ? OVID_CRASH : OVID_REJECTED, "%s",
               ovid_as_c_string(&ev->arena, value));
    ovid_quote_output(ev, "output", ovid_text(printed->data, printed->size));
    return ovid_unset();
}

/* For each name that a parameter can take: its name, its slot, and "input", "optional" or "let". */
static struct ovid_value offer_names(struct ovid_evaluator *ev)
{
    const struct ovid_spec *spec = ev->spec;
    struct ovid_value offered = ovid_list(NULL, 0);

    for (uint32_t slot = OVID_SEED; slot < spec->let_end; slot++) {
        struct ovid_value *entry = ovid_items(&ev->arena, 3);
        entry[0] = ovid_string(spec->names[slot].name);
        entry[1] = ovid_int(slot);
        entry[2] = ovid_string(spec->names[slot].role != OVID_INPUT ? "let"
                               : spec->names[slot].optional         ? "optional"
                                                                    : "input");
        if (!ovid_needs_output(spec, slot))
            ovid_push(ev, &offered, ovid_list(entry, 3));
    }
    return offered;
}

/* Only now is it known which inputs the function sees. */
static bool check_changes(const struct terms *terms, struct ovid_evaluator *ev)
{
    const struct ovid_spec *spec = ev->spec;
    struct ovid_reach reach;
    struct ovid_error err;

    ovid_reach_init(&reach, spec);
    for (uint32_t i = 0; i < spec->key_count; i++)
        ovid_reach_node(&reach, spec->keys[i].node);
    for (uint32_t i = 0; i < terms->count; i++)
        ovid_reach_name(&reach, terms->slots[i]);
    bool sound = !ovid_key_is_constant(ovid_spec_key(spec, "python")) ||
                 ovid_check_changes(spec, &reach, &err);
    ovid_reach_free(&reach);
    if (!sound) {
        ovid_raise(ev, OVID_BROKEN, "%s:%u: %s", err.file, err.line, err.message);
        ovid_advise(ev, "the function's parameters take the input or `let` of their name");
    }
    return sound;
}

static bool greet(struct ovid_conversation *conversation, struct ovid_evaluator *ev)
{
    struct terms *terms = OVID_NEW(&conversation->arena, struct terms, 1);

    conversation->terms = terms;
    send_values(&conversation->resident.outbox, offer_names(ev));
    struct ovid_value answer = ovid_conversation_await(conversation, ev, IMPORT_SECONDS);
    if (!ovid_is_set(answer) || !ovid_is_set(answer = read_answer(conversation, ev, answer)))
        return false;
    for (uint32_t i = 0; answer.type == OVID_LIST && i < answer.size; i++)
        OVID_APPEND(&conversation->arena, terms->slots, terms->count, (uint32_t)answer.items[i].i);
    return check_changes(terms, ev);
}

static bool ask(struct ovid_conversation *conversation, struct ovid_evaluator *ev,
                struct ovid_run *run)
{
    const struct terms *terms = conversation->terms;
    struct ovid_value *arguments = ovid_items(&ev->arena, terms->count);

    for (uint32_t i = 0; i < terms->count; i++) {
        if (ovid_is_set(arguments[i] = ovid_run_value(ev, run, terms->slots[i])))
            continue;
        if (ev->fault.kind == OVID_OVERFLOW)
            ovid_discard(ev, OVID_BY_OVERFLOW);
        return false;
    }
    send_values(&conversation->resident.outbox, ovid_list(arguments, terms->count));
    return true;
}

static bool prepare(struct ovid_subject *subject, struct ovid_reach *reach,
                    struct ovid_error *err OVID_UNUSED)
{
    static const struct ovid_dialect dialect = {"Python", describe, greet,      ask,
                                                measure,  NULL,     read_answer};

    ovid_pipeline_prepare(subject, &dialect, reach);
    return true;
}

const struct ovid_subject_kind ovid_python_kind = {
    .key = "python",
    .further_keys = "interpreter env cwd",
    .size = sizeof(struct ovid_pipeline),
    .default_timeout = 60,
    .prepare = prepare,
    .start = ovid_pipeline_start,
    .finish = ovid_pipeline_finish,
    .runner = {ovid_pipeline_submit, ovid_pipeline_collect},
};
