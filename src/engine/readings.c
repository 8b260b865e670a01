#include "engine/readings.h"

#include "value/array.h"

#include <math.h>

struct reader {
    struct ovid_evaluator *ev;
    struct ovid_readings *readings;
    struct ovid_reading model;
    struct ovid_reading_source source;
};

static bool add(struct reader *reader, struct ovid_value left, struct ovid_value right,
                struct ovid_value path)
{
    struct ovid_readings *readings = reader->readings;
    struct ovid_evaluator *ev = reader->ev;
    uint32_t count = readings->count;

    if (count == OVID_MAX_READINGS) {
        ovid_error(ev, "a relation can compare the means of at most %d numbers", OVID_MAX_READINGS);
        ovid_advise(ev, "compare a slice, or a summary such as a peak or a sum");
        return false;
    }
    reader->model.left = left;
    reader->model.right = right;
    reader->source.path = path;
    OVID_APPEND(&ev->arena, readings->sources, count, reader->source);
    OVID_APPEND(&ev->arena, readings->items, readings->count, reader->model);
    return true;
}

static bool is_finite(struct ovid_value value)
{
    return ovid_is_number(value) && isfinite(ovid_as_double(value));
}

static bool add_parts(struct reader *reader, struct ovid_value left, struct ovid_value right,
                      struct ovid_value path)
{
    struct ovid_evaluator *ev = reader->ev;
    left = left.type == OVID_ARRAY ? ovid_unpack(&ev->arena, left) : left;
    right = right.type == OVID_ARRAY ? ovid_unpack(&ev->arena, right) : right;
    bool is_list = left.type == OVID_LIST;

    if (is_finite(left) && is_finite(right))
        return add(reader, left, right, path);
    bool alike = (is_list || left.type == OVID_DICT) && left.type == right.type &&
                 left.size == right.size && left.size;
    for (uint32_t i = 0; alike && i < left.size; i++) {
        const struct ovid_value *other =
            is_list ? &right.items[i] : ovid_dict_find(right.dict, left.dict->keys[i]);
        struct ovid_value *keys = ovid_items(&ev->arena, path.size + 1);
        for (uint32_t j = 0; j < path.size; j++)
            keys[j] = path.items[j];
        keys[path.size] = is_list ? ovid_int(i) : left.dict->keys[i];
        alike = other;
        if (other && !add_parts(reader, is_list ? left.items[i] : left.dict->values[i], *other,
                                ovid_list(keys, path.size + 1)))
            return false;
    }
    if (alike)
        return true;
    ovid_error(ev, "no mean can be taken to compare %s with %s", ovid_show(ev, left),
               ovid_show(ev, right));
    ovid_advise(ev, "both sides must be finite numbers, or lists or dicts of them of one shape");
    return false;
}

static bool add_comparisons(struct reader *reader, const struct ovid_node *node)
{
    struct ovid_evaluator *ev = reader->ev;

    if (node->kind == OVID_AND)
        return add_comparisons(reader, node->kids[0]) && add_comparisons(reader, node->kids[1]);
    struct ovid_value left = ovid_evaluate(ev, node->kids[0]);
    for (uint32_t i = 1; i < node->count; i++) {
        struct ovid_value right = ovid_is_set(left) ? ovid_evaluate(ev, node->kids[i]) : left;
        reader->model.comparison = node->kids[i]->comparison;
        reader->source =
            (struct ovid_reading_source){.left = node->kids[i - 1], .right = node->kids[i]};
        if (!ovid_is_set(right) || !add_parts(reader, left, right, ovid_list(NULL, 0)))
            return ovid_is_set(ovid_placed(ev, node, ovid_unset()));
        left = right;
    }
    return true;
}

bool ovid_take_readings(struct ovid_evaluator *ev, const struct ovid_relation *relation,
                        uint32_t statement, struct ovid_readings *readings)
{
    const struct ovid_node *node = relation->statements[statement].node;
    struct reader reader = {.ev = ev,
                            .readings = readings,
                            .model = {.absolute = ev->tolerance.amounts[OVID_ABSOLUTE],
                                      .percent = ev->tolerance.amounts[OVID_PERCENT],
                                      .statement = statement,
                                      .comparison = OVID_GT}};
    struct ovid_readings before = *readings;
    struct ovid_judgement judgement;

    if (relation->statements[statement].summary == OVID_MOST_REPEATS)
        return ovid_judge(ev, node, &judgement) &&
               add(&reader, ovid_int(judgement.holds ? 1 : -1), ovid_int(0), ovid_list(NULL, 0));
    /* The tolerance is for the means, not for comparisons within the sides. */
    ev->tolerance.given = false;
    if (add_comparisons(&reader, node))
        return true;
    *readings = before;
    return false;
}
