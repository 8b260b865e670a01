/* expects.h: the kinds of `expect`, and the risk of a false alarm that each statistical one gets.
 */
#ifndef OVID_ENGINE_EXPECTS_H
#define OVID_ENGINE_EXPECTS_H

#include "engine/engine.h"

typedef bool ovid_statement_test(const struct ovid_statement *statement);

/* Must hold in every group, judged over repeats of it. */
ovid_statement_test ovid_is_repeated;
ovid_statement_test ovid_is_sometimes_mean;
ovid_statement_test ovid_is_rate;
ovid_statement_test ovid_is_expect;

uint32_t ovid_count_expects(const struct ovid_relation *relation, ovid_statement_test *test);

/* The budget is split evenly over the whole spec, so that --only changes no verdict: a share for
 * each `rate`, each `sometimes mean`, and each relation with repeated `expect`s. */
double ovid_alarm_share(const struct ovid_spec *spec, const struct ovid_settings *settings);

/* As "file:line". */
const char *ovid_line_of(struct ovid_place place, struct ovid_arena *arena);

#endif
