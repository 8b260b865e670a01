/* survey.h: goes on past a failure, to tell where failures lie and what tolerance they would need.
 */
#ifndef OVID_ENGINE_SURVEY_H
#define OVID_ENGINE_SURVEY_H

#include "engine/probe.h"

/* Sets the finding's region, and widens its tally's tolerances. The failure must be a stable one.
 */
void ovid_survey(struct ovid_engine *engine, const struct ovid_plan *plan, struct ovid_arena *arena,
                 struct ovid_finding *finding);

#endif
