#include "engine/tightest.h"

#include <math.h>

#include "lang/builtins/builtin.h"

/* Whether the condition has tolerant comparisons, and needs each of them to hold. */
static bool needs_tolerance(const struct ovid_node *node, bool *found)
{
    bool needs = true;

    if (node->kind == OVID_COMPARE)
        for (uint32_t i = 1; i < node->count; i++)
            *found |= ovid_is_tolerant(node->kids[i]->comparison);
    if (node->kind == OVID_CALL_FUNCTION && !node->definition->recursive)
        needs = needs_tolerance(node->definition->node, found);
    bool inside = false;
    for (uint32_t i = 0; i < node->count; i++)
        needs &= needs_tolerance(node->kids[i], &inside);
    *found |= inside;
    bool passes_on = node->kind == OVID_AND || node->kind == OVID_COMPREHENSION ||
                     node->kind == OVID_IF ||
                     (node->kind == OVID_CALL_BUILTIN && strcmp(node->builtin->name, "all") == 0);
    return needs && (passes_on || !inside);
}

static bool has_unit(const struct ovid_node *within, enum ovid_unit unit)
{
    for (uint32_t i = 0; within && i < within->count; i++)
        if (within->kids[i]->target == unit)
            return true;
    return false;
}

void ovid_find_tightest(const struct ovid_relation *relation, struct ovid_arena *arena,
                        struct ovid_finding *finding)
{
    for (uint32_t i = 0; i < OVID_MIN(relation->statement_count, OVID_GAUGED); i++) {
        const struct ovid_statement *statement = &relation->statements[i];
        const double *widest = finding->tally.widest[i];
        bool found = false;
        if (!ovid_is_expect(statement) || statement->quantifier != OVID_ALWAYS ||
            statement->summary != OVID_EACH_RUN || !needs_tolerance(statement->node, &found) ||
            !found)
            continue;
        struct ovid_tightest tightest = {
            ovid_line_of(statement->place, arena),
            statement->within,
            {widest[OVID_ABSOLUTE], 100 * widest[OVID_PERCENT],
             has_unit(statement->within, OVID_ULP) ? widest[OVID_ULP] : NAN}};
        /* Of a failure, only the `expect` that failed is known to have been reached. */
        const struct ovid_counterexample *example = finding->counterexample;
        if (!example || (example->statement == i && example->sides.symbol &&
                         strchr(example->sides.symbol, '~')))
            OVID_APPEND(arena, finding->tightest, finding->tightest_count, tightest);
    }
}
