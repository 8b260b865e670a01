/* junit.h: a result as JUnit XML. An inconclusive relation is a skipped test. */
#ifndef OVID_REPORT_JUNIT_H
#define OVID_REPORT_JUNIT_H

#include "base/buffer.h"
#include "result/result.h"

void ovid_write_junit(struct ovid_buffer *out, const struct ovid_result *result);

#endif
