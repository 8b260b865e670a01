/* Everything is rendered when the report is made, so that reading it changes nothing. */
#include "api/report.h"

#include <stdlib.h>

#include "api/value.h"
#include "report/junit.h"
#include "report/terminal.h"
#include "report/text.h"
#include "value/write.h"

struct ovid_api_finding {
    const struct ovid_finding *found;
    const ovid_value *counterexample;
};

struct ovid_api_report {
    struct ovid_result result;
    struct ovid_value document;
    ovid_finding *findings;
    struct ovid_buffer text, json, junit;
};

static void write_text(struct ovid_buffer *out, const struct ovid_result *result)
{
    struct ovid_terminal terminal;
    char *lines = NULL;
    size_t size = 0, width = 0;
    FILE *stream = open_memstream(&lines, &size);

    if (!stream)
        abort();
    for (uint32_t i = 0; i < result->count; i++)
        width = OVID_MAX(width, strlen(result->findings[i].name));
    ovid_terminal_init(&terminal, stream, stream, (int)width);
    for (uint32_t i = 0; i < result->count; i++)
        terminal.listener.hear(&terminal.listener, OVID_DECIDED, &result->findings[i]);
    fclose(stream);
    ovid_buffer_add(out, lines, size);
    free(lines);
    ovid_write_summary(out, result);
}

ovid_report *ovid_report_new(const struct ovid_result *result)
{
    ovid_report *report = ovid_alloc(sizeof *report);
    struct ovid_arena *arena = &report->result.arena;

    report->result = *result;
    struct ovid_value document = ovid_result_value(arena, result);
    report->document = ovid_value_export(arena, document);
    report->findings = OVID_NEW(arena, ovid_finding, result->count);
    const ovid_value *relations = ovid_value_field(&report->document, "relations");
    for (uint32_t i = 0; i < result->count; i++) {
        report->findings[i].found = &result->findings[i];
        if (result->findings[i].counterexample)
            report->findings[i].counterexample =
                ovid_value_field(ovid_value_item(relations, i), "counterexample");
    }
    write_text(&report->text, result);
    ovid_write(&report->json, document, OVID_STRICT_JSON);
    ovid_write_junit(&report->junit, result);
    ovid_buffer_text(&report->text);
    ovid_buffer_text(&report->json);
    ovid_buffer_text(&report->junit);
    return report;
}

void ovid_report_free(ovid_report *report)
{
    if (!report)
        return;
    ovid_buffer_free(&report->text);
    ovid_buffer_free(&report->json);
    ovid_buffer_free(&report->junit);
    ovid_arena_free(&report->result.arena);
    free(report);
}

ovid_verdict ovid_report_verdict(const ovid_report *report)
{
    if (ovid_result_count(&report->result, OVID_FAIL))
        return OVID_VERDICT_FAIL;
    return ovid_result_status(&report->result) == 0 ? OVID_VERDICT_PASS : OVID_VERDICT_INCONCLUSIVE;
}

uint64_t ovid_report_seed(const ovid_report *report)
{
    return report->result.seed;
}

const char *ovid_report_text(const ovid_report *report)
{
    return report->text.data;
}

const char *ovid_report_json(const ovid_report *report)
{
    return report->json.data;
}

const char *ovid_report_junit(const ovid_report *report)
{
    return report->junit.data;
}

size_t ovid_report_count(const ovid_report *report)
{
    return report->result.count;
}

const ovid_finding *ovid_report_finding(const ovid_report *report, size_t index)
{
    return index < report->result.count ? &report->findings[index] : NULL;
}

const ovid_finding *ovid_report_find(const ovid_report *report, const char *relation)
{
    size_t index = 0;

    while (index < report->result.count &&
           strcmp(report->result.findings[index].name, relation) != 0)
        index++;
    return ovid_report_finding(report, index);
}

const char *ovid_finding_name(const ovid_finding *finding)
{
    return finding->found->name;
}

ovid_verdict ovid_finding_verdict(const ovid_finding *finding)
{
    switch (finding->found->verdict) {
    case OVID_PASS: return OVID_VERDICT_PASS;
    case OVID_FAIL: return OVID_VERDICT_FAIL;
    default: return OVID_VERDICT_INCONCLUSIVE;
    }
}

uint64_t ovid_finding_groups(const ovid_finding *finding)
{
    return finding->found->tally.checked;
}

uint64_t ovid_finding_discarded(const ovid_finding *finding)
{
    return finding->found->tally.discarded;
}

uint64_t ovid_finding_runs(const ovid_finding *finding)
{
    return finding->found->tally.runs;
}

const char *ovid_finding_note(const ovid_finding *finding)
{
    return finding->found->note;
}

const ovid_value *ovid_finding_counterexample(const ovid_finding *finding)
{
    return finding->counterexample;
}

static const ovid_value *part_of_run(const ovid_finding *finding, size_t run, const char *part)
{
    return ovid_value_field(ovid_value_item(ovid_value_field(finding->counterexample, "runs"), run),
                            part);
}

const ovid_value *ovid_finding_input(const ovid_finding *finding, size_t run, const char *name)
{
    return ovid_value_field(part_of_run(finding, run, "inputs"), name);
}

const ovid_value *ovid_finding_output(const ovid_finding *finding, size_t run)
{
    const ovid_value *out = part_of_run(finding, run, "out");

    return out && ovid_is_set(finding->found->counterexample->runs[run].out) ? out : NULL;
}
