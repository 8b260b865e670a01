/* A subject in any language, which reads a line of JSON for each run and answers with one. */
#include "subject/pipeline.h"
#include "value/json.h"
#include "value/write.h"

static bool describe(struct ovid_keys *keys, struct ovid_program *program)
{
    const struct ovid_definition *words = ovid_spec_key(keys->ev->spec, "worker");

    if (!(program->argv = ovid_key_words(keys, words, false)) ||
        !(program->env = ovid_key_environment(keys, ovid_spec_key(keys->ev->spec, "env"))))
        return false;
    return program->argv[0] ||
           ovid_key_mismatch(keys, words, "a program and its arguments", ovid_list(NULL, 0));
}

static bool ask(struct ovid_conversation *conversation, struct ovid_evaluator *ev,
                struct ovid_run *run)
{
    struct ovid_buffer *out = &conversation->resident.outbox;
    size_t start = out->size;

    ovid_buffer_puts(out, "{\"inputs\": {");
    for (uint32_t slot = OVID_FIRST_INPUT; slot < ev->spec->input_end; slot++) {
        ovid_buffer_puts(out, slot > OVID_FIRST_INPUT ? ", \"" : "\"");
        ovid_buffer_puts(out, ev->spec->names[slot].name);
        ovid_buffer_puts(out, "\": ");
        ovid_write(out, run->values[slot], OVID_JSON);
    }
    ovid_buffer_puts(out, "}, \"seed\": ");
    ovid_write(out, run->values[OVID_SEED], OVID_JSON);
    ovid_buffer_puts(out, "}\n");
    if (OVID_LIKELY(out->size <= OVID_MAX_TEXT))
        return true;
    out->size = start;
    ovid_error(ev, "the inputs are more than %d MiB as JSON", OVID_MAX_TEXT >> 20);
    return false;
}

static size_t measure(const char *data, size_t size, size_t searched)
{
    const char *end = memchr(data + searched, '\n', size - searched);

    return end ? (size_t)(end + 1 - data) : 0;
}

static bool is_blank(struct ovid_value line)
{
    return line.text[strspn(line.text, " \t\r")] == '\n';
}

OVID_COLD static struct ovid_value stray(const struct ovid_conversation *conversation,
                                         struct ovid_evaluator *ev, struct ovid_value line,
                                         const char *why)
{
    line.size--;
    ovid_placed(ev, conversation->key->node,
                ovid_raise(ev, OVID_BROKEN, "the worker wrote a line that is no answer (%s): %s",
                           why, ovid_show(ev, line)));
    return ovid_advise(ev, "its stdout takes only {\"out\": ...} or {\"error\": \"...\"}, one a "
                           "line; print all else to stderr");
}

OVID_COLD static struct ovid_value rejected(const struct ovid_conversation *conversation,
                                            struct ovid_evaluator *ev, struct ovid_value error)
{
    const struct ovid_buffer *printed = &conversation->resident.printed;

    ovid_raise(ev, OVID_REJECTED, "the worker answered with an error: %s",
               error.type == OVID_TEXT ? ovid_as_c_string(&ev->arena, error)
                                       : ovid_show(ev, error));
    ovid_quote_output(ev, "stderr", ovid_text(printed->data, printed->size));
    return ovid_unset();
}

static struct ovid_value read_answer(struct ovid_conversation *conversation,
                                     struct ovid_evaluator *ev, struct ovid_value line)
{
    struct ovid_value answer;
    struct ovid_error err;

    if (!ovid_json_parse(&ev->arena, line, &answer, &err))
        return strstr(err.message, "64 bits")
                   ? ovid_raise(ev, OVID_REJECTED, "in the worker's answer, %s", err.message)
                   : stray(conversation, ev, line, err.message);
    if (answer.type != OVID_DICT)
        return stray(conversation, ev, line, "it is no object");
    const struct ovid_value *out = ovid_dict_find(answer.dict, ovid_string("out")),
                            *error = ovid_dict_find(answer.dict, ovid_string("error"));
    if (error && (error->type != OVID_NONE || !out))
        return rejected(conversation, ev, *error);
    return out ? *out : stray(conversation, ev, line, "it has no \"out\"");
}

static bool prepare(struct ovid_subject *subject, struct ovid_reach *reach,
                    struct ovid_error *err OVID_UNUSED)
{
    static const struct ovid_dialect dialect = {"the worker", describe, NULL,       ask,
                                                measure,      is_blank, read_answer};

    ovid_pipeline_prepare(subject, &dialect, reach);
    return true;
}

const struct ovid_subject_kind ovid_worker_kind = {
    .key = "worker",
    .further_keys = "env cwd",
    .size = sizeof(struct ovid_pipeline),
    .default_timeout = 60,
    .prepare = prepare,
    .start = ovid_pipeline_start,
    .finish = ovid_pipeline_finish,
    .runner = {ovid_pipeline_submit, ovid_pipeline_collect},
};
