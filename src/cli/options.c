/* The options of all commands: reading them, and their help. */
#include <getopt.h>
#include <math.h>
#include <stdio.h>

#include "base/suggest.h"
#include "cli/command.h"
#include "value/number.h"

#define COMMON_OPTIONS "json seed jobs help"

enum name {
    GROUPS,
    TIME,
    ONLY,
    STRATEGY,
    FALSE_ALARMS,
    PIN,
    SHRINK_PINS,
    FIRST,
    SHRINK_TIME,
    JUNIT,
    SEED,
    JOBS,
    JSON,
    HELP,
    OPTIONS
};

static const struct {
    const char *name, *argument, *help;
} options[OPTIONS] = {
    [GROUPS] = {"groups", "N", "how many groups, for each relation"},
    [TIME] = {"time", "S", "seconds for each relation; also as 5m or 2h"},
    [ONLY] = {"only", "NAME", "only this relation; may be repeated"},
    [STRATEGY] = {"strategy", "NAME", "how groups are chosen: random, latin or guided (random)"},
    [FALSE_ALARMS] = {"false-alarms", "P", "the chance that any statistical failure is false (1%)"},
    [PIN] = {"pin", "NAME=VALUE", "give an input or a relation's `let` this value"},
    [SHRINK_PINS] = {"shrink-pins", NULL, "let a failure's pinned values shrink too"},
    [FIRST] = {"first", "N", "start at group number N"},
    [SHRINK_TIME] = {"shrink-time", "S", "seconds for shrinking each failure (20)"},
    [JUNIT] = {"junit", "FILE", "also write the verdicts as JUnit XML"},
    [SEED] = {"seed", "N", "the same seed draws the same groups (random)"},
    [JOBS] = {"jobs", "N", "processes that work side by side (one for each core)"},
    [JSON] = {"json", NULL, "print one JSON document; all else goes to stderr"},
    [HELP] = {"help", NULL, "show this"},
};

static bool takes(const struct ovid_command *command, enum name name)
{
    return ovid_is_one_of(options[name].name, command->options) ||
           ovid_is_one_of(options[name].name, COMMON_OPTIONS);
}

void ovid_print_options(const struct ovid_command *command)
{
    for (enum name name = 0; name < OPTIONS; name++)
        if (takes(command, name))
            printf("  --%s %-*s %s\n", options[name].name, 16 - (int)strlen(options[name].name),
                   options[name].argument ? options[name].argument : "", options[name].help);
}

static bool read_whole(enum name name, uint64_t least, uint64_t most, uint64_t *number,
                       struct ovid_error *err)
{
    struct ovid_value value;
    bool read = ovid_parse_number(optarg, strlen(optarg), &value);

    if (read && value.type == OVID_FLOAT && value.f == trunc(value.f) && fabs(value.f) < 0x1p53)
        value = ovid_int((int64_t)value.f);
    if (!read || !ovid_is_integer(value) || ovid_as_wide(value) < least || value.u > most)
        return ovid_fail(err, "--%s takes a whole number from %ju to %ju, not `%s`",
                         options[name].name, (uintmax_t)least, (uintmax_t)most, optarg);
    *number = value.u;
    return true;
}

static bool read_seconds(enum name name, double *seconds, struct ovid_error *err)
{
    static const double units[] = {0.001, 1, 60, 60, 3600, 86400};
    size_t size = ovid_scan_number(optarg, strlen(optarg));
    int unit =
        optarg[size] ? ovid_word_index("ms s m min h d", optarg + size, strlen(optarg + size)) : 1;
    struct ovid_value value;

    if (unit < 0 || !ovid_parse_float(optarg, size, &value) || value.f < 0 ||
        (value.f == 0 && name == TIME))
        return ovid_fail(err, "--%s takes a time such as 30, 1.5s, 5m or 2h, not `%s`",
                         options[name].name, optarg);
    *seconds = value.f * units[unit];
    return true;
}

static bool read_chance(double *chance, struct ovid_error *err)
{
    size_t size = strcspn(optarg, "%");
    struct ovid_value value;

    *chance = !ovid_parse_float(optarg, size, &value) ? 0 : optarg[size] ? value.f / 100 : value.f;
    return (*chance >= 1e-12 && *chance <= OVID_MOST_FALSE_ALARMS && strlen(optarg + size) <= 1) ||
           ovid_fail(
               err, "--false-alarms takes a chance of at most 20%%, such as 1%% or 0.001, not `%s`",
               optarg);
}

