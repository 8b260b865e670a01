/* api/report.h: a campaign's result, for the library's user. */
#ifndef OVID_API_REPORT_H
#define OVID_API_REPORT_H

#include <ovid.h>

#include "result/result.h"

/* Takes over the result's arena. */
ovid_report *ovid_report_new(const struct ovid_result *result);

#endif
