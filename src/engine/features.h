/* features.h: a table of the numbers that describe groups, each named by an expression that a
 * relation could `assume` something of. */
#ifndef OVID_ENGINE_FEATURES_H
#define OVID_ENGINE_FEATURES_H

#include "result/result.h"
#include "stats/region.h"

struct ovid_features {
    struct ovid_arena arena;
    struct ovid_dict *places; /* from name to column */
    struct ovid_column *columns;
    uint32_t count;
    bool *failed;
    size_t rows, most_rows; /* the second is the caller's to set */
};

/* Adds a row of inputs, follow-up inputs and locals. The first row decides the columns. */
void ovid_features_add(struct ovid_features *features, const struct ovid_counterexample *group,
                       bool failed);

/* Where the failures lie, or NULL. */
struct ovid_region *ovid_features_region(struct ovid_features *features, struct ovid_arena *arena);

#endif
