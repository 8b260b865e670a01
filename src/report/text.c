#include "report/text.h"

#include <inttypes.h>
#include <math.h>

#include "base/utf8.h"
#include "report/changes.h"
#include "report/evidence.h"
#include "value/compare.h"
#include "value/write.h"

enum { VALUE_WIDTH = 400, LINE_WIDTH = 100 };

void ovid_write_safely(struct ovid_buffer *out, const char *text, const char *indent)
{
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t character = ovid_utf8_next(&text, end);
        if (character == '\n')
            ovid_buffer_printf(out, "\n%s", indent);
        else if (character == '\t' || ovid_is_printable(character))
            ovid_utf8_put(out, character);
        else if (character < 0x100 || ovid_is_stray_byte(character))
            ovid_buffer_printf(out, "\\x%02x", character & 0xFF);
        else
            ovid_buffer_printf(out, "\\u%04x", character);
    }
}

void ovid_write_number(struct ovid_buffer *out, uint64_t count)
{
    if (count >= 1000)
        ovid_write_number(out, count / 1000);
    ovid_buffer_printf(out, count >= 1000 ? ",%03d" : "%d", (int)(count % 1000));
}

void ovid_write_count(struct ovid_buffer *out, uint64_t count, const char *noun)
{
    ovid_write_number(out, count);
    ovid_buffer_printf(out, " %s%s", noun, count == 1 ? "" : "s");
}

static bool is_above(struct ovid_value names, struct ovid_value above, uint32_t index)
{
    return index < above.size &&
           ovid_alike(above.dict->values[index], names.dict->values[index], OVID_IDENTICAL);
}

/* On one line if they fit. Else one a line, leaving out those that are the same `above`. */
static void write_named(struct ovid_buffer *out, struct ovid_value names, struct ovid_value above,
                        size_t width)
{
    size_t start = out->size;

    for (int spread = 0; spread < 2 && (!spread || out->size - start > LINE_WIDTH); spread++) {
        uint32_t written = 0;
        out->size = start;
        for (uint32_t i = 0; i < names.size; i++) {
            if (spread && is_above(names, above, i))
                continue;
            ovid_buffer_puts(out, !written++ ? "" : spread ? "\n" OVID_HANGING : ", ");
            ovid_write(out, names.dict->keys[i], OVID_STR);
            ovid_buffer_puts(out, " = ");
            ovid_write_brief(out, names.dict->values[i], width);
        }
        if (written < names.size)
            ovid_buffer_puts(out, written ? ", the rest as in the source" : "as in the source");
    }
}

static void write_names(struct ovid_buffer *out, const char *label, struct ovid_value names,
                        struct ovid_value above, size_t width)
{
    if (!names.size)
        return;
    ovid_buffer_printf(out, OVID_LABEL, label);
    write_named(out, names, above, width);
    ovid_buffer_putc(out, '\n');
}

static void write_line(struct ovid_buffer *out, const char *label, const char *text)
{
    if (!text)
        return;
    ovid_buffer_printf(out, OVID_LABEL, label);
    ovid_write_safely(out, text, OVID_HANGING);
    ovid_buffer_putc(out, '\n');
}

static void write_equation(struct ovid_buffer *out, const char *label, const char *code,
                           struct ovid_value value)
{
    struct ovid_buffer shown = {0};

    ovid_write_brief(&shown, value, VALUE_WIDTH);
    ovid_buffer_printf(out, OVID_LABEL, label);
    if (strcmp(code, ovid_buffer_text(&shown)) != 0) {
        ovid_write_safely(out, code, OVID_HANGING);
        ovid_buffer_puts(out, value.type == OVID_BOOL && strpbrk(code, "=<>") ? " is " : " = ");
    }
    ovid_buffer_printf(out, "%s\n", ovid_buffer_text(&shown));
    ovid_buffer_free(&shown);
}

void ovid_write_group(struct ovid_buffer *out, const struct ovid_counterexample *group)
{
    for (uint32_t i = 0; i < group->run_count; i++) {
        const struct ovid_run_shown *run = &group->runs[i];
        write_names(out, run->label, run->inputs, i ? group->runs[0].inputs : ovid_none(),
                    VALUE_WIDTH);
        if (ovid_is_set(run->out))
            write_equation(out, run->inputs.size ? "" : run->label, "out", run->out);
        else if (run->failed)
            write_line(out, run->inputs.size ? "" : run->label, "this run failed");
        else if (group->reason != OVID_VIOLATION)
            write_line(out, run->inputs.size ? "" : run->label, "not run");
        write_names(out, "", run->measures, ovid_none(), VALUE_WIDTH);
    }
    write_names(out, "locals", group->locals, ovid_none(), VALUE_WIDTH);
    if (group->uses_seed)
        write_equation(out, "", "seed", ovid_int(group->seed));
}

void ovid_write_cause(struct ovid_buffer *out, const struct ovid_counterexample *example)
{
    struct ovid_buffer line = {0};
    const char *cause = example->reason == OVID_VIOLATION ? example->code : example->message;

    ovid_buffer_add(&line, cause, strcspn(cause, "\n"));
    ovid_write_safely(out, ovid_buffer_text(&line), "");
    ovid_buffer_free(&line);
}

static void write_gap(struct ovid_buffer *out, const struct ovid_sides *sides)
{
    ovid_buffer_printf(out, "%.6g", sides->gap);
    if (sides->allowed > 0)
        ovid_buffer_printf(out, " (%.3g allowed)", sides->allowed);
}

