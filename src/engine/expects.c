#include "engine/expects.h"

bool ovid_is_expect(const struct ovid_statement *statement)
{
    return statement->action == OVID_DO_EXPECT;
}

bool ovid_is_repeated(const struct ovid_statement *statement)
{
    return statement->summary != OVID_EACH_RUN && statement->quantifier == OVID_ALWAYS;
}

bool ovid_is_sometimes_mean(const struct ovid_statement *statement)
{
    return statement->summary != OVID_EACH_RUN && statement->quantifier == OVID_SOMETIMES;
}

bool ovid_is_rate(const struct ovid_statement *statement)
{
    return statement->quantifier == OVID_RATE;
}

uint32_t ovid_count_expects(const struct ovid_relation *relation, ovid_statement_test *test)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < relation->statement_count; i++)
        count += test(&relation->statements[i]);
    return count;
}

double ovid_alarm_share(const struct ovid_spec *spec, const struct ovid_settings *settings)
{
    double shares = 0;

    for (const struct ovid_relation *each = spec->relations;
         each < spec->relations + spec->relation_count; each++)
        shares += ovid_count_expects(each, ovid_is_rate) +
                  ovid_count_expects(each, ovid_is_sometimes_mean) +
                  (ovid_count_expects(each, ovid_is_repeated) > 0);
    return (settings->false_alarms > 0 ? settings->false_alarms : OVID_DEFAULT_FALSE_ALARMS) /
           shares;
}

const char *ovid_line_of(struct ovid_place place, struct ovid_arena *arena)
{
    return ovid_arena_printf(arena, "%s:%u", place.source->path, ovid_place_line(place));
}
