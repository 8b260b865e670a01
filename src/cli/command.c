#include "cli/command.h"

#include <stdio.h>

#include "value/write.h"

int ovid_with_spec(struct ovid_request *request, bool needs_subject,
                   int (*use)(struct ovid_request *request, const struct ovid_spec *spec))
{
    struct ovid_spec *spec = ovid_spec_load(request->path, &request->err);
    struct ovid_campaign *campaign = &request->campaign;
    int status = -1;

    if (!spec)
        return status;
    if (ovid_campaign_fits(campaign, spec, &request->err) &&
        (!needs_subject || (campaign->subject = ovid_subject_new(spec, &request->err)))) {
        for (uint32_t i = 0; i < spec->warning_count; i++)
            fputs(spec->warnings[i], stderr);
        status = use(request, spec);
    }
    ovid_subject_free(campaign->subject);
    ovid_spec_free(spec);
    return status;
}

void ovid_print(struct ovid_buffer *text)
{
    fputs(ovid_buffer_text(text), stdout);
    ovid_buffer_free(text);
}

void ovid_print_json(struct ovid_value document)
{
    struct ovid_buffer text = {0};

    ovid_write(&text, document, OVID_STRICT_JSON);
    ovid_buffer_putc(&text, '\n');
    ovid_print(&text);
}
