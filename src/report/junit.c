#include "report/junit.h"

#include <inttypes.h>

#include "report/text.h"

static void write_escaped(struct ovid_buffer *out, const char *text)
{
    struct ovid_buffer safe = {0};

    /* XML cannot hold control characters even as references. */
    ovid_write_safely(&safe, text, "");
    for (const char *at = ovid_buffer_text(&safe); *at; at++) {
        if (strchr("<>&\"", *at))
            ovid_buffer_printf(out, "&#%d;", *at);
        else
            ovid_buffer_putc(out, *at);
    }
    ovid_buffer_free(&safe);
}

static void write_attribute(struct ovid_buffer *out, const char *name, const char *text)
{
    ovid_buffer_printf(out, " %s=\"", name);
    write_escaped(out, text);
    ovid_buffer_putc(out, '"');
}

static void write_problem(struct ovid_buffer *out, const struct ovid_finding *finding)
{
    const char *element = finding->verdict == OVID_FAIL ? "failure"
                          : finding->is_spec_error      ? "error"
                                                        : "skipped";
    struct ovid_buffer text = {0};

    if (finding->counterexample)
        ovid_write_cause(&text, finding->counterexample);
    else
        ovid_buffer_printf(&text, "%s: %s", ovid_verdict_name(finding->verdict), finding->note);
    ovid_buffer_printf(out, "      <%s", element);
    write_attribute(out, "message", ovid_buffer_text(&text));
    if (finding->counterexample)
        write_attribute(out, "type", ovid_reason_name(finding->counterexample->reason));
    ovid_buffer_putc(out, '>');
    text.size = 0;
    ovid_write_details(&text, finding);
    write_escaped(out, ovid_buffer_text(&text));
    ovid_buffer_printf(out, "</%s>\n", element);
    ovid_buffer_free(&text);
}

static void write_totals(struct ovid_buffer *out, const struct ovid_result *result)
{
    uint32_t errors = 0;

    for (uint32_t i = 0; i < result->count; i++)
        errors += result->findings[i].is_spec_error;
    write_attribute(out, "name", result->spec);
    ovid_buffer_printf(
        out, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\" time=\"%.3f\">\n",
        result->count, ovid_result_count(result, OVID_FAIL), errors,
        ovid_result_count(result, OVID_INCONCLUSIVE) - errors, result->seconds);
}

void ovid_write_junit(struct ovid_buffer *out, const struct ovid_result *result)
{
    ovid_buffer_puts(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites");
    write_totals(out, result);
    ovid_buffer_puts(out, "  <testsuite");
    write_totals(out, result);
    ovid_buffer_printf(
        out, "    <properties><property name=\"seed\" value=\"%" PRIu64 "\"/></properties>\n",
        result->seed);
    for (uint32_t i = 0; i < result->count; i++) {
        const struct ovid_finding *finding = &result->findings[i];
        ovid_buffer_puts(out, "    <testcase");
        write_attribute(out, "name", finding->name);
        write_attribute(out, "classname", result->spec);
        ovid_buffer_printf(out, " assertions=\"%" PRIu64 "\" time=\"%.3f\">\n",
                           finding->tally.checked, finding->seconds);
        if (finding->verdict != OVID_PASS)
            write_problem(out, finding);
        ovid_buffer_puts(out, "    </testcase>\n");
    }
    ovid_buffer_puts(out, "  </testsuite>\n</testsuites>\n");
}
