#include "engine/features.h"

#include <ctype.h>
#include <math.h>

#include "base/utf8.h"
#include "value/write.h"

enum { MOST_COLUMNS = 64, MOST_PAIRED = 12, DEEPEST = 3 };

struct ovid_column {
    const char *name;
    double *values;
    bool is_float, is_length, is_bool;
};

static struct ovid_column *add_column(struct ovid_features *features, const char *name)
{
    struct ovid_column column = {
        .name = name,
        .values = ovid_arena_alloc(&features->arena, features->most_rows * sizeof(double))};

    OVID_APPEND(&features->arena, features->columns, features->count, column);
    return &features->columns[features->count - 1];
}

static void note(struct ovid_features *features, struct ovid_buffer *name, struct ovid_value value)
{
    bool is_length = !ovid_is_number(value);
    const struct ovid_value *place =
        ovid_dict_find(features->places, ovid_text(name->data, name->size));

    if (!place && !features->rows && features->count < MOST_COLUMNS) {
        const char *key = ovid_arena_copy(&features->arena, name->data, name->size);
        ovid_dict_set(&features->arena, features->places, key, ovid_int(features->count));
        struct ovid_column *column = add_column(
            features, is_length ? ovid_arena_printf(&features->arena, "len(%s)", key) : key);
        column->is_float = value.type == OVID_FLOAT;
        column->is_bool = value.type == OVID_BOOL;
        column->is_length = is_length;

        place = ovid_dict_find(features->places, ovid_string(key));
    }
    if (!place)
        return;
    double number = value.type == OVID_TEXT ? (double)ovid_utf8_length(value.text, value.size)
                    : is_length             ? value.size
                                            : ovid_as_double(value);
    /* A bound on an int that no double holds would not be exact. */
    bool usable = features->columns[place->i].is_length == is_length &&
                  (value.type == OVID_FLOAT || fabs(number) < 0x1p53);
    features->columns[place->i].values[features->rows] = usable ? number : NAN;
}

static bool is_word(struct ovid_value key)
{
    for (uint32_t i = 0; key.type == OVID_TEXT && i < key.size; i++)
        if (!isalpha((unsigned char)key.text[i]) && key.text[i] != '_' &&
            !(i && isdigit((unsigned char)key.text[i])))
            return false;
    return key.type == OVID_TEXT && key.size;
}

static void note_fields(struct ovid_features *features, struct ovid_buffer *name,
                        struct ovid_value dict, const char *mark, unsigned depth)
{
    size_t start = name->size;

    for (uint32_t i = 0; i < dict.size; i++, name->size = start) {
        struct ovid_value key = dict.dict->keys[i], value = dict.dict->values[i];
        if (depth && !is_word(key))
            continue;
        ovid_buffer_printf(name, "%s%.*s%s", depth ? "." : "", (int)key.size, key.text, mark);
        if (value.type == OVID_DICT && depth < DEEPEST)
            note_fields(features, name, value, "", depth + 1);
        else if (ovid_is_number(value) || ovid_is_string(value) || value.type == OVID_LIST)
            note(features, name, value);
    }
}

void ovid_features_add(struct ovid_features *features, const struct ovid_counterexample *group,
                       bool failed)
{
    struct ovid_buffer name = {0};

    if (!features->rows) {
        features->places = ovid_dict_new(&features->arena);
        features->failed = OVID_NEW(&features->arena, bool, features->most_rows);
    }
    for (uint32_t i = 0; i < features->count; i++)
        features->columns[i].values[features->rows] = NAN;
    note_fields(features, &name, group->runs[0].inputs, "", 0);
    note_fields(features, &name, group->locals, "", 0);
    if (group->run_count > 1 && strcmp(group->runs[1].label, "follow-up") == 0)
        note_fields(features, &name, group->runs[1].inputs, "'", 0);
    features->failed[features->rows++] = failed;
    ovid_buffer_free(&name);
}

static bool is_constant(const double *values, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (values[i] != values[0])
            return false;
    return true;
}