static bool read_pin(struct ovid_request *request)
{
    const struct ovid_dict *pins = request->campaign.settings.pins;
    struct ovid_dict *more =
        pins ? ovid_dict_clone(&request->arena, pins) : ovid_dict_new(&request->arena);
    const char *equals = strchr(optarg, '=');
    struct ovid_value value;

    if (!equals)
        return ovid_fail(&request->err, "--pin takes NAME=VALUE, not `%s`", optarg);
    if (!ovid_parse_constant(&request->arena, "--pin", equals + 1, &value, &request->err))
        return false;
    ovid_dict_put(&request->arena, more, ovid_text(optarg, strcspn(optarg, " =")), value);
    request->campaign.settings.pins = more;
    return true;
}

static bool read_option(enum name name, struct ovid_request *request)
{
    struct ovid_campaign *campaign = &request->campaign;
    struct ovid_settings *settings = &campaign->settings;
    struct ovid_error *err = &request->err;
    uint64_t jobs = 0;

    switch (name) {
    case GROUPS: return read_whole(name, 1, UINT64_C(1) << 50, &settings->groups, err);
    case FIRST: return read_whole(name, 0, INT64_MAX, &settings->first, err);
    case SEED: return read_whole(name, 0, UINT64_MAX, &settings->seed, err);
    case TIME: return read_seconds(name, &settings->time, err);
    case SHRINK_TIME: return read_seconds(name, &settings->shrink_time, err);
    case STRATEGY: return ovid_choose_strategy(settings, optarg, err);
    case FALSE_ALARMS: return read_chance(&settings->false_alarms, err);
    case PIN: return read_pin(request);
    case JOBS:
        if (!read_whole(name, 1, OVID_MAX_JOBS, &jobs, err))
            return false;
        settings->jobs = (unsigned)jobs;
        break;
    case ONLY:
        OVID_APPEND(&request->arena, campaign->only, campaign->only_count, (const char *)optarg);
        break;
    case SHRINK_PINS: settings->shrink_pins = true; break;
    case JUNIT: request->junit = optarg; break;
    case JSON: request->json = true; break;
    default: request->help = true;
    }
    return true;
}

static bool refuse_option(const struct ovid_command *command, const char *word,
                          struct ovid_request *request)
{
    const char *name = word + strspn(word, "-");
    struct ovid_suggestion suggestion = {
        .typed = ovid_arena_copy(&request->arena, name, strcspn(name, "="))};

    ovid_fail(&request->err, "`ovid %s` has no option %s", command->name, word);
    ovid_suggest_words(&suggestion, command->options);
    ovid_suggest_words(&suggestion, COMMON_OPTIONS);
    if (suggestion.best[0])
        return ovid_hint(&request->err, "did you mean --%s?", suggestion.best);
    return ovid_hint(&request->err, "`ovid %s --help` lists its options", command->name);
}

static bool read_operand(const struct ovid_command *command, const char *word,
                         struct ovid_request *request)
{
    if (request->path)
        return ovid_fail(&request->err, "`ovid %s` takes one file, but got `%s` and `%s`",
                         command->name, request->path, word);
    request->path = word;
    return true;
}

bool ovid_read_options(const struct ovid_command *command, int argc, char **argv,
                       struct ovid_request *request)
{
    enum { OPERAND = 1, FIRST_CODE = 256 };
    struct option known[OPTIONS + 1] = {0}, *next = known;
    bool sound = true;

    for (enum name name = 0; name < OPTIONS; name++)
        if (takes(command, name))
            *next++ = (struct option){options[name].name, options[name].argument != NULL, NULL,
                                      FIRST_CODE + (int)name};
    for (int at = optind, code; sound && (code = getopt_long(argc, argv, "-:h", known, NULL)) != -1;
         at = optind) {
        if (code == OPERAND)
            sound = read_operand(command, optarg, request);
        else if (code == ':')
            sound = ovid_fail(&request->err, "%s needs a value", argv[at]);
        else if (code == '?')
            sound = refuse_option(command, argv[at], request);
        else
            sound = read_option(code == 'h' ? HELP : (enum name)(code - FIRST_CODE), request);
    }
    /* A script that asked for JSON gets its error as JSON, wherever the option stands. */
    for (int i = optind; !sound && i < argc; i++)
        request->json |= strcmp(argv[i], "--json") == 0;
    while (sound && optind < argc)
        sound = read_operand(command, argv[optind++], request);
    if (sound && command->needs_operand && !request->path && !request->help) {
        ovid_fail(&request->err, "`ovid %s` needs a spec", command->name);
        return ovid_hint(&request->err, "`ovid init` writes one to start from");
    }
    return sound;
}
