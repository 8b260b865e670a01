/* flow.h: checks that each expression reads only what exists when it is evaluated, and plans when
 * a relation's runs are settled. */
#ifndef OVID_LANG_CHECK_FLOW_H
#define OVID_LANG_CHECK_FLOW_H

#include "lang/check/reach.h"

bool ovid_check_flow(struct ovid_spec *spec, struct ovid_error *err);

/* Checks that each input that a relation changes is among those that the subject reads. */
bool ovid_check_changes(const struct ovid_spec *spec, const struct ovid_reach *subject,
                        struct ovid_error *err);

#endif
