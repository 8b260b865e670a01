/* `ovid run`. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/command.h"
#include "report/junit.h"
#include "report/terminal.h"
#include "report/text.h"

static bool cannot_write(struct ovid_request *request)
{
    return ovid_fail(&request->err, "cannot write %s: %s", request->junit, strerror(errno));
}

/* Before the campaign, whose result would else be lost. */
static bool can_write_junit(struct ovid_request *request)
{
    const char *ending = strrchr(request->junit, '.');
    struct stat report, spec;
    bool exists = stat(request->junit, &report) == 0;

    if (exists && ((ending && strcmp(ending, ".mr") == 0) ||
                   (stat(request->path, &spec) == 0 && spec.st_dev == report.st_dev &&
                    spec.st_ino == report.st_ino)))
        return ovid_fail(&request->err, "--junit would overwrite the spec %s", request->junit);
    if (!ovid_make_parents(request->junit) || !ovid_file_write(request->junit, "", 0, 0))
        return cannot_write(request);
    if (!exists)
        unlink(request->junit);
    return true;
}

static bool report(struct ovid_request *request, struct ovid_result *result)
{
    struct ovid_buffer text = {0};

    if (request->junit)
        ovid_write_junit(&text, result);
    bool written = !request->junit ||
                   ovid_file_write(request->junit, text.data, text.size, O_TRUNC) ||
                   cannot_write(request);
    text.size = 0;
    ovid_write_summary(&text, result);
    fputs(ovid_buffer_text(&text), request->json ? stderr : stdout);
    ovid_buffer_free(&text);
    if (request->json)
        ovid_print_json(ovid_result_value(&result->arena, result));
    request->json = false; /* the one document is out */
    return written;
}

static int run(struct ovid_request *request, const struct ovid_spec *spec)
{
    struct ovid_campaign campaign = request->campaign;
    struct ovid_result result = {0};
    struct ovid_terminal terminal;
    size_t width = 0;

    if (request->junit && !can_write_junit(request))
        return -1;
    for (uint32_t i = 0; i < spec->relation_count; i++)
        if (ovid_campaign_chooses(&campaign, &spec->relations[i]))
            width = OVID_MAX(width, strlen(spec->relations[i].name));
    ovid_terminal_init(&terminal, request->json ? stderr : stdout, stderr, (int)width);
    campaign.settings.listener = &terminal.listener;
    bool able = ovid_campaign_run(&campaign, &result, &request->err);
    ovid_terminal_clear(&terminal);
    int status = able && report(request, &result) ? ovid_result_status(&result) : -1;
    ovid_arena_free(&result.arena);
    return status;
}

static int perform(struct ovid_request *request)
{
    return ovid_with_spec(request, true, run);
}

const struct ovid_command ovid_run_command = {
    "run",
    "SPEC",
    "Check the spec's relations against its subject",
    "groups time only strategy false-alarms pin shrink-pins first shrink-time junit",
    true,
    perform};
