/* `ovid sample`. */
#include <inttypes.h>

#include "cli/command.h"
#include "engine/preview.h"
#include "report/text.h"

enum { DEFAULT_GROUPS = 5, MOST_GROUPS = 1000000 };

static struct ovid_value show(struct ovid_request *request, const struct ovid_plan *plan,
                              struct ovid_counterexample **groups, uint32_t count)
{
    struct ovid_arena *arena = &request->arena;
    struct ovid_value *values = ovid_items(arena, count);
    struct ovid_dict *dict = ovid_dict_new(arena);
    const char *name = plan->relation ? plan->relation->name : "inputs";
    struct ovid_buffer text = {0};

    for (uint32_t i = 0; i < count; i++) {
        if (request->json) {
            values[i] = ovid_group_value(arena, groups[i]);
            continue;
        }
        ovid_buffer_printf(&text, "%s, group %" PRIu64 "\n", name, groups[i]->group);
        ovid_write_group(&text, groups[i]);
    }
    if (!count && !request->json)
        ovid_buffer_printf(&text, "%s: every group that was drawn was discarded\n", name);
    ovid_print(&text);
    ovid_dict_set(arena, dict, "name", plan->relation ? ovid_string(name) : ovid_none());
    ovid_dict_set(arena, dict, "groups", ovid_list(values, count));
    return ovid_dict_value(dict);
}

static int sample(struct ovid_request *request, const struct ovid_spec *spec)
{
    const struct ovid_settings *settings = &request->campaign.settings;
    struct ovid_arena *arena = &request->arena;
    struct ovid_value *shown = NULL;
    uint32_t shown_count = 0;

    if (settings->groups > MOST_GROUPS) {
        ovid_fail(&request->err, "`ovid sample` shows at most %d groups", MOST_GROUPS);
        return -1;
    }
    for (uint32_t i = 0; i < OVID_MAX(spec->relation_count, 1); i++) {
        struct ovid_plan plan =
            ovid_plan_for(settings, spec->relation_count ? &spec->relations[i] : NULL);
        uint32_t count = settings->groups ? (uint32_t)settings->groups : DEFAULT_GROUPS;
        struct ovid_counterexample **groups = NULL;
        if (plan.relation && !ovid_campaign_chooses(&request->campaign, plan.relation))
            continue;
        if (!ovid_preview(spec, &plan, arena, &groups, &count, &request->err))
            return -1;
        OVID_APPEND(arena, shown, shown_count, show(request, &plan, groups, count));
    }
    if (request->json) {
        struct ovid_dict *document = ovid_dict_new(arena);
        ovid_dict_set(arena, document, "seed", ovid_integer(settings->seed));
        ovid_dict_set(arena, document, "relations", ovid_list(shown, shown_count));
        ovid_print_json(ovid_dict_value(document));
    }
    return 0;
}

static int perform(struct ovid_request *request)
{
    return ovid_with_spec(request, false, sample);
}

const struct ovid_command ovid_sample_command = {
    "sample", "SPEC", "Show drawn inputs without running the subject", "groups only pin strategy",
    true,     perform};
