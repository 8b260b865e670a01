/* report/text.h: findings in words, for a terminal or a log. */
#ifndef OVID_REPORT_TEXT_H
#define OVID_REPORT_TEXT_H

#include "base/buffer.h"
#include "result/result.h"

/* The start of a line of details, and of the lines that go on from it. */
#define OVID_LABEL "    %-10s "
#define OVID_HANGING "               "

/* With control characters spelt out, so that a subject cannot drive the terminal. Each line after
 * the first starts with `indent`. */
void ovid_write_safely(struct ovid_buffer *out, const char *text, const char *indent);

/* 1,234,567 groups. */
void ovid_write_number(struct ovid_buffer *out, uint64_t count);
void ovid_write_count(struct ovid_buffer *out, uint64_t count, const char *noun);

/* Each run with its inputs and output, then the locals. */
void ovid_write_group(struct ovid_buffer *out, const struct ovid_counterexample *group);

/* Why it failed, in one line without its end. */
void ovid_write_cause(struct ovid_buffer *out, const struct ovid_counterexample *example);

/* All that is known beyond the verdict and the counts. May be nothing. */
void ovid_write_details(struct ovid_buffer *out, const struct ovid_finding *finding);

void ovid_write_summary(struct ovid_buffer *out, const struct ovid_result *result);

#endif