static void write_sides(struct ovid_buffer *out, const struct ovid_counterexample *example)
{
    const struct ovid_sides *sides = &example->sides;

    if (!sides->left_text)
        return;
    write_equation(out, sides->symbol ? "left" : "found", sides->left_text, sides->left);
    if (!sides->symbol)
        return;
    write_equation(out, "right", sides->right_text, sides->right);
    if (sides->path.size) {
        ovid_buffer_printf(out, OVID_LABEL, "differ at");
        ovid_write_path(out, sides->path);
        ovid_buffer_puts(out, ": ");
        ovid_write_brief(out, sides->left_part, LINE_WIDTH);
        ovid_buffer_puts(out, " against ");
        ovid_write_brief(out, sides->right_part, LINE_WIDTH);
        ovid_buffer_putc(out, '\n');
    }
    if (!isnan(sides->gap)) {
        ovid_buffer_printf(out, OVID_LABEL, "apart by");
        write_gap(out, sides);
        ovid_buffer_putc(out, '\n');
    }
    if (example->worst && example->worst->sides.gap > sides->gap) {
        ovid_buffer_printf(out, OVID_LABEL, "worst seen");
        write_gap(out, &example->worst->sides);
        ovid_buffer_puts(out, " before shrinking, from\n");
        const struct ovid_run_shown *runs = example->worst->runs;
        write_names(out, "", runs[0].inputs, example->runs[0].inputs, LINE_WIDTH);
        if (example->worst->run_count == 2) {
            ovid_buffer_puts(out, OVID_HANGING "then ");
            ovid_write_changes(out, runs[0].inputs, runs[1].inputs);
            ovid_buffer_putc(out, '\n');
        }
        write_names(out, "", example->worst->locals, ovid_none(), LINE_WIDTH);
    }
}

static void write_history(struct ovid_buffer *out, const struct ovid_counterexample *example)
{
    if (example->failed_reruns < example->reruns) {
        ovid_buffer_printf(
            out,
            OVID_LABEL "it failed again in %u of %u reruns in a fresh process, so it is not "
                       "shrunk;\n" OVID_HANGING "%s\n",
            "unstable", example->failed_reruns, example->reruns,
            example->outputs_vary && example->failed_reruns
                ? "the subject gives different outputs for the same inputs"
                : "it depends on chance, on timing, or on state left by earlier runs");
        return;
    }
    if (example->outputs_vary)
        write_line(out, "caution", "the subject gives different outputs for the same inputs");
    if (example->shrink_attempts || example->shrink_cut_short) {
        ovid_buffer_printf(out, OVID_LABEL "in ", "shrunk");
        ovid_write_count(out, example->shrink_attempts, "attempt");
        ovid_buffer_puts(out, example->shrink_cut_short
                                  ? ", cut short; more --shrink-time may go further\n"
                                  : "\n");
    }
}

static void write_counterexample(struct ovid_buffer *out, const struct ovid_counterexample *example)
{
    ovid_buffer_puts(out, "  ");
    if (example->location) {
        ovid_write_safely(out, example->location, "");
        ovid_buffer_puts(out, ": ");
    }
    if (example->reason != OVID_VIOLATION)
        ovid_buffer_printf(out, "%s: ", ovid_reason_name(example->reason));
    ovid_write_safely(out, example->reason == OVID_VIOLATION ? example->code : example->message,
                      "    | ");
    ovid_buffer_putc(out, '\n');
    if (example->reason != OVID_VIOLATION)
        write_line(out, "in", example->code);
    size_t start = out->size;
    ovid_write_group(out, example);
    /* Many runs of one number each show their changes at a glance. */
    struct ovid_value inputs = example->runs[0].inputs;
    bool plain =
        example->run_count > 2 && inputs.size == 1 && ovid_is_number(inputs.dict->values[0]);
    for (uint32_t i = 1; i < example->run_count && !plain; i++) {
        ovid_buffer_printf(out, OVID_LABEL, i == 1 ? "changed" : "");
        if (example->run_count > 2)
            ovid_buffer_printf(out, "%s: ", example->runs[i].label);
        ovid_write_changes(out, example->runs[0].inputs, example->runs[i].inputs);
        ovid_buffer_putc(out, '\n');
    }
    if (example->reason == OVID_VIOLATION)
        write_sides(out, example);
    if (strstr(ovid_buffer_text(out) + start, "..."))
        write_line(out, "", "(long values are cut short; --json has them whole)");
    write_history(out, example);
    write_line(out, "hint", example->hint);
}

void ovid_write_details(struct ovid_buffer *out, const struct ovid_finding *finding)
{

    if (finding->counterexample)
        write_counterexample(out, finding->counterexample);
    ovid_write_evidence(out, finding);
    write_line(out, "note", finding->note);
    write_line(out, "reproduce", finding->reproduce);
}

void ovid_write_summary(struct ovid_buffer *out, const struct ovid_result *result)
{
    uint32_t unsure = ovid_result_count(result, OVID_INCONCLUSIVE);

    if (!result->count) {
        ovid_buffer_puts(out, "Nothing was checked: the spec has no relation.\n");
        return;
    }
    ovid_write_assumption(out, result);
    ovid_buffer_printf(out, "%u passed, %u failed", ovid_result_count(result, OVID_PASS),
                       ovid_result_count(result, OVID_FAIL));
    if (unsure)
        ovid_buffer_printf(out, ", %u inconclusive", unsure);
    ovid_buffer_printf(out, " in %.2f s (seed %" PRIu64 "%s)\n", result->seconds, result->seed,
                       result->interrupted ? ", interrupted" : "");
}
