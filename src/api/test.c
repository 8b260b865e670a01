/* A test: loading it, its settings, and running it. */
#include <math.h>
#include <stdlib.h>

#include "api/callback.h"
#include "api/error.h"
#include "api/report.h"
#include "campaign/campaign.h"

struct ovid_api_test {
    struct ovid_arena arena;
    struct ovid_spec *spec;
    struct ovid_campaign campaign; /* without a subject */
    struct ovid_callbacks callbacks;
};

/* The arguments and results of work that is done as a guest. */
struct job {
    const char *name, *text;
    ovid_test *changed;
    const ovid_test *test;
    ovid_report *report;
    struct ovid_error err;
};

static bool perform(bool (*work)(const struct ovid_host *, void *), struct job *job,
                    ovid_error **err)
{
    bool done = ovid_as_guest(work, job);

    if (!done)
        ovid_error_export(&job->err, err);
    return done;
}

const char *ovid_version(void)
{
    return OVID_VERSION;
}

static bool load(const struct ovid_host *host OVID_UNUSED, void *context)
{
    struct job *job = context;
    struct ovid_spec *spec = job->text ? ovid_spec_from_text(job->name, job->text, &job->err)
                                       : ovid_spec_load(job->name, &job->err);

    if (!spec)
        return false;
    job->changed = ovid_alloc(sizeof *job->changed);
    job->changed->spec = spec;
    job->changed->campaign.settings = (struct ovid_settings){
        .seed = ovid_random_seed(), .shrink_time = OVID_DEFAULT_SHRINK_SECONDS};
    return true;
}

ovid_test *ovid_test_from_text(const char *name, const char *text, ovid_error **err)
{
    struct job job = {.name = name, .text = text};

    return perform(load, &job, err) ? job.changed : NULL;
}

ovid_test *ovid_test_from_file(const char *path, ovid_error **err)
{
    return ovid_test_from_text(path, NULL, err);
}

void ovid_test_free(ovid_test *test)
{
    if (!test)
        return;
    ovid_spec_free(test->spec);
    ovid_arena_free(&test->arena);
    free(test);
}

const char *ovid_test_warning(const ovid_test *test, size_t index)
{
    return index < test->spec->warning_count ? test->spec->warnings[index] : NULL;
}

void ovid_test_set_seed(ovid_test *test, uint64_t seed)
{
    test->campaign.settings.seed = seed;
}

void ovid_test_set_groups(ovid_test *test, uint64_t groups)
{
    test->campaign.settings.groups = groups;
}

void ovid_test_set_first(ovid_test *test, uint64_t group)
{
    test->campaign.settings.first = group;
}

void ovid_test_set_time(ovid_test *test, double seconds)
{
    test->campaign.settings.time = seconds;
}

void ovid_test_set_shrink_time(ovid_test *test, double seconds)
{
    test->campaign.settings.shrink_time = seconds;
}

void ovid_test_set_shrink_pins(ovid_test *test, bool shrink)
{
    test->campaign.settings.shrink_pins = shrink;
}

void ovid_test_set_jobs(ovid_test *test, unsigned jobs)
{
    test->campaign.settings.jobs = jobs;
}

void ovid_test_set_false_alarms(ovid_test *test, double chance)
{
    test->campaign.settings.false_alarms = chance;
}

void ovid_test_set_interrupt(ovid_test *test, const volatile sig_atomic_t *flag)
{
    test->campaign.settings.interrupt = flag;
}

void ovid_test_set_callback(ovid_test *test, ovid_callback *callback, void *context)
{
    test->callbacks.run = callback;
    test->callbacks.context = context;
}

void ovid_test_set_setup(ovid_test *test, ovid_setup_callback *setup)
{
    test->callbacks.setup = setup;
}

static bool choose(const struct ovid_host *host OVID_UNUSED, void *context)
{
    struct job *job = context;
    ovid_test *test = job->changed;

    if (!ovid_campaign_fits(&(struct ovid_campaign){.only = &job->name, .only_count = 1},
                            test->spec, &job->err))
        return false;
    OVID_APPEND(&test->arena, test->campaign.only, test->campaign.only_count,
                ovid_as_c_string(&test->arena, ovid_string(job->name)));
    return true;
}

bool ovid_test_only(ovid_test *test, const char *relation, ovid_error **err)
{
    return perform(choose, &(struct job){.name = relation, .changed = test}, err);
}

static bool pin(const struct ovid_host *host OVID_UNUSED, void *context)
{
    struct job *job = context;
    struct ovid_arena *arena = &job->changed->arena;
    struct ovid_campaign pinned = job->changed->campaign;
    struct ovid_dict *pins =
        pinned.settings.pins ? ovid_dict_clone(arena, pinned.settings.pins) : ovid_dict_new(arena);
    struct ovid_value value;

    if (!ovid_parse_constant(arena, "pin", job->text, &value, &job->err))
        return false;
    ovid_dict_put(arena, pins, ovid_text_copy(arena, job->name, strlen(job->name)), value);
    pinned.settings.pins = pins;
    if (!ovid_campaign_fits(&pinned, job->changed->spec, &job->err))
        return false;
    job->changed->campaign = pinned;
    return true;
}

bool ovid_test_pin(ovid_test *test, const char *name, const char *expression, ovid_error **err)
{
    return perform(pin, &(struct job){.name = name, .text = expression, .changed = test}, err);
}

static bool choose_strategy(const struct ovid_host *host OVID_UNUSED, void *context)
{
    struct job *job = context;

    return ovid_choose_strategy(&job->changed->campaign.settings, job->name, &job->err);
}

bool ovid_test_set_strategy(ovid_test *test, const char *name, ovid_error **err)
{
    return perform(choose_strategy, &(struct job){.name = name, .changed = test}, err);
}

static bool are_sound(const struct ovid_settings *settings, struct ovid_error *err)
{
    if (settings->jobs > OVID_MAX_JOBS)
        return ovid_fail(err, "there can be at most %d jobs, not %u", OVID_MAX_JOBS,
                         settings->jobs);
    if (!(settings->false_alarms >= 0 && settings->false_alarms <= OVID_MOST_FALSE_ALARMS))
        return ovid_fail(err, "the chance of a false alarm is at most %g", OVID_MOST_FALSE_ALARMS);
    if (settings->groups > UINT64_C(1) << 50 || settings->first > INT64_MAX)
        return ovid_fail(err, "there can be at most 2^50 groups, and the first lies below 2^63");
    if (!(settings->time >= 0 && settings->shrink_time >= 0) ||
        isinf(settings->time + settings->shrink_time))
        return ovid_fail(err, "a time is a finite number of seconds, 0 or more");
    return true;
}

static bool run(const struct ovid_host *host, void *context)
{
    struct job *job = context;
    const ovid_test *test = job->test;
    struct ovid_campaign campaign = test->campaign;
    struct ovid_result result = {0};

    if (!campaign.settings.jobs)
        campaign.settings.jobs = ovid_default_jobs();
    if (!are_sound(&campaign.settings, &job->err))
        return false;
    campaign.subject = test->callbacks.run
                           ? ovid_callback_subject(test->spec, &test->callbacks, host, &job->err)
                           : ovid_subject_new(test->spec, &job->err);
    if (campaign.subject && ovid_campaign_run(&campaign, &result, &job->err))
        job->report = ovid_report_new(&result);
    else
        ovid_arena_free(&result.arena);
    ovid_subject_free(campaign.subject);
    return job->report != NULL;
}

ovid_report *ovid_test_run(const ovid_test *test, ovid_error **err)
{
    struct job job = {.test = test};

    return perform(run, &job, err) ? job.report : NULL;
}
