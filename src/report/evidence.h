/* evidence.h: the lines that say how far a verdict reaches: rates, effects, tolerances, regions. */
#ifndef OVID_REPORT_EVIDENCE_H
#define OVID_REPORT_EVIDENCE_H

#include "base/buffer.h"
#include "result/result.h"

void ovid_write_evidence(struct ovid_buffer *out, const struct ovid_finding *finding);

/* What the statistical verdicts rest on, if there are any. */
void ovid_write_assumption(struct ovid_buffer *out, const struct ovid_result *result);

#endif
