/* `ovid check`. */
#include "cli/command.h"
#include "engine/preview.h"
#include "report/text.h"

enum { TRIAL_GROUPS = 20 };

static bool try_draws(struct ovid_request *request, const struct ovid_spec *spec)
{
    const struct ovid_settings *settings = &request->campaign.settings;

    for (uint32_t i = 0; i < OVID_MAX(spec->relation_count, 1); i++) {
        struct ovid_plan plan =
            ovid_plan_for(settings, spec->relation_count ? &spec->relations[i] : NULL);
        if (!ovid_preview(spec, &plan, NULL, NULL, &(uint32_t){TRIAL_GROUPS}, &request->err))
            return false;
    }
    return true;
}

static struct ovid_value describe(struct ovid_arena *arena, const struct ovid_spec *spec)
{
    struct ovid_value *inputs = ovid_items(arena, spec->input_end),
                      *relations = ovid_items(arena, spec->relation_count),
                      *warnings = ovid_items(arena, spec->warning_count);
    struct ovid_dict *document = ovid_dict_new(arena);

    for (uint32_t slot = OVID_FIRST_INPUT; slot < spec->input_end; slot++)
        inputs[slot - OVID_FIRST_INPUT] = ovid_string(spec->names[slot].name);
    for (uint32_t i = 0; i < spec->relation_count; i++)
        relations[i] = ovid_string(spec->relations[i].name);
    for (uint32_t i = 0; i < spec->warning_count; i++)
        warnings[i] = ovid_string(spec->warnings[i]);
    ovid_dict_set(arena, document, "spec", ovid_string(spec->source->path));
    ovid_dict_set(arena, document, "inputs", ovid_list(inputs, spec->input_end - OVID_FIRST_INPUT));
    ovid_dict_set(arena, document, "relations", ovid_list(relations, spec->relation_count));
    ovid_dict_set(arena, document, "warnings", ovid_list(warnings, spec->warning_count));
    return ovid_dict_value(document);
}

static int check(struct ovid_request *request, const struct ovid_spec *spec)
{
    struct ovid_campaign *campaign = &request->campaign;
    struct ovid_buffer text = {0};
    struct ovid_engine engine;

    if (!ovid_campaign_lacks(campaign, spec) && !try_draws(request, spec))
        return -1;
    ovid_engine_init(&engine, campaign->subject, &campaign->settings);
    bool starts = ovid_engine_try_start(&engine, &request->err);
    ovid_engine_free(&engine);
    if (!starts)
        return -1;
    if (request->json) {
        ovid_print_json(describe(&request->arena, spec));
        return 0;
    }
    ovid_write_safely(&text, spec->source->path, "");
    ovid_buffer_puts(&text, " is sound: ");
    ovid_write_count(&text, spec->input_end - OVID_FIRST_INPUT, "input");
    ovid_buffer_puts(&text, ", ");
    ovid_write_count(&text, spec->relation_count, "relation");
    ovid_buffer_putc(&text, '\n');
    ovid_print(&text);
    return 0;
}

static int perform(struct ovid_request *request)
{
    return ovid_with_spec(request, true, check);
}

const struct ovid_command ovid_check_command = {
    "check", "SPEC", "Find mistakes in a spec without running its subject", "pin", true, perform};
