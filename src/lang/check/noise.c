#include "lang/check/noise.h"

#include <stdlib.h>

#include "lang/check/reach.h"

static bool reads_any(const struct ovid_node *node, const bool *locals)
{
    bool reads = node && node->kind == OVID_LOCAL && locals[node->slot];

    for (uint32_t i = 0; node && i < node->count && !reads; i++)
        reads = reads_any(node->kids[i], locals);
    return reads;
}

static void mark(const struct ovid_node *pattern, bool *locals)
{
    if (pattern->kind == OVID_LOCAL)
        locals[pattern->slot] = true;
    for (uint32_t i = 0; i < pattern->count; i++)
        mark(pattern->kids[i], locals);
}

void ovid_mark_noisy_expects(const struct ovid_spec *spec, struct ovid_relation *relation)
{
    bool *locals = ovid_alloc(relation->frame_size + 1);
    struct ovid_reach reach;

    ovid_reach_init(&reach, spec);
    for (uint32_t i = 0; i < relation->statement_count; i++) {
        struct ovid_statement *statement = &relation->statements[i];
        ovid_reach_clear(&reach);
        ovid_reach_node(&reach, statement->node);
        ovid_reach_node(&reach, statement->within);
        bool noisy = reads_any(statement->node, locals) || reads_any(statement->within, locals);
        for (uint32_t slot = OVID_CPU_TIME; slot < OVID_SEED; slot++)
            noisy |= reach.reads[slot] && spec->measures >> slot & 1;
        if (noisy && statement->action == OVID_DO_LET)
            mark(statement->target, locals);
        else if (noisy && statement->action == OVID_DO_EXPECT &&
                 statement->quantifier == OVID_ALWAYS && statement->summary == OVID_EACH_RUN)
            statement->summary = OVID_MOST_REPEATS;
    }
    ovid_reach_free(&reach);
    free(locals);
}