/* Drops what tells nothing: constants, and the inputs that a follow-up leaves alone. */
static void prune(struct ovid_features *features)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < features->count; i++) {
        struct ovid_column column = features->columns[i];
        bool repeats = is_constant(column.values, features->rows);
        for (uint32_t j = 0; j < kept && !repeats; j++)
            repeats = memcmp(column.values, features->columns[j].values,
                             features->rows * sizeof(double)) == 0;
        if (!repeats)
            features->columns[kept++] = column;
    }
    features->count = kept;
}

static void add_ratio(struct ovid_features *features, struct ovid_column above,
                      struct ovid_column below)
{
    for (size_t row = 0; row < features->rows; row++)
        if (below.values[row] == 0 && !below.is_float && !above.is_float)
            return; /* the `assume` would divide ints by zero */
    double *values =
        add_column(features, ovid_arena_printf(&features->arena, "%s / %s", above.name, below.name))
            ->values;
    for (size_t row = 0; row < features->rows; row++)
        values[row] = above.values[row] / below.values[row];
}

static void write_limit(struct ovid_buffer *out, const struct ovid_column *column,
                        struct ovid_limit limit, bool above, bool negated)
{
    if (column->is_bool) {
        ovid_buffer_printf(out, "%s%s", above != negated ? "" : "not ", column->name);
        return;
    }
    ovid_buffer_printf(out, "%s %s%s ", column->name, above != negated ? ">" : "<",
                       limit.is_strict != negated ? "" : "=");
    ovid_write(out,
               limit.value == trunc(limit.value) && fabs(limit.value) < 1e9
                   ? ovid_int((int64_t)limit.value)
                   : ovid_float(limit.value),
               OVID_SPEC);
}

static void write_bound(struct ovid_buffer *out, const struct ovid_column *column,
                        struct ovid_bound bound, bool negated, bool alone)
{
    bool is_gap = bound.lower.is_set && bound.upper.is_set;

    ovid_buffer_puts(out, is_gap && !alone ? "(" : "");
    if (bound.upper.is_set)
        write_limit(out, column, bound.upper, false, negated);
    ovid_buffer_puts(out, !is_gap ? "" : negated ? " and " : " or ");
    if (bound.lower.is_set)
        write_limit(out, column, bound.lower, true, negated);
    ovid_buffer_puts(out, is_gap && !alone ? ")" : "");
}

static const char *describe(const struct ovid_features *features, const struct ovid_box *box,
                            bool negated, struct ovid_arena *arena)
{
    struct ovid_buffer text = {0};

    for (size_t i = 0; i < box->count; i++) {
        ovid_buffer_puts(&text, !i ? "" : negated ? " or " : " and ");
        write_bound(&text, &features->columns[box->bounds[i].feature], box->bounds[i], negated,
                    box->count == 1);
    }
    const char *copy = ovid_arena_copy(arena, text.data, text.size);
    ovid_buffer_free(&text);
    return copy;
}

struct ovid_region *ovid_features_region(struct ovid_features *features, struct ovid_arena *arena)
{
    prune(features);
    uint32_t plain = features->count;
    for (uint32_t i = 0; i < OVID_MIN(plain, MOST_PAIRED); i++)
        for (uint32_t j = 0; j < i; j++)
            if (!features->columns[i].is_bool && !features->columns[j].is_bool)
                add_ratio(features, features->columns[i], features->columns[j]);

    struct ovid_feature *offered = OVID_NEW(&features->arena, struct ovid_feature, features->count);
    for (uint32_t i = 0; i < features->count; i++)
        offered[i] = (struct ovid_feature){features->columns[i].values, i >= plain};
    size_t failures = 0;
    for (size_t row = 0; row < features->rows; row++)
        failures += features->failed[row];
    /* A ratio is harder to read, so it must at least halve the groups that pass inside. */
    struct ovid_box box = ovid_enclose(offered, plain, features->failed, features->rows),
                    finer =
                        ovid_enclose(offered, features->count, features->failed, features->rows);
    if (2 * (finer.inside - failures) < box.inside - failures)
        box = finer;
    if (!box.count)
        return NULL;
    struct ovid_region *region = OVID_NEW(arena, struct ovid_region, 1);
    *region = (struct ovid_region){.condition = describe(features, &box, false, arena),
                                   .assumption = describe(features, &box, true, arena),
                                   .groups = features->rows,
                                   .inside = box.inside,
                                   .failures = failures};
    return region;
}
