/* campaign.h: a whole `run`: each chosen relation of a spec, checked against its subject. */
#ifndef OVID_CAMPAIGN_CAMPAIGN_H
#define OVID_CAMPAIGN_CAMPAIGN_H

#include "engine/engine.h"

struct ovid_campaign {
    struct ovid_subject *subject;
    struct ovid_settings settings;
    const char *program; /* that starts the command which reproduces a failure */
    const char **only;   /* the relations to check; all if there are none */
    uint32_t only_count;
};

bool ovid_campaign_chooses(const struct ovid_campaign *campaign,
                           const struct ovid_relation *relation);

/* Whether the spec has the relations and the pinned names that the campaign speaks of. */
bool ovid_campaign_fits(const struct ovid_campaign *campaign, const struct ovid_spec *spec,
                        struct ovid_error *err);

/* `result` must be zeroed. The caller frees its arena, also after an error. */
bool ovid_campaign_run(const struct ovid_campaign *campaign, struct ovid_result *result,
                       struct ovid_error *err);

/* One for each core that this process may use. */
unsigned ovid_default_jobs(void);
uint64_t ovid_random_seed(void);

bool ovid_choose_strategy(struct ovid_settings *settings, const char *name, struct ovid_error *err);

/* An input that is neither drawn nor pinned, or NULL. */
const struct ovid_definition *ovid_campaign_lacks(const struct ovid_campaign *campaign,
                                                  const struct ovid_spec *spec);

#endif
